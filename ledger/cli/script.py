"""Plays a file of commands as one piece of work."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from ledger.cli.app import App
from ledger.cli.errors import as_refusal
from ledger.cli.main import invoke
from ledger.cli.root import HELP, SCRIPT, find_verb
from ledger.cli.screen import Screen
from ledger.cli.words import split
from ledger.core.files import decoded, read_all, read_bytes
from ledger.core.refusals import Refusal
from ledger.engine.reports import Progress

REPORT_EVERY = 256


class AtLine(Refusal):
    """A refusal that already says where it is."""


class Script:
    def __init__(self, name: str, text: str, *, silent: bool = False) -> None:
        self.name, self.silent = name, silent
        self.lines = text.split("\n")

    @classmethod
    def read(cls, path: Path, encoding: str | None, *, silent: bool) -> "Script":
        data = read_all(sys.stdin.buffer, "the input") if str(path) == "-" else read_bytes(path)
        return cls(str(path), decoded(data, str(path), encoding), silent=silent)

    def first(self) -> tuple[int, list[str]]:
        """The first command, with its line's number."""
        for number, line in enumerate(self.lines, 1):
            with self.blamed(number):
                if words := split(line):
                    return number, words
        raise Refusal(f"{self.name} has no commands in it.", "Write one a line, as at the prompt.")

    def skip(self, number: int) -> None:
        self.lines[number - 1] = ""

    @contextmanager
    def blamed(self, number: int) -> Iterator[None]:
        try:
            yield
        except (Refusal, click.UsageError) as error:
            raise self.at(number, error) from None

    def at(self, number: int, error: Refusal | click.UsageError) -> Refusal:
        refusal = as_refusal(error) if isinstance(error, click.UsageError) else error
        if isinstance(refusal, AtLine):
            return refusal
        return AtLine(
            f"{self.name}:{number}: {refusal.cause} Nothing in the file was kept.", refusal.hint
        )


def play(
    app: App, script: Script, *, verbose: bool, keep_files: bool, dry_run: bool = False
) -> range:
    """Returns the numbers of the entries made. Output waits until they are safely written."""
    campaign, screen, within = app.campaign(), app.screen, app.within
    files: list[Path] = []

    def remove_files() -> None:
        while files:
            files.pop().unlink(missing_ok=True)

    def attempt() -> range:
        remove_files()
        app.screen = Screen(io.StringIO())
        first = campaign.entry().n + 1
        _run(app, script, progress)
        return range(first, campaign.entry().n + 1)

    with app.progress("Playing") as progress:
        app.script_files, app.quiet, app.within = files, not verbose, SCRIPT
        try:
            made = campaign.atomically(attempt, dry_run=dry_run)
            if keep_files:
                files.clear()
        finally:
            remove_files()
            app.within = within
            held, app.screen, app.script_files, app.quiet = app.screen.stream, screen, None, False
    if isinstance(held, io.StringIO) and not script.silent:
        screen.stream.write(held.getvalue())
    return made


def _run(app: App, script: Script, progress: Progress | None) -> None:
    game = app.campaign().game.name
    for number, line in enumerate(script.lines, 1):
        try:
            if not (words := split(line)):
                continue
            if app.quiet and HELP.isdisjoint(words) and (found := find_verb(game, words)):
                order, dry_run = found[0].parse(found[1])
                app.write(order, dry_run=dry_run)
            else:
                invoke(app, words)
        except (Refusal, click.UsageError) as error:
            raise script.at(number, error) from None
        if progress and not number % REPORT_EVERY:
            progress(number, len(script.lines))
