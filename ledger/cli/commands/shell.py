"""`ledger shell` reads commands at a prompt, and keeps the campaign open between them."""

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

EXIT_WORDS = ("exit", "quit", "q")
# A character takes up to four bytes of UTF-8, and a few more are allowed for the line's ending.
LONGEST_LINE_BYTES = 4 * limits.SCRIPT_LINE + 4


@command("shell", "shell")
def shell(app: Context) -> None:
    """Open a prompt for the table, with history and completion of names."""
    app.chosen = app.location()
    app.running_in = SHELL
    campaign_name = app.campaign().state().campaign
    read_line: Callable[[], str] = _read_piped_line
    if app.is_attended():
        from ledger.cli.prompt import Prompt

        read_line = Prompt(app).read
        app.screen.say(
            f"{campaign_name}. Type commands without `ledger`. "
            "Tab completes, help lists them, exit leaves.",
            "dim",
        )
    while True:
        app.release_file()
        try:
            words = split(read_line())
            if len(words) == 1 and words[0].lower() in EXIT_WORDS:
                return
            if words:
                run(app, words)
        except Refusal as refusal:
            print_refusal(refusal)
        except KeyboardInterrupt:
            # Ctrl-C only discards the line that was being typed.
            continue
        except EOFError:
            return


def _read_piped_line() -> str:
    """Read a line from stdin when that is a pipe or a file, and raise `EOFError` at its end."""
    line = sys.stdin.buffer.readline(LONGEST_LINE_BYTES)
    if len(line) == LONGEST_LINE_BYTES:
        # The shell has to stop. The rest of the line must not run as a command, and may be endless.
        cause = f"a line is at most {limits.SCRIPT_LINE:,} characters long."
        print_refusal(Refusal(cause, "Shorten it."))
        sys.exit(REFUSED)
    if not line:
        raise EOFError
    try:
        return line.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Refusal(
            "that line is not in UTF-8, which is how a pipe or a file is read.",
            "Send it as UTF-8: in cmd, run chcp 65001 first. "
            "For a file in another encoding: ledger play FILE --encoding cp1252",
        ) from None
