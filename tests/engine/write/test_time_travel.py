"""Undo, redo and rewind, and the snapshots that make them quick."""

import pytest

from ledger.core.commands import Undo
from ledger.engine.log.play_path import PlayPath, on_path
from ledger.mechanics.notes import Note
from tests.support.driver import Driver


def test_undo_restores_what_was_there_and_names_what_it_took_back(table):
    said = table.given("mark mira hp 5", "damage mira 20 --armor").when("undo")
    assert said.startswith("#7 Undid #6 (Mira takes 20 damage")
    assert [table[f"Mira.{path}"] for path in ("hp.marked", "armor.marked", "state")] == [
        5,
        0,
        "active",
    ]


def test_undo_and_redo_work_as_in_an_editor(table):
    table.given("gain fear 1", "gain fear 2", "gain fear 4")
    assert [
        table.given(line)["fear"]
        for line in ("undo", "undo", "redo", "redo", "undo --steps 3", "redo")
    ] == [5, 3, 5, 9, 2, 9]
    assert "nothing to redo" in table.given("undo", "note new").refused("redo")


def test_creation_cannot_be_undone():
    table = Driver().given("new T", "note one")
    assert "only 1 step" in table.refused("undo --steps 2")
    assert "nothing to undo" in table.given("undo").refused("undo")


def test_a_bare_number_after_undo_is_bad_usage(table):
    result = table.run("undo 3")
    assert result.code == 2
    assert all(word in result.said for word in ("--steps 3", "rewind 3", "strike 3"))


def test_a_rewind_reaches_an_undone_entry_and_one_undo_cancels_it(table):
    table.given("gain fear 5", "undo", "gain fear 1")
    assert [table.given(line)["fear"] for line in ("rewind 5", "undo", "rewind --session 1")] == [
        7,
        3,
        2,
    ]


def test_undo_passes_over_the_record(table):
    table.given("gain fear", "dispute 2 why", "cut otter", "undo")
    assert (table["fear"], table["open_disputes"]) == (2, [2])
    assert "otter" in table.when("log --last 1")


def test_the_log_hides_what_was_undone_unless_asked(table):
    table.given("note kept", "note slip", "undo")
    assert "slip" not in table.when("log") + table.when("log --last 2") + table.when("replay")
    assert "slip [undone by #7] #7 Undid #6." in table.when("log --all")


def test_the_past_keeps_its_answers(table):
    then = table.given("roll mira", "dispute 5 no").json("status")
    table.given("strike 5", "rewind 2", "set mira --name Myra")
    assert table.json("status --at 6") == then


def test_a_long_history_of_undos_is_searched_in_few_reads(table):
    with table.open() as campaign:
        campaign.atomically(
            lambda: [
                campaign.do(command)
                for _ in range(1500)
                for command in (Note("a"), Note("b"), Undo())
            ]
        )
    with table.open() as campaign:
        journal, newest, reads = campaign._reader.journal, campaign.entry(), []
        line, entries = PlayPath(journal, newest), journal.entries
        expected = {
            number: line.latest(number) == number for number in (5, 6, 7, 2000, 2001, 4502, 4503)
        }
        journal.entries = lambda first, last: reads.append(first) or entries(first, last)
        assert {number: on_path(journal, newest, number) for number in expected} == expected
    assert len(reads) < 200


@pytest.mark.parametrize(
    "harm",
    [
        "DELETE FROM stored_events",
        "UPDATE stored_events SET state = replace(state, 'Mira', 'Myra')",
    ],
)
def test_snapshots_are_only_a_cache(table, harm):
    table.given(*["roll mira", "undo", "roll bram"] * 70, "strike 7")
    answers = [table.json(f"status --at {number}") for number in (120, 180, 215)]
    assert table.sql(f"{harm} WHERE originator_id LIKE 'snapshots/%' RETURNING 1")
    assert [table.json(f"status --at {number}") for number in (120, 180, 215)] == answers
    assert table.json("verify")["snapshots"] == 0


def test_a_snapshot_comes_even_when_every_hundredth_entry_is_undone(table):
    table.given(*["note a", "undo"] * 110)
    assert table.json("verify")["snapshots"] >= 1
