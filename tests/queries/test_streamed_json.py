"""The JSON of a long history is written while the history is still being read."""

import io
import json

import pytest

from ledger.cli.screen import JSON_BATCH, Screen
from tests.support.driver import write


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
