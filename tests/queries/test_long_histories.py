"""What is read of a long history, and what is held of it."""

import io
import json

import pytest

from ledger.cli.screen import JSON_BATCH, Screen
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
    found = long_ago.json(f"why fear {options}")
    assert found["causes"] == [c for c in everything["causes"] if c["told"]["entry"] >= first]
    assert (found["more"], everything["more"]) == (more, False)


def test_why_says_when_it_has_not_read_everything(long_ago):
    assert "5 earlier changes, and there may be more. --all" in long_ago.when("why fear")
    assert "has not changed since #10" in long_ago.when("why mira hp")
    assert "starts at 0" in long_ago.when("why mira hp --all")
    assert "Note: ambush" in long_ago.when("why fear")
    assert "different things" in long_ago.refused("why fear --all --last 2")


@pytest.mark.parametrize("items", [[], [{"a": ["é\n\x7f", {}]}, 2]])
def test_streamed_json_is_the_same_as_any_other(items):
    streamed, whole = io.StringIO(), io.StringIO()
    Screen(streamed).json({"head": {"n": [1]}, "entries": iter(items)})
    Screen(whole).json({"head": {"n": [1]}, "entries": items})
    assert streamed.getvalue() == whole.getvalue()


@pytest.mark.parametrize("line", ["log", "log --graph", "replay", "replay --as-played"])
def test_json_is_written_before_the_history_has_been_read(table, monkeypatch, line):
    table.given(["play", write("night.play", "note on\n" * 2 * JSON_BATCH)])
    told, writes = [], []
    monkeypatch.setattr("projections.entry_status.fate", lambda _, entry: told.append(entry.n))
    monkeypatch.setattr(Screen, "write", lambda _, text="", **how: writes.append((len(told), text)))
    table.run(f"{line} --json")
    assert (
        writes[0][0] <= JSON_BATCH < len(json.loads("".join(text for _, text in writes))["entries"])
    )
