"""The Replay page's parts, and the links between them."""

import html
import re

import pytest
from playwright.sync_api import expect

from ledger.web import replay_page
from ledger.web.links import Seat
from ledger.web.replay_page import Options


@pytest.fixture
def page(table, monkeypatch):
    """Return a function that renders the page, for a first session of three parts: #4 to #15."""
    monkeypatch.setattr(replay_page, "MOST_CHAPTER_ENTRIES", 4)
    table.given(*(f"note n{n}" for n in range(5, 12)), "note slip", "undo", "undo", "session end")
    table.given("note between", "session start Two", "note later")

    def render(**options):
        with table.open() as campaign:
            return html.unescape(replay_page.page(campaign, Seat("gm", "GM"), Options(**options)))

    return render


def entries(text):
    return [int(number) for number in re.findall(r'<li data-entry="(\d+)"', text)]


def test_a_part_says_how_many_there_are_and_links_to_both_neighbours(page):
    text = page(session=1, part=2, as_played=True)
    assert "Session 1, part 2 of 3" in text
    assert entries(text) == [8, 9, 10, 11]
    assert dict(map(reversed, re.findall(r'href="(replay\S*)" aria-label="(.*?)"', text))) == {
        "Previous part": "replay?session=1&past=played",
        "Next part": "replay?session=1&part=3&past=played",
        "Next session": "replay?session=2&past=played",
    }
    assert 'href="replay?session=1&part=2" data-keeps-place' in text


@pytest.mark.parametrize(
    ("options", "shown"),
    [
        ({}, [17, 18]),
        ({"session": 1, "part": 2}, [8, 9, 10]),
        ({"session": 1, "part": 99}, [15]),
        ({"at": 9}, [8, 9, 10]),
        ({"at": 16}, [15, 16]),
        ({"first_entry": 1}, [1, 2, 3, 4]),
    ],
)
def test_the_options_choose_the_part(page, options, shown):
    assert entries(page(**options)) == shown


def test_luck_follows_play_and_fits_a_phone(table, serve, visit):
    table.given("add 'Seraphina Nightingale' --hp 5", "roll mira 9,4")
    page = visit(serve(table).links["Players"] + "luck")
    table.given("roll seraphina 12,11")
    expect(page.locator(".report")).to_contain_text("Seraphina Nightingale is luckiest")
    assert page.locator(".scrolls").evaluate_all(
        "(tables) => tables.every((table) => table.scrollWidth <= table.clientWidth)"
    )
