"""Queries on the page: in the search box, in a form, and on the Ask page."""

import html
import re
from urllib.parse import parse_qs

import httpx
import pytest
from playwright.sync_api import expect

from ledger import games
from ledger.web import dialogs, links, questions
from ledger.web.forms import Tap
from ledger.web.live_table import view_for
from tests.support.driver import Driver
from tests.web.screens import LAPTOP, find


def linked_questions(page_html):
    """Return the line that each of a page's links to the Ask page asks."""
    query_strings = re.findall(r'href="ask\?([^"]*)"', page_html)
    return [parse_qs(html.unescape(query))["line"][0] for query in query_strings]


def ask_page(campaign, seat_name, line=""):
    [seat] = [seat for seat in links.seats(campaign).values() if seat.name == seat_name]
    return questions.page(view_for(campaign, seat), seat, line)


def assert_every_link_is_answered(campaign, seat_name):
    for line in linked_questions(ask_page(campaign, seat_name)):
        assert 'role="alert"' not in ask_page(campaign, seat_name, line), line


def test_a_player_asks_why_in_the_search_box_and_opens_an_entry_from_the_answer(
    table, serve, visit
):
    mira = visit(serve(table.given("mark bram hp 2", "clear bram hp 1")).links["Mira"])
    find(mira)
    mira.locator("#line").fill("why bram hp")
    mira.locator("#line").press("Enter")
    answer = mira.get_by_role("dialog", name="Bram's HP: 1 of 7 marked")
    expect(answer).to_contain_text("0 → 2 Bram marks 2 HP")
    answer.get_by_role("link", name="#5").click()
    expect(mira.locator("dialog .audit")).to_contain_text("Bram marks 2 HP")
    assert table["entry"] == 6


def test_help_alone_lists_the_commands(table, serve, visit):
    gm = visit(serve(table).links["GM"], LAPTOP)
    gm.keyboard.type("/help\n")
    expect(gm.get_by_role("dialog", name="Help")).to_contain_text("List the disputes")


def test_the_form_for_why_suggests_values(table):
    with table.given("countdown add Flood 4").open() as campaign:
        form = dialogs.form(campaign, links.Seat(links.GM, "GM"), Tap("why"))
    suggestions = re.search(r'<datalist id="field-value-list">(.*?)</datalist>', form)[1]
    assert {"hp", "Fear", "Flood"} <= set(re.findall(r'value="(.*?)"', suggestions))


@pytest.mark.parametrize("game", games.GAMES)
def test_every_link_on_the_ask_page_is_answered(game):
    with Driver().given(f"demo --game {game}").open() as campaign:
        assert_every_link_is_answered(campaign, "GM")


def test_the_ask_page_works_before_there_is_a_party():
    with Driver().given("new Empty").open() as campaign:
        assert_every_link_is_answered(campaign, "Players")


def test_the_ask_page_offers_a_player_their_own_values_first_and_no_secret():
    table = Driver().given(
        "new Test",
        "library add --sample",
        "add Pim --hp 6",
        'add "Ada O\'Dell" --hp 6',
        'countdown add "The flood" 4',
        "countdown add zzyzx 4 --secret",
    )
    with table.open() as campaign:
        page = ask_page(campaign, "Ada O'Dell")
        assert_every_link_is_answered(campaign, "Ada O'Dell")
    why_lines = [line for line in linked_questions(page) if line.startswith("why")]
    assert why_lines[0] == 'why "Ada O\'Dell" hp'
    assert {"why Pim hp", 'why "The flood"'} <= set(why_lines)
    assert "zzyzx" not in page
    assert "Fen Wisp" not in page


def test_the_watching_link_gets_a_link_where_a_player_gets_a_button(table):
    with table.given("damage bram 9", "dispute 5 why --by bram", "note later").open() as campaign:
        assert "audit 5" in linked_questions(ask_page(campaign, "Players", "disputes"))
        assert "data-tap" in ask_page(campaign, "Mira", "disputes")


def test_a_line_that_cannot_be_parsed_is_refused_on_the_ask_page_itself(table, serve):
    url = serve(table).links["Players"] + "ask"
    response = httpx.get(url, params={"line": 'why "bram'}, trust_env=False)
    assert response.status_code == 200
    assert "is never closed" in response.text
