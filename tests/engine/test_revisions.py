"""Entries from older and newer releases."""

from pathlib import Path

import pytest

from tests.support.forgery import exported, forged


@pytest.mark.parametrize(
    "change",
    [
        lambda entry: entry["command"].update(do="teleport"),
        lambda entry: entry["events"][0].update(mood="grim"),
        lambda entry: entry.update(seat="Mira"),
        lambda entry: entry.update(rules=99),
        lambda entry: entry.update(engine=99),
    ],
)
def test_a_newer_entry_is_too_new_and_is_neither_written_after_nor_cut_off(table, change):
    line = forged(exported(table.given("note hello")), 5, change)[4]
    where = "originator_id = 'entries' AND originator_version = 5"
    table.sql(f"UPDATE stored_events SET state = ? WHERE {where}", line.encode())
    before = Path(table.location).read_bytes()
    for typed in ("status", "verify", "note more", "undo", "recover saved.ledger", "backup b"):
        result = table.run(typed)
        assert (result.code, "#5 is too new" in result.said) == (1, True), typed
        assert "recover" not in result.said
    assert Path(table.location).read_bytes() == before
    assert not Path("saved.ledger").exists()
