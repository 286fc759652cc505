"""Queries take their options in every usual spelling, and filter as they are asked to."""

import pytest


def test_replay_tells_the_latest_session_with_play_in_it(table):
    table.given("note dusk", "roll mira 9,4", "session start Empty", "session end")
    assert table.json("replay")["session"] == 1
    assert [entry["entry"] for entry in table.json("replay --brief")["entries"]] == [4, 5]
    assert [entry["entry"] for entry in table.json("replay --from 6 --to 7")["entries"]] == [6, 7]


@pytest.mark.parametrize(
    ("options", "numbers"),
    [
        ("--who bram", [3, 6]),
        ("--kind rest", [7, 8]),
        ("--kind rolls", [5, 6]),
        ("--find WOLVES", [8]),
        ("--session 2", [9]),
        ("--session 1 --last 2", [7, 8]),
    ],
)
def test_the_log_is_filtered(table, options, numbers):
    table.given("roll mira", "roll bram", "rest short", "rest interrupt wolves", "session start")
    assert [entry["entry"] for entry in table.json(f"log {options}")["entries"]] == numbers


def test_diff_and_why_follow_a_value(table):
    table.given(
        "mark mira hp 2", "mark mira hp", "undo", "clear mira hp", "effect add mira Blessed"
    )
    assert (
        table.when("diff 4 9")
        == "From #4 to #9: Mira's HP 0 → 1 of 6 marked; Effects none → Blessed"
    )
    assert [
        (cause["told"]["entry"], cause["after"]) for cause in table.json("why mira hp")["causes"]
    ] == [(2, 0), (5, 2), (8, 1)]


@pytest.mark.parametrize(
    ("line", "usual"),
    [
        ("STATUS --AT=#3", "status --at 3"),
        ("status -- mira", "status mira"),
        ("status --at 3 -c table.ledger mira", "status mira --at 3"),
        ("settings —players", "settings --players"),
        ("library -- list", "library list"),
        ("library --kind weapon list", "library list --kind weapon"),
        ("encounter --players list", "encounter list --players"),
    ],
)
def test_another_spelling_gets_the_same_answer(table, line, usual):
    table.given("library add --sample")
    assert table.when(line) == table.when(usual)


def test_an_options_value_is_not_taken_for_a_querys_second_word(table):
    table.given("foe add Ogre --hp 5 --in ambush")
    assert "Note: list" in table.when("encounter --note list start ambush")


@pytest.mark.parametrize("line", ["log --last 0", "log --last -2", "why mira hp --last 0"])
def test_a_number_outside_an_options_limits_is_bad_usage(table, line):
    result = table.run(line)
    assert result.code == 2
    assert "at least 1" in result.said
