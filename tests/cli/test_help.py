"""The help lists and explains the commands, and never runs one."""

import pytest


@pytest.mark.parametrize(
    "line", ["help undo --note", "help note --", "help export out.csv --session", "help --json"]
)
def test_asking_for_help_never_runs_the_command(table, line):
    before = table.json("receipt")
    assert table.when(line).startswith("Usage:")
    assert table.json("receipt") == before


def test_status_opens_its_section(table):
    assert "At the table: status " in table.when("--help")


def test_a_word_with_one_command_has_that_commands_summary(table):
    assert "Takes remove." not in table.when("--help")


def test_a_word_that_works_alone_and_with_a_second_word_is_listed_with_both(table):
    assert "Also takes applied, list, show, add, remove or restore." in table.when("--help")


@pytest.mark.parametrize(
    ("word", "parts"),
    [
        ("settings", ["settings KEY=VALUE", "--dry-run", "Show the house rules", "--players"]),
        ("library", ["`undo` leaves it alone", "--json", "library add [PATH...]"]),
    ],
)
def test_a_word_that_works_alone_has_its_whole_help(table, word, parts):
    help = table.when(f"{word} --help")
    assert [part for part in parts if part not in help] == []
