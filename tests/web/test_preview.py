"""The page's preview of a correction says what the terminal's dry run does."""

from ledger.web import submit
from ledger.web.links import GM, Seat


def test_later_steps_that_come_to_the_same_are_not_said_to_differ(table):
    first = table.json("set mira --hp +1")["entry"]
    table.given("set mira --evasion +1")
    words = f"to the same effect: #{first + 1}"
    assert words in table.when(f'correct {first} "set mira --hp +2" --dry-run')
    values = {"who": ["Mira"], "hp": ["+2"]}
    request = submit.Request("a-retry-id", "set", values, corrects=first, mode="preview")
    with table.open() as campaign:
        assert words in submit.act(campaign, Seat(GM, "GM"), request)["html"]
