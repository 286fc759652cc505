"""`shell`: the same commands, at a prompt that stays open all night."""

import sys
from collections.abc import Callable

from ledger.cli.context import Context
from ledger.cli.errors import REFUSED, print_refusal
from ledger.cli.main import run
from ledger.cli.options import command
from ledger.cli.terminal_commands import SHELL
from ledger.core import limits
from ledger.core.refusals import Refusal
from ledger.kit.split import split

LEAVE = (["exit"], ["quit"], ["q"])
LONGEST_LINE = 4 * limits.SCRIPT_LINE + 4  # in bytes


@command("shell", "shell")
def shell(app: Context) -> None:
    """Open a prompt for the table, with history and completion of names."""
    app.chosen, app.within = app.location(), SHELL
    name = app.campaign().state().campaign
    read: Callable[[], str] = _piped
    if app.is_attended():
        from ledger.cli.prompt import Prompt

        read = Prompt(app).read
        app.screen.say(
            f"{name}. Type commands without `ledger`. Tab completes, help lists them, exit leaves.",
            "dim",
        )
    while True:
        try:
            words = split(read())
            if [word.lower() for word in words] in LEAVE:
                return
            if words:
                run(app, words)
        except Refusal as refusal:
            print_refusal(refusal, REFUSED)
        except KeyboardInterrupt:
            continue
        except EOFError:
            return


def _piped() -> str:
    line = sys.stdin.buffer.readline(LONGEST_LINE)
    if len(line) == LONGEST_LINE:
        # Its rest must not be taken for the next command, and may never end.
        print_refusal(
            Refusal(f"a line is at most {limits.SCRIPT_LINE:,} characters long.", "Shorten it."),
            REFUSED,
        )
        sys.exit(REFUSED)
    if not line:
        raise EOFError
    return line.decode("utf-8-sig", "surrogateescape")
