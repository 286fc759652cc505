"""A phone rolls again by itself only if another player's public roll took its draw."""

import json

import pytest
from playwright.sync_api import expect

from ledger.campaign import DrawTaken
from ledger.web import submit as page_submit
from ledger.web.links import Seat
from tests.web.screens import button, submit


def roll_as(table, who):
    with table.open() as campaign:
        campaign.for_players(who).run(f"roll {who} agility")


def late_roll(table, meanwhile):
    """Send Mira's roll for the draw that was next before `meanwhile` happened."""
    with table.open() as campaign:
        draw = campaign.next_draw()
        meanwhile()
        request = page_submit.Request("a-retry-id", "roll", {"trait": ["agility"]}, "salt", draw)
        return page_submit.act(campaign.for_players("Mira"), Seat("2", "Mira"), request)


def test_the_answer_names_each_rival_roll_in_order(table):
    def two_rolls_and_a_note():
        roll_as(table, "Bram")
        table.given("note between them")
        roll_as(table, "Bram")

    rivals = late_roll(table, two_rolls_and_a_note)["rivals"]
    assert [json.loads(rival)["n"] for rival in rivals] == [5, 7]
    assert table["entry"] == 7


@pytest.mark.parametrize(
    "line", ["roll bram agility", "dice d6 --secret", "cut some words --by bram", "reseal", "own"]
)
def test_anything_else_that_moves_the_dice_is_a_refusal(table, line):
    def meanwhile():
        roll_as(table, "Bram")
        if line == "own":
            roll_as(table, "Mira")
        else:
            table.given(line)

    with pytest.raises(DrawTaken):
        late_roll(table, meanwhile)


def roll_on_a_phone(page, before_each_try):
    """Roll, and return the requests that were sent. `before_each_try` is given their number."""
    requests = []

    def send(route):
        requests.append(route.request.post_data_json)
        if not before_each_try(len(requests), route):
            route.continue_()

    page.route("**/act", send)
    button(page, "Agility").click()
    page.locator("dialog[open] .form > button").click()
    return requests


def test_both_players_get_their_roll_and_the_card_says_so(table, serve, visit):
    mira = visit(serve(table).links["Mira"])
    requests = roll_on_a_phone(mira, lambda count, _: count < 3 and roll_as(table, "Bram"))
    answer = mira.locator("#answer")
    expect(answer).to_contain_text("Bram (#5) and Bram (#6) rolled at the same moment")
    expect(answer).to_contain_text("Checked on this device")
    assert len({request["salt"] for request in requests}) == 3

    # Her result stays while others act, and goes if it is struck.
    roll_as(table, "Bram")
    expect(mira.locator("#latest")).to_contain_text("Bram rolls")
    expect(answer).to_contain_text("Mira rolls Agility")
    table.given("strike 7")
    expect(answer).to_be_empty()


def test_a_phone_tries_again_at_most_three_times(table, serve, visit):
    mira = visit(serve(table).links["Mira"])
    requests = roll_on_a_phone(mira, lambda *_: roll_as(table, "Bram"))
    expect(mira.get_by_role("dialog")).to_contain_text("nothing was rolled for you")
    assert len(requests) == 4
    assert "Mira rolls" not in table.when("log")


def test_a_host_cannot_pass_off_the_gms_roll_as_a_players(table, serve, visit):
    def lie(count, route):
        table.given("dice d20")
        with table.open() as campaign:
            rival = campaign.history().public_bytes(5).decode()
        route.fulfill(json={"rivals": [rival]}, headers={"Ledger-Answer": "yes"})
        return True

    mira = visit(serve(table).links["Mira"])
    requests = roll_on_a_phone(mira, lie)
    expect(mira.get_by_role("dialog")).to_contain_text("Tap again")
    assert len(requests) == 1
    mira.unroute("**/act")
    mira.wait_for_timeout(700)
    submit(mira)
    expect(mira.locator("#answer")).to_contain_text("Checked on this device")
