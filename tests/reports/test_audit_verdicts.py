import json

import pytest

from ledger import games
from ledger.engine.log.journal import Journal
from ledger.games.daggerheart.commands import LevelUp
from ledger.kit.lines import parse
from ledger.kit.split import split
from projections.command_line import line_of
from tests.support.driver import Driver, write
from tests.support.random_story import story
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
        found, said = table.json(f"audit {number} {option}"), table.when(f"audit {number} {option}")
        assert found["verdict"] == verdict
        assert said.startswith(f"{verdict.capitalize()}. {found['sentence']}")
        assert ". " not in found["sentence"]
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


def sets_a_negative_level_up(command):
    """Only Python can give one: in a typed level-up, a sign makes a change."""
    values = (
        (*command.traits.values(), *command.experiences.values())
        if type(command) is LevelUp
        else ()
    )
    return any(isinstance(each, int) and each < 0 for each in values)


@pytest.mark.parametrize("name", games.GAMES)
def test_the_command_of_an_audit_can_be_typed_again(name):
    for game, table, step in story(name, 400):
        command = step.full_command
        if (line := line_of(step)) and not sets_a_negative_level_up(command):
            typed = parse(game.catalogue, split(line), None)
            assert game.admit(table, typed.command) == command, line


def test_the_command_of_a_correction_holds_the_new_one_unless_that_is_secret(table):
    table.given("roll mira", "correct 5 'roll mira 3,4'")
    assert table.json("audit 6")["line"] == 'correct 5 "roll Mira --dice 3,4"'
    table.given("dice d6 --secret", "correct 7 'dice d6+737'")
    assert "737" in table.json("audit 8")["line"]
    assert table.json("audit 8 --players")["line"] == ""


@pytest.mark.parametrize(
    ("line", "how", "ruling"),
    [
        ("uphold 5", "upheld", "the GM was right: #7 lets the entry stand"),
        ("strike 5", "struck", "Mira was right: the entry was struck by #7"),
        ("correct 5 'roll mira +2'", "corrected", "Mira was right: the entry was corrected by #7"),
        ("undo", "undone", "Mira was right: the entry was undone by #7"),
        ("rewind 4", "undone", "Mira was right: the entry was undone by #7"),
    ],
)
def test_a_settled_dispute_says_who_was_right(table, line, how, ruling):
    [found] = table.given("roll mira", "dispute 5 rope --by mira", line).json("disputes")[
        "disputes"
    ]
    assert (found["open"], found["how"], found["ruling"]) == (False, how, ruling)
    assert ruling in table.when("audit 5")
    assert "[disputed]" not in table.when("log --all")


def test_an_undo_settles_only_what_was_raised_before_it_and_only_until_a_redo(table):
    def still_open(*lines):
        listed = table.given(*lines).json("disputes")["disputes"]
        assert set(table["open_disputes"]) == {each["entry"] for each in listed if each["open"]}
        return [each["raised"] for each in listed if each["open"]]

    assert still_open("roll mira", "dispute 5 rope", "undo") == []
    assert still_open("redo") == [6]
    assert still_open("undo", "dispute 5 'that was a critical'") == [10]
    assert still_open("dispute 9 unfair", "undo") == [10, 11]


@pytest.mark.parametrize("option", ["", "--players"])
def test_an_audit_reads_no_more_for_all_the_undos_since(table, monkeypatch, option):
    table.given("roll mira", "dispute 5 rope", "play " + write("a.play", "note a\nundo\n" * 400))
    seen, read = [], Journal.entries
    monkeypatch.setattr(Journal, "entries", lambda *given: seen.append(given) or read(*given))
    table.when(f"audit 5 {option}")
    assert len(seen) < 60


def test_a_second_undo_leaves_the_first_standing(table):
    first = table.given("note a", "note b").json("undo")["entry"]
    found = table.given("undo").json(f"audit {first}")
    assert (found["in_force"], "undid it" in found["sentence"]) == (True, False)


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
    found = table.given("roll mira agility --vs 14", f"correct 5 {instead}").json(f"audit 6 {view}")
    assert (found["verdict"], found["made"]["entry"]) == (verdict, 5)
    assert table.when(f"audit 6 {view}").count(", typed") == dice


def test_an_audit_says_how_often_a_roll_was_rerolled(table):
    table.given("roll mira --vs 14", *["reroll fear"] * 4, "undo", "correct 5 +1")
    said = table.when("audit 5")
    assert "it was rerolled 4 times" in said
    assert "That is for one try, and this had 5." in said
    assert [each["entry"] for each in table.json("audit 5")["rerolls"]] == [6, 7, 8, 9]
    assert "#5 was rerolled 4 times" in table.when("audit 7")
    assert "[4 rerolls in all]" in table.when("log")
    assert "the 4 rerolls here can tilt" in table.when("stats")


def test_why_lists_an_entry_that_spent_and_gained_as_much(table):
    table.given("foe add Guard --hp 5 --momentum", "attack mira 15 --by guard --fear 1")
    assert "#6 2 → 1 → 2 Guard attacks Mira" in table.when("why fear")
