"""Runs one command line."""

import os
import signal
import sys
from collections.abc import Sequence

import click

from ledger.cli.context import Context
from ledger.cli.dispatch import root
from ledger.cli.errors import BAD_USAGE, INTERRUPTED, REFUSED, as_refusal, complain
from ledger.cli.screen import Unprinted, survive_any_streams
from ledger.core.refusals import Refusal
from ledger.core.text import listed

COMPLETION = "_LEDGER_COMPLETE"


def invoke(app: Context, words: Sequence[str]) -> None:
    """Run a command, and leave its refusal or usage error to the caller."""
    try:
        with root.make_context("ledger", _campaign_first(words), obj=app) as ctx:
            root.invoke(ctx)
    except click.exceptions.Exit:
        return
    except click.exceptions.NoArgsIsHelpError as error:
        ctx = error.ctx
        if ctx.parent and isinstance(ctx.command, click.Group):
            choices = listed(ctx.command.list_commands(ctx), "or")
            raise click.UsageError(f"{ctx.info_name} takes {choices}.", ctx) from None
        click.echo(error.format_message())


def run(app: Context, words: Sequence[str]) -> int:
    app.done, code = "", REFUSED
    try:
        invoke(app, words)
        app.screen.write(flush=True)
        return 0
    except click.UsageError as error:
        refusal, code = as_refusal(error), BAD_USAGE
    except Refusal as error:
        refusal = error
    except (KeyboardInterrupt, click.Abort):
        hint = "It was written whole or not at all. ledger log --last 1 shows which."
        refusal, code = Refusal("interrupted.", hint), INTERRUPTED
    except Unprinted as error:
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
        return complain(Refusal(f"{app.done}, so do not repeat it. After that, {refusal.cause}"), 0)
    return complain(refusal, code)


def _campaign_first(words: Sequence[str]) -> list[str]:
    """`-c FILE` may stand anywhere, but is needed first: it decides which commands there are."""
    words = list(words)
    for at, each in enumerate(words):
        if each == "--":
            break
        joined = each.startswith("--campaign=")
        is_a_value = at > 0 and words[at - 1] in ("--note", "-n", "--id")
        if (joined or each in ("-c", "--campaign")) and not is_a_value:
            end = at + (1 if joined else 2)
            if _campaign_first(["", *words[end:]])[0]:
                raise click.UsageError("-c is given twice, and it counts only once.")
            return words[at:end] + words[:at] + words[end:] if end <= len(words) else [each]
    return words


def main() -> None:
    survive_any_streams()
    # So that a `kill` leaves no draft behind.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    app = Context()
    if COMPLETION in os.environ:
        root.main(prog_name="ledger", complete_var=COMPLETION, obj=app)
    try:
        code = run(app, sys.argv[1:])
    finally:
        app.close()
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            # Or Python would try again as it exits, and fail.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(code)
