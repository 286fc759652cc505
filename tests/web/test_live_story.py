"""What the GM prepares in secret does not push play off the players' screens."""

import pytest
from playwright.sync_api import expect

from ledger.web import live_table
from ledger.web.live_story import STORY_LENGTH
from tests.web.screens import TV


def drawn(table):
    with table.open() as campaign:
        rendered = live_table.render_for_every_seat(campaign)
    return {seat.name: rendered.updates[seat.key] for seat in rendered.seats.values()}


def keep_secrets(table, count):
    with table.open() as campaign:
        campaign.atomically(lambda: [campaign.run("note --secret a trap") for _ in range(count)])


@pytest.mark.parametrize("count", [2, STORY_LENGTH + 5])
def test_a_run_of_secrets_is_one_line_and_never_the_headline(table, count):
    keep_secrets(table.given("note the ferry sinks"), count)
    seats = drawn(table)
    for who in ("Players", "Mira"):
        assert "the ferry sinks" in seats[who]["latest"]
        assert "the ferry sinks" in seats[who]["story"]
        assert seats[who]["story"].count("records a secret") == 1
        assert f"{count} in a row" in seats[who]["story"]
    assert "a trap" in seats["GM"]["latest"]
    assert "in a row" not in seats["GM"]["story"]


def test_every_secret_roll_is_seen_to_have_happened(table):
    table.given("note --secret a trap", "dice d20 --secret", "dice d20 --secret")
    players = drawn(table)["Players"]
    assert "rolls in secret" in players["latest"]
    assert players["story"].count("rolls in secret") == 2
    assert "in a row" not in players["story"]


def test_a_disputed_secret_keeps_its_own_line(table):
    keep_secrets(table, 3)
    table.given(f"dispute {table['entry'] - 1} why --by bram")
    assert drawn(table)["Players"]["story"].count("records a secret") >= 3


def test_a_secret_does_not_make_the_tv_show_the_last_roll_again(table, serve, visit):
    tv = visit(serve(table.given("roll mira 10,4")).links["Players"], TV)
    table.given("note --secret a trap")
    expect(tv.locator("body")).to_have_attribute("data-entry", str(table["entry"]))
    assert tv.locator("#moment *").count() == 0
    table.given("roll bram 9,4")
    expect(tv.locator("#moment")).to_contain_text("Bram rolls")
