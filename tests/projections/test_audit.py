"""What an audit says about an entry's chance, its rerolls and later undos."""

import random

import pytest

from ledger.engine.log.journal import Journal
from tests.support.driver import Driver, write


@pytest.mark.parametrize("option", ["", "--players"])
def test_an_audit_reads_no_more_for_all_the_undos_since(table, monkeypatch, option):
    table.given("roll mira", "dispute 5 rope", "play " + write("a.play", "note a\nundo\n" * 400))
    seen, read = [], Journal.entries
    monkeypatch.setattr(Journal, "entries", lambda *given: seen.append(given) or read(*given))
    table.when(f"audit 5 {option}")
    assert len(seen) < 60


def test_a_second_undo_leaves_the_first_standing(table):
    first = table.given("note a", "note b").json("undo")["entry"]
    audit = table.given("undo").json(f"audit {first}")
    assert (audit["in_force"], "undid it" in audit["sentence"]) == (True, False)


def test_an_audit_says_how_often_a_roll_was_rerolled(table):
    table.given("roll mira --vs 14", *["reroll fear"] * 4, "undo", "correct 5 +1")
    said = table.when("audit 5")
    assert "it was rerolled 4 times" in said
    assert "That is for one try, and this had 5." in said
    assert [reroll["entry"] for reroll in table.json("audit 5")["rerolls"]] == [6, 7, 8, 9]
    assert "#5 was rerolled 4 times" in table.when("audit 7")
    assert "[4 rerolls in all]" in table.when("log")
    assert "the 4 rerolls here can tilt" in table.when("stats")


@pytest.mark.parametrize(
    ("lines", "chance", "words"),
    [
        (["roll mira agi 9,4 --vs 14"], "41/144", "Success with Hope had a chance of 28.5%"),
        (["roll mira 9,4 --vs 14", "correct 5 'roll mira agi --vs 14'"], "41/144", "Success"),
        (["dice 2d6 --dice 5,6"], "1/18", "and 11 or more of 8.3% (1/12)"),
        (["damage mira 2d6 --dice 1,1"], "1/36", "A total of 2"),
    ],
)
def test_an_audit_gives_the_chance_that_its_outcome_had(table, lines, chance, words):
    # The chance is as it was then, whatever the sheet says now.
    table.given(*lines, "set mira --trait agility=5")
    assert table.json("audit 5")["chance"] == chance
    assert words in table.when("audit 5").partition("Chance")[2]


@pytest.mark.parametrize("line", ["roll mira 17h", "note a", "dice 900d9000"])
def test_an_audit_with_no_chance_to_give_gives_none(table, line):
    assert table.given(line).json("audit 5")["chance"] is None


@pytest.mark.parametrize("first", ["roll mira agility --vs 14", "roll mira agility 12,11 --vs 14"])
def test_a_correction_that_types_in_other_dice_is_taken_on_trust(table, first):
    faces = "2,1" if "12,11" in first else "12,11"
    table.given(first, f"correct 5 'roll mira agility {faces} --vs 14'")
    said = table.when("audit 6")
    assert said.startswith("Taken on trust.")
    assert f"Hope d12: {faces.split(',')[0]}, typed" in said


def test_an_audit_names_the_cards_that_were_drawn(monkeypatch):
    monkeypatch.setattr("os.urandom", random.Random(0).randbytes)
    table = Driver().given("new T --game jackrealms", "add Pim", "add Rue")
    deal = table.json("action pim --bet 1")
    table.given("action rue --bet 1", "hit pim", "undo")
    hit = table.json("hit pim")
    stand = table.json("stand rue")
    drawn = [table.json(f"audit {step['entry']}")["cards_drawn"] for step in (deal, hit, stand)]
    assert sorted(drawn[0]) == sorted([*deal["cards"], *deal["dealer"]])
    assert (drawn[1][0], drawn[2]) == (hit["cards"][2], stand["dealer"][1:])
    assert f"Cards {hit['cards'][2]}, drawn from a deck of 49" in table.when(
        f"audit {hit['entry']}"
    )


def test_a_dispute_comes_first_with_the_gms_reason(table):
    table.given("roll mira 9,4", "dispute 5 cocked --by mira", "uphold 5 --note 'it lay flat'")
    said = table.when("audit 5")
    assert said.index('"cocked"') < said.index('The GM: "it lay flat"') < said.index("Hope d12")
