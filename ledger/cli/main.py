"""Runs one command line, and turns any error into a message and an exit code."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile

from ledger import command_index
from ledger.cli.campaign_option import split_off_campaign
from ledger.cli.context import Context
from ledger.cli.errors import BAD_USAGE, INTERRUPTED, REFUSED, SUCCESS, print_refusal
from ledger.cli.run_command import run_declared
from ledger.cli.screen import OutputError, prepare_streams
from ledger.cli.signals import install_signal_handlers
from ledger.cli.terminal_commands import TERMINAL_COMMANDS
from ledger.core.refusals import BadUsage, Refusal, file_advice

# bash, zsh and fish set this variable when they run `ledger` to complete a word.
COMPLETION_VARIABLE = "_LEDGER_COMPLETE"


def main() -> None:
    prepare_streams()
    install_signal_handlers()
    app = Context()
    if COMPLETION_VARIABLE in os.environ:
        from ledger.cli.dispatch import root

        # This prints the completions and exits.
        root.main(prog_name="ledger", complete_var=COMPLETION_VARIABLE, obj=app)
    try:
        exit_code = run(app, sys.argv[1:])
    finally:
        app.close()
    exit_at_once(exit_code)


def exit_at_once(exit_code: int) -> None:
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    # Everything is written and closed. Python's normal shutdown would add about 3% to a command.
    os._exit(exit_code)


def run(app: Context, words: Sequence[str]) -> int:
    """Run a command, print any error, and return the exit code."""
    app.committed = ""
    exit_code = REFUSED
    try:
        invoke(app, words)
        app.screen.write(flush=True)
        return SUCCESS
    except BadUsage as error:
        refusal: Refusal = error
        exit_code = BAD_USAGE
    except Refusal as error:
        refusal = error
    except KeyboardInterrupt:
        refusal = Refusal(
            "interrupted.",
            "The command was recorded either in full or not at all. "
            "ledger log --last 1 shows which.",
        )
        exit_code = INTERRUPTED
    except OutputError as error:
        if error.is_closed_pipe:
            return SUCCESS
        refusal = Refusal(
            f"the answer could not be printed: {error}.", "Send the output somewhere else."
        )
    except BrokenPipeError:
        return SUCCESS
    except OSError as error:
        cause = f"{error.filename or 'a file'} could not be used: {error.strerror}."
        refusal = Refusal(cause, file_advice(error, "Check the path, and the space on the disk."))
    except MemoryError:
        refusal = Refusal("there is not enough memory for that.", "Do it in smaller parts.")
    if app.committed:
        # The command did its work before the error. If it seemed to fail, someone would roll again.
        refusal = Refusal(f"{app.committed}, so do not repeat it. After that, {refusal.cause}")
        exit_code = SUCCESS
    print_refusal(refusal, is_error=exit_code != SUCCESS)
    return exit_code


def invoke(app: Context, words: Sequence[str]) -> None:
    """Run a command. A refusal is raised, for the caller to report."""
    location, words = split_off_campaign(words)
    if location:
        app.choose(location)
    if words and words[0].lower() == "help":
        words = _as_help_option(words[1:])
    name = words[0].lower() if words else ""
    if name and name not in TERMINAL_COMMANDS and command_index.family(app.game(), name):
        run_declared(app, words)
    else:
        # Importing click is slow, so the branch above is a fast path that avoids it.
        from ledger.cli.dispatch import dispatch

        dispatch(app, words)


def _as_help_option(topic: Sequence[str]) -> list[str]:
    """Turn the words after `help` into a line that ends in `--help`.

    Options are dropped, because one of them could take `--help` as its value and run the command.
    """
    name = takewhile(lambda word: not word.startswith("-"), topic[:3])
    return [*name, "--help"]
