"""The CSV of rolls is safe to open, keeps secrets, and can be imported again."""

import csv
from pathlib import Path

import pytest

from tests.support.driver import Driver, read, write


def rows(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("text", ["=SUM(A1)", "+1+1", "@cmd", " =1", "x;=1", "-2+3 total"])
def test_a_cell_never_becomes_a_formula(table, text):
    table.given(["dice", "d6", "--by", text, "--note", text], "export rolls.csv")
    pieces = [piece for cell in rows("rolls.csv")[0].values() for piece in cell.split(";")]
    assert not [piece for piece in pieces if piece.strip().startswith(("=", "+", "-", "@"))]


def test_the_csv_has_the_rolls_in_force_and_comes_back_in(table):
    table.given(
        "roll mira agility 9,4",
        "roll mira 1,2",
        "undo",
        "dice d20-9 -d 2",
        "note not a roll",
        "export rolls.csv",
    )
    assert [(row["who"], row["total"]) for row in rows("rolls.csv")] == [
        ("Mira", "15"),
        ("GM", "-7"),
    ]
    assert (
        Driver("other.ledger").given("new Other", "import rolls.csv").json("stats")["dice"]
        == table.json("stats")["dice"]
    )


def test_the_gms_csv_keeps_its_secrets_when_it_is_imported(table):
    table.given("dice d100 --secret -d 77", "dice d100 -d 88", "export gm.csv --gm")
    seen = Driver("other.ledger").given("new Other", "import gm.csv").when("log --players")
    assert "88" in seen
    assert "77" not in seen


def test_a_campaigns_own_csv_adds_only_the_rows_added_to_it(table):
    table.given("roll mira 9,4", "dice d6", "export own.csv")
    write("own.csv", read("own.csv") + ",1,,Bram,Stealth,d20,14\n")
    report = table.json("import own.csv")
    assert (report["imported"], report["already"]) == (1, 2)


def test_a_secret_roll_that_opens_an_import_has_no_row_in_the_players_csv(table):
    write("in.csv", "Name,d20,Secret\nGM,4,x\nMira,9,\n")
    table.given("import in.csv", "export out.csv")
    assert [row["who"] for row in rows("out.csv")] == ["Mira"]
