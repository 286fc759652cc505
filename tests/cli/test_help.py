"""The help lists and explains the commands, and never runs one."""

import pytest


@pytest.mark.parametrize(
    "line", ["help undo --note", "help note --", "help export out.csv --session", "help --json"]
)
def test_asking_for_help_never_runs_the_command(table, line):
    before = table.json("receipt")
    assert table.when(line).startswith("Usage:")
    assert table.json("receipt") == before
