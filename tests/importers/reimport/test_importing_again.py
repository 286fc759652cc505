"""Importing a later version of a file: which rows are new, edited or removed."""

import random
import shutil
from collections import Counter

import pytest

from tests.importers.support import bring, told, workbook
from tests.support.driver import Driver, read, write

SHEET = "Episode,Who,Type,Total,Secret\n1,Wren,Stealth,17,\n1,Pell,Insight,9,\n2,Wren,Climb,12,\n"


def rows(count, seed=1):
    chance = random.Random(seed)
    return [f"{chance.choice(['Ana', 'Bo', 'Cy'])},{chance.randint(1, 20)}" for _ in range(count)]


def sheet(lines):
    return "\n".join(["Who,d20", *lines])


def counts(report):
    return report["imported"], len(report["edited"]), len(report["removed"])


def test_rows_are_inserted_edited_and_removed_through_several_versions(table):
    lines = rows(60)
    bring(table, sheet(lines))
    lines[5:5] = ["Di,17", "Di,3"]
    lines[40] = lines[40].replace(",", "x,")
    assert counts(bring(table, sheet(lines))) == (2, 1, 0)
    lines[6] = "Di,4"
    assert counts(bring(table, sheet(lines), name="renamed.csv")) == (0, 1, 0)
    expected = Counter("{} rolls: {} on a d20.".format(*line.split(",")) for line in lines)
    assert Counter(told(table)) == expected
    assert bring(table, sheet(lines[1:]))["removed"] == [5]
    assert counts(bring(table, sheet(sorted(lines)))) == (0, 0, 0)


def test_edits_and_new_rows_are_one_undo_and_verify(table):
    bring(table, SHEET)
    before = told(table)
    edited = SHEET.replace("17", "18").replace("2,Wren", "3,Wren") + "3,Al,Swim,4,\n"
    assert counts(bring(table, edited, "--update")) == (1, 2, 0)
    assert [entry["entry"] for entry in table.json("replay --session 2")["entries"]] == [5, 6]
    assert counts(bring(table, edited)) == (0, 0, 0)
    assert "No fault found" in table.when("verify")
    assert table.given("undo").json("stats")["rolls"] == 3
    assert told(table)[:3] == before


def test_a_row_made_secret_leaves_the_players_screens_but_not_the_log(table):
    bring(table, SHEET)
    said = table.when(f"import {write('rolls.csv', SHEET.replace('9,', '9,yes'))}")
    assert ".jsonl" in said
    screens = ("log --all", "audit 6", "audit 8", "replay --session 2", "stats")
    assert not any("Pell" in table.when(f"{screen} --players") for screen in screens)
    assert "#6" in table.when("export log.jsonl --with-withdrawn")
    assert "Insight" in read("log.jsonl")
    assert "No fault found" in table.when("verify log.jsonl")
    assert "Still secret" in table.when(f"import {write('rolls.csv', SHEET)}")


def test_a_tab_that_is_hidden_later_leaves_the_players_screens(table):
    book = workbook(One=[["Who", "d20"], ["Wren", 14]], Two=[["Who", "d20"], ["Pell", 7]])
    for state in ("visible", "hidden"):
        book["Two"].sheet_state = state
        book.save("book.xlsx")
        table.when("import book.xlsx")
    assert told(table, "--players") == ["Wren rolls: 14 on a d20.", "The GM rolls in secret."]


def test_many_edits_are_replaced_with_one_strike(table, monkeypatch):
    monkeypatch.setattr("ledger.importers.reimport.plan.MAX_ENTRIES_DECIDED_AGAIN", 10)
    bring(table, text := sheet(rows(30)))
    report = bring(table, renamed := text.replace("Ana", "Anna").replace("Bo", "Bob"))
    assert report["last"] - report["first"] == len(report["edited"]) == 30 - text.count("Cy")
    assert set(table.json("stats")["characters"]) == {"Anna", "Bob", "Cy"}
    assert counts(bring(table, renamed)) == (0, 0, 0)


def test_a_timed_row_is_replaced_from_a_file_of_any_name(table):
    bring(table, text := "Episode,Time,Who,Total\n1,0:10,Wren,17\n")
    assert counts(bring(table, text.replace("17", "18"), name="b.csv")) == (0, 1, 0)


def test_a_later_date_that_settles_day_and_month_moves_nothing(table):
    bring(table, text := "Date,Who,Total\n05/01/2024,Wren,17\n12/01/2024,Pell,3\n")
    assert counts(bring(table, text + "19/01/2024,Al,8\n")) == (1, 0, 0)


@pytest.mark.parametrize(("first", "second"), [(1, 9), (30, 5), (8, 8)])
def test_other_nights_are_not_repeats_even_if_they_start_alike(table, first, second):
    bring(table, sheet(["Di,17", *rows(first - 1)]), name="one.csv")
    report = bring(table, sheet(["Di,17", *rows(second - 1, seed=2)]), name="two.csv")
    assert counts(report) == (second, 0, 0)


def test_a_file_that_is_half_the_same_is_asked_about(table):
    bring(table, sheet(rows(20)))
    said = table.refused("import " + write("b.csv", sheet([*rows(12), *rows(8, seed=2)])))
    assert all(option in said for option in ("--update", "--new"))
    assert table.json("import b.csv --new")["imported"] == 20


def test_two_nights_pasted_into_one_file_add_nothing(table):
    for seed in (1, 2):
        bring(table, sheet(rows(12, seed)), name=f"{seed}.csv")
    assert counts(bring(table, sheet([*rows(12, 1), *rows(12, 2)]))) == (0, 0, 0)


def test_an_update_in_another_copy_can_be_merged(table):
    bring(table, SHEET)
    shutil.copy("table.ledger", "copy.ledger")
    bring(Driver("copy.ledger"), SHEET.replace("17", "18") + "2,Al,Swim,4,\n")
    table.given("note meanwhile", "merge copy.ledger")
    assert "No fault found" in table.when("verify")
    assert counts(table.json("import rolls.csv")) == (0, 0, 0)
