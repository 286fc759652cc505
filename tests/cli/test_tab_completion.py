"""bash's tab completion offers names, subcommands, options and files."""

import os
import subprocess

from tests.support.driver import COMMAND


def test_an_ordinary_shell_completes_names(table):
    table.given('add "Mad $Max" --hp 6')
    environment = os.environ | {
        "_LEDGER_COMPLETE": "bash_complete",
        "COMP_WORDS": "ledger roll m",
        "COMP_CWORD": "2",
    }
    assert subprocess.check_output(COMMAND, env=environment, text=True).split() == [
        "plain,Mira",
        "plain,'Mad-$Max'",
    ]
