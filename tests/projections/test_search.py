"""One search serves `log` and the Log page."""

import pytest

from ledger.mechanics.imported import ImportRoll
from projections.feed import feed
from projections.search import people
from tests.support.driver import write

ROLLS = """Session,Name,Die,Face,Total,Notes
1,Vex,d20,1,7,hoping for a nat 20
1,Vex,d20,20,26,
1,Ash,d20,20,20,
2,Vex,d20,12,120,
"""


def found(table, text="", who=""):
    """Return what `log` finds, after checking that the page's list has the same entries."""
    options = f"--find '{text}'" * bool(text) + f" --who {who}" * bool(who)
    listed = [entry["entry"] for entry in table.json(f"log --all {options}")["entries"]]
    with table.open() as campaign:
        on_the_page = feed(campaign.history(), 99, find=text, who=who)
    assert sorted(item.told.entry for item in on_the_page) == sorted(listed)
    return listed


@pytest.mark.parametrize(
    ("text", "entries"),
    [
        ("nat 20", [6, 7, 9]),
        ("vex Natural 1", [5]),
        ("nat20 ash", [7]),
        ("Vex 26", [6]),
        ("Vex 12", [8]),
        ("Vex 8", []),
        ("Ash 2", []),
        ("d20 ash", [7]),
        ("d2", []),
        ("zoe promis", [9]),
        ('"promised a"', [9]),
        ('"a promised"', []),
        ("marks 3 HP", [10]),
        ("rat 2", [11]),
        ("#99", []),
    ],
)
def test_a_search_takes_numbers_whole_and_knows_faces(table, text, entries):
    table.given(f"import {write('in.csv', ROLLS)}", "note Zoë promised a nat 20", "damage mira 20")
    table.given("foe add Rat --count 2 --hp 1")
    assert [entry for entry in found(table, text) if entry > 4] == entries


@pytest.mark.parametrize(("text", "entries"), [("#12", [12, 13]), ("12", [12, 5, 13])])
def test_an_entry_that_is_sought_by_its_number_comes_first(table, text, entries):
    table.given("note 12 barrels", "note 120 more", *["note quiet"] * 6, "undo")
    assert found(table, text) == entries
    assert table.json(f"log --find '{text}' --last 1")["entries"][0]["entry"] == 12
    assert not table.json(f"log --find '{text}' --kind roll")["entries"]
    with table.open() as campaign:
        history = campaign.history()
        assert feed(history, 1, find=text)[0].told.entry == 12
        assert 12 not in [item.told.entry for item in feed(history, 9, before=13, find=text)]


def test_a_person_is_found_in_the_notes(table):
    table.given('note "Orla\'s boat leaks"', "roll bram --note 'bribes orla'", "note Orlando")
    table.given("add 'Tess Vane' --hp 5", "note Tess sleeps", "note Mirabel --secret")
    assert found(table, who="orla") == [5, 6]
    assert found(table, who="tess") == [8, 9]
    assert found(table, who="mirabel") == [10]
    assert "no character called" in table.refused("log --who mirabel --players")


def test_each_result_has_its_session_and_date(table):
    table.given("note Vex one", "session end", "note Vex two", "session start Dawn", "note Vex too")
    with table.open() as campaign:
        for mark, when in enumerate(["2024-03-09 21:00:00 UTC", "00:37:53"]):
            campaign.do(ImportRoll("chat.txt", 1, str(mark), 3, who="Vex", total=7, when=when))
    results = table.json("log --who vex")["entries"]
    assert [result["session"] for result in results] == [1, None, 2, 3, 3]
    assert [result["date"] for result in results[3:]] == ["2024-03-09", None]
    day = results[2]["date"]
    said = table.when("log --find vex")
    assert f"Outside a session · {day} #7 Note: Vex two Session 2: Dawn · {day} #9" in said


def test_the_people_to_choose_from_include_those_of_an_import(table):
    with table.given(f"import {write('in.csv', ROLLS)}").open() as campaign:
        assert people(campaign.history()) == ["Mira", "Bram", "Ash", "Vex"]
