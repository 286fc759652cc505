"""Runs one command line."""

import os
import sys
from collections.abc import Sequence

import click

from ledger.cli.app import App
from ledger.cli.errors import BAD_USAGE, INTERRUPTED, REFUSED, as_refusal, complain
from ledger.cli.root import root
from ledger.cli.screen import survive_any_encoding
from ledger.core.refusals import Refusal
from ledger.core.words import listed

COMPLETION = "_LEDGER_COMPLETE"


def invoke(app: App, words: Sequence[str]) -> None:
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


def run(app: App, words: Sequence[str]) -> int:
    try:
        invoke(app, words)
    except click.UsageError as error:
        return complain(as_refusal(error), BAD_USAGE)
    except Refusal as refusal:
        return complain(refusal, REFUSED)
    except (KeyboardInterrupt, click.Abort):
        return complain(
            Refusal("interrupted.", "Work that had not finished was not written."), INTERRUPTED
        )
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = f"{error.filename or 'a file'} could not be used: {error.strerror}."
        return complain(Refusal(cause, "Check the path, and the space on the disk."), REFUSED)
    return 0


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
            return words[at:end] + words[:at] + words[end:] if end <= len(words) else [each]
    return words


def main() -> None:
    survive_any_encoding()
    app = App()
    if COMPLETION in os.environ:
        root.main(prog_name="ledger", complete_var=COMPLETION, obj=app)
    try:
        code = run(app, sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        code = 0
    finally:
        app.close()
    sys.exit(code)
