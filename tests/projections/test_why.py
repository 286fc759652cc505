"""Which values `why` can be asked about, and which of their changes it lists."""

import pytest

from projections.why import explainable
from tests.support.driver import write


@pytest.fixture
def long_ago(table, monkeypatch):
    """Fear changes at #5 to #34, and then only notes follow, up to #44."""
    monkeypatch.setattr("projections.why.MOST_ENTRIES", 35)
    lines = "gain fear\nspend fear --note ambush\n" * 15 + "note on\n" * 10
    return table.given(f"play {write('night.play', lines)}")


@pytest.mark.parametrize(
    ("options", "first", "more"),
    [("", 15, True), ("--last 3", 32, True), ("--last 28", 7, True), ("--last 99", 1, False)],
)
def test_why_gives_the_latest_changes(long_ago, options, first, more):
    everything = long_ago.json("why fear --all")
    why = long_ago.json(f"why fear {options}")
    assert why["causes"] == [
        cause for cause in everything["causes"] if cause["told"]["entry"] >= first
    ]
    assert (why["more"], everything["more"]) == (more, False)


def test_why_says_when_it_has_not_read_everything(long_ago):
    assert "5 earlier changes, and there may be more. --all" in long_ago.when("why fear")
    assert "has not changed since #10" in long_ago.when("why mira hp")
    assert "starts at 0" in long_ago.when("why mira hp --all")
    assert "Note: ambush" in long_ago.when("why fear")
    assert "different things" in long_ago.refused("why fear --all --last 2")


def test_why_lists_an_entry_that_spent_and_gained_as_much(table):
    table.given("foe add Guard --hp 5 --momentum", "attack mira 15 --by guard --fear 1")
    assert "#6 2 → 1 → 2 Guard attacks Mira" in table.when("why fear")


@pytest.mark.parametrize("name", ["Doom", "Doom:"])
def test_a_countdown_can_be_asked_about_whatever_its_name_ends_in(table, name):
    table.given(["countdown", "add", name, "4"], ["countdown", "tick", name])
    assert [cause["after"] for cause in table.json("why doom")["causes"]] == [4, 3]


def test_the_lines_that_only_a_diff_shows_are_not_offered(table):
    with table.given("countdown add Doom 4", "rest short").open() as campaign:
        labels = explainable(campaign)[""]
    assert [label for label in labels if "Doom" in label] == ["Doom"]
    assert "Under way:" not in labels


def test_why_finds_the_causes_of_a_companions_stress(table):
    table.given("companion add mira Ash", "mark ash stress")
    assert table.json("why mira ash")["causes"][-1]["after"] == 1
