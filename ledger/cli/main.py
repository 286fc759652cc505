"""Runs one command line, and turns what went wrong into a cause, a hint and an exit code."""

import os
import re
import sys
from collections.abc import Sequence

import click

from ledger.cli.app import App
from ledger.cli.root import root
from ledger.cli.screen import Screen, survive_any_encoding
from ledger.core.refusals import Refusal
from ledger.core.words import listed

REFUSED, BAD_USAGE, INTERRUPTED = 1, 2, 130
COMPLETION = "_LEDGER_COMPLETE"
# Wherever a URL was typed by mistake, its password is not said back.
PASSWORD = re.compile(r"(?<=:/)(/?[^\s:/@]*:)\S*@|(password=)[^\s&'\"]+")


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


def as_refusal(error: click.UsageError) -> Refusal:
    ctx = error.ctx
    path = ctx.command_path if ctx else "ledger"
    example = getattr(ctx and ctx.command, "example", "").partition("\n")[0]
    hint = f"For example: ledger {example}. See {path} --help" if example else f"{path} --help"
    return Refusal(error.format_message(), hint)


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


def complain(refusal: Refusal, code: int) -> int:
    sys.stdout.flush()
    screen = Screen(sys.stderr)
    for label, text, style in (
        ("Error: ", refusal.cause, "bold red"),
        ("Hint: ", refusal.hint, "cyan"),
    ):
        if text:
            hidden = PASSWORD.sub(
                lambda found: f"{found[1]}***@" if found[1] else f"{found[2]}***", text
            )
            screen.say(hidden, lead=(label, style))
    return code


def _campaign_first(words: Sequence[str]) -> list[str]:
    """`-c FILE` may stand anywhere, but is needed first: it decides which commands there are."""
    words = list(words)
    for at, each in enumerate(words):
        if each == "--":
            break
        joined = each.startswith("--campaign=")
        if (joined or each in ("-c", "--campaign")) and words[at - 1 : at] not in (
            ["--note"],
            ["-n"],
        ):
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
