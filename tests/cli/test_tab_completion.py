"""bash's tab completion offers names, subcommands, options and files."""

import os
import subprocess

import pytest

from tests.support.driver import COMMAND, Driver
from tests.support.systems import posix_only


def complete_in_bash(line):
    """Return what bash is offered when Tab is pressed at the end of a line."""
    environment = os.environ | {
        "_LEDGER_COMPLETE": "bash_complete",
        "COMP_WORDS": f"ledger {line}",
        "COMP_CWORD": str(len(line.split(" "))),
    }
    return subprocess.check_output(COMMAND, env=environment, encoding="utf-8").split()


@posix_only("the quotes are those of bash")
def test_an_ordinary_shell_completes_names(table):
    table.given('add "Mad $Max" --hp 6')
    assert complete_in_bash("roll m") == ["plain,Mira", "plain,'Mad-$Max'"]


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("status b", ["plain,Bram"]),
        ("library --json s", ["plain,show"]),
        ("library list --s", ["plain,--source"]),
        ("library add home", ["file,home"]),
    ],
)
def test_a_query_or_a_library_change_is_completed(table, line, offered):
    assert complete_in_bash(line) == offered


@pytest.mark.parametrize("line", ["-c other.bak status ", "status -c other.bak "])
def test_names_come_from_the_campaign_that_the_line_chooses(table, line):
    Driver("other.bak").given("new Other", "add Tess --hp 6")
    assert complete_in_bash(line) == ["plain,Tess"]
