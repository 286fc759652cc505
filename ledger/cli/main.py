"""Runs one command line."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile

from ledger import command_index
from ledger.cli.context import Context
from ledger.cli.errors import BAD_USAGE, INTERRUPTED, REFUSED, print_refusal
from ledger.cli.run_command import run_declared
from ledger.cli.screen import OutputError, prepare_streams
from ledger.cli.signals import install_signal_handlers
from ledger.cli.terminal_commands import TOOLS
from ledger.core.refusals import BadUsage, Refusal

COMPLETION = "_LEDGER_COMPLETE"


def invoke(app: Context, words: Sequence[str]) -> None:
    """Run a command, and leave its refusal to the caller."""
    words = _without_campaign(app, words)
    if words and words[0].lower() == "help":
        # Only the command's name: an option could take --help as its value, and run.
        words = [*takewhile(lambda word: not word.startswith("-"), words[1:4]), "--help"]
    name = words[0].lower() if words else ""
    if name and name not in TOOLS and command_index.family(app.game(), name):
        return run_declared(app, words)
    from ledger.cli.dispatch import dispatch

    return dispatch(app, words)


def run(app: Context, words: Sequence[str]) -> int:
    app.done, code = "", REFUSED
    try:
        invoke(app, words)
        app.screen.write(flush=True)
        return 0
    except Refusal as error:
        refusal, code = error, BAD_USAGE if isinstance(error, BadUsage) else REFUSED
    except KeyboardInterrupt:
        hint = "It was written whole or not at all. ledger log --last 1 shows which."
        refusal, code = Refusal("interrupted.", hint), INTERRUPTED
    except OutputError as error:
        if error.unwanted:
            return 0
        refusal = Refusal(f"the answer could not be printed: {error}.", "Send it elsewhere.")
    except BrokenPipeError:
        return 0
    except OSError as error:
        cause = f"{error.filename or 'a file'} could not be used: {error.strerror}."
        refusal = Refusal(cause, "Check the path, and the space on the disk.")
    except MemoryError:
        refusal = Refusal("there is not enough memory for that.", "Do it in smaller parts.")
    if app.done:
        # An exit code that says "failed" would have someone roll again.
        return print_refusal(
            Refusal(f"{app.done}, so do not repeat it. After that, {refusal.cause}"), 0
        )
    return print_refusal(refusal, code)


def _without_campaign(app: Context, words: Sequence[str]) -> list[str]:
    """`-c FILE` may stand anywhere, but is needed first: it decides which commands there are."""
    if "-c" not in " ".join(words):  # "--campaign" contains this too. Most lines have neither.
        return list(words)
    kept: list[str] = []
    left, chosen = iter(words), []
    for word in left:
        flag, joined, value = word.partition("=")
        if word == "--":
            kept += [word, *left]
        elif kept[-1:] in (["--note"], ["-n"], ["--id"]) or flag not in ("-c", "--campaign"):
            kept.append(word)
        else:
            chosen.append(value if joined else next(left, ""))
    if chosen[1:] or not all(chosen):
        raise BadUsage("-c takes one campaign, and is given only once.", "ledger -c FILE COMMAND")
    for location in chosen:
        app.choose(location)
    return kept


def main() -> None:
    prepare_streams()
    install_signal_handlers()
    app = Context()
    if COMPLETION in os.environ:
        from ledger.cli.dispatch import root

        root.main(prog_name="ledger", complete_var=COMPLETION, obj=app)
    try:
        code = run(app, sys.argv[1:])
    finally:
        app.close()
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    # All is written and closed. Taking the interpreter apart would add a thirtieth to a command.
    os._exit(code)
