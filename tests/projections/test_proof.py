"""Which verdict an entry's audit gives, and what it claims to have checked."""

import json

import pytest

from tests.support.driver import Driver, write
from tests.support.tampering import alter

FOE = "foe add Rat --hp 3 --difficulty 12"


@pytest.mark.parametrize(
    ("lines", "number", "for_the_gm", "for_players"),
    [
        (["roll mira"], 5, "proved", "proved"),
        (["roll mira 9,4"], 5, "taken on trust", "taken on trust"),
        (["roll mira 17h"], 5, "taken on trust", "taken on trust"),
        (["note quiet"], 5, "no dice", "no dice"),
        (["damage mira 9"], 5, "no dice", "no dice"),
        (["roll mira", "undo"], 5, "proved", "proved"),
        (["roll mira", "undo"], 6, "no dice", "no dice"),
        (["dice d20 --secret"], 5, "proved", "secret"),
        (["dice d20 --secret --dice 7"], 5, "taken on trust", "secret"),
        (["note plot --secret"], 5, "no dice", "secret"),
        (["dice d20 --secret", "reveal 5"], 5, "proved", "proved"),
        (["dice d20 --secret --dice 7", "reveal 5"], 5, "taken on trust", "taken on trust"),
        (["dice d20 --secret", "correct 5 'dice d20+1'"], 5, "proved", "secret"),
        ([FOE, "roll mira --vs rat"], 6, "proved", "proved"),
        (["roll mira", "correct 5 'roll mira +2'"], 5, "proved", "proved"),
        (["roll mira", "correct 5 'roll mira 12,12'"], 5, "taken on trust", "taken on trust"),
        (["roll mira", "correct 5 'roll mira 17h'"], 5, "taken on trust", "taken on trust"),
        (["roll mira", "correct 5 'note oops'"], 5, "no dice", "no dice"),
        (["roll mira 9,4", "reroll both"], 5, "proved", "proved"),
        (["roll mira 9,4", "reroll both"], 6, "proved", "proved"),
        (["roll mira 9,4", "reroll hope"], 5, "taken on trust", "taken on trust"),
        (["roll mira", "reroll hope 12"], 5, "taken on trust", "taken on trust"),
    ],
)
def test_each_entry_has_one_verdict(table, lines, number, for_the_gm, for_players):
    table.given(*lines)
    for option, verdict in (("", for_the_gm), ("--players", for_players)):
        audit, said = table.json(f"audit {number} {option}"), table.when(f"audit {number} {option}")
        assert audit["verdict"] == verdict
        assert said.startswith(f"{verdict.capitalize()}. {audit['sentence']}")
        assert ". " not in audit["sentence"]
        assert "Not proved" not in said


def test_a_roll_that_seals_afresh_is_taken_on_trust_and_the_next_is_proved(table):
    table.when("backup copy.ledger")
    copy = Driver("copy.ledger").given("roll mira", "roll mira")
    assert [copy.json(f"audit {n}")["verdict"] for n in (5, 6)] == ["taken on trust", "proved"]


def test_only_a_rule_with_dice_is_said_to_follow_from_them(table):
    rolls = write("rolls.csv", "Episode,Character,Total,Natural\n7,Pell,15,12\n")
    table.given("note quiet", "damage mira 9", "roll mira 9,4", f"import {rolls}")
    said = {number: table.when(f"audit {number}") for number in range(5, 9)}
    assert [number for number in said if "its dice" in said[number]] == [7]
    assert [number for number in said if "Worked out again" in said[number]] == [6, 7]
    assert said[8].startswith("Taken on trust. This roll was imported from rolls.csv, line 2")


def test_a_revealed_entry_is_no_longer_called_secret(table):
    table.given("countdown add Blight 3 --secret", "reveal 5")
    said = table.when("audit 5 --players")
    assert ("revealed at #6" in said, "rests on a secret" in said) == (True, False)


@pytest.mark.parametrize("later", [(), ("note a", "note b")])
@pytest.mark.parametrize("option", ["", "--players"])
def test_an_altered_entry_is_called_altered(table, option, later):
    alter(table.given("roll mira 10,4", *later), '["Hope",12,10,', '["Hope",12,12,')
    result = table.run(f"audit 5 --json {option}")
    assert (result.code, json.loads(result.out)["verdict"]) == (1, "altered")
    assert table.run(f"audit 5 {option}").said.startswith("Altered. Entry #5 is not as")


def test_an_entry_after_an_altered_one_is_not_blamed(table):
    alter(table.given("roll mira 10,4", "note a", "note b"), '["Hope",12,10,', '["Hope",12,12,')
    assert "changed at #5, so #6 cannot be checked" in table.run("audit 6").said


@pytest.mark.parametrize(
    ("instead", "verdict", "dice"),
    [
        ("'roll mira agility 12,11 --vs 14'", "taken on trust", 2),
        ("'roll mira agility 22h --vs 14'", "taken on trust", 0),
        ("'dice d20 --dice 20'", "taken on trust", 1),
        ("+2", "no dice", 0),
    ],
)
@pytest.mark.parametrize("view", ["", "--players"])
def test_a_correction_is_judged_by_the_dice_that_it_put_in(table, instead, verdict, dice, view):
    audit = table.given("roll mira agility --vs 14", f"correct 5 {instead}").json(f"audit 6 {view}")
    assert (audit["verdict"], audit["made"]["entry"]) == (verdict, 5)
    assert table.when(f"audit 6 {view}").count(", typed") == dice
