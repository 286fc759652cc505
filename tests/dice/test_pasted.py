"""Rolls as people paste them from dice bots."""

import pytest

from ledger.mechanics.notes import DiceRolled, RollDice

PASTED = [
    "/r 1d20+3",
    "/roll 1d20 + 3",
    "/ROLL 1D20+3",
    "!r 1d20+3",
    "!roll 1d20+3",
    ".r1d20+3",
    "/dice 1d20+3",
    "/roll dice:1d20+3",
    "/roll expression: 1d20+3",
    "!1d20+3",
    "[[1d20+3]]",
    "[[/r 1d20+3]]",
]


@pytest.mark.parametrize("pasted", PASTED)
def test_a_pasted_roll_is_the_roll_itself(table, pasted):
    for line in (f"dice {pasted}", f'dice "{pasted}"', pasted):
        table.when(f"{line} --dice 11")
        table.then(DiceRolled("", "1d20+3", "11 + 3", 14))
    assert table.json(f'odds "{pasted}"')["mean"] == "27/2"
    with table.open() as campaign:
        assert campaign.do(RollDice(pasted), dice=[5]).entry.events[0].expression == "1d20+3"
    assert table.json("verify")["entries"] == 8


def test_a_pasted_roll_keeps_its_note_and_can_be_damage(table):
    for line in (
        'dice "/r 1d20+3 # Stealth" -d 4',
        "!rd20+3 Stealth -d 4",
        "[[d20+3]] Stealth -d 4",
    ):
        assert "4 + 3 = 7. Note: Stealth" in table.when(line)
    assert "takes 9 damage" in table.when("damage mira /r 2d6+3 --dice 2,4")


@pytest.mark.parametrize(
    ("pasted", "why"),
    [
        ("/gmroll 1d20", "/gmroll asks for a hidden roll"),
        ("/br 1d20", "--secret"),
        ("[[/sr 1d20]]", "hidden roll"),
        ("!rr 3 1d20", "several rolls"),
        ("/r 2d6/2", "how a division rounds"),
        ("/r 1d20 adv", "2d20kh1"),
        ("/r", "'/r' is not a number or a roll"),
        ("/w gm 1d20", "'/w gm 1d20' is not a number or a roll"),
    ],
)
def test_a_pasted_roll_that_means_more_is_refused_for_that(table, pasted, why):
    assert why in table.refused(f"dice {pasted}")


def test_a_hidden_roll_is_not_made_in_the_open_as_a_whole_line(table):
    assert "hidden roll" in table.refused("/gmroll 1d20")
