"""Plays a file of commands in one transaction, so that all of its lines are kept or none."""

import io
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ledger.campaign import Campaign, Progress
from ledger.cli.context import Context, DeferredFiles
from ledger.cli.main import invoke
from ledger.cli.screen import Screen
from ledger.cli.terminal_commands import SCRIPT
from ledger.core.atomic_files import Drafts
from ledger.core.files import decoded, read_all, read_bytes
from ledger.core.refusals import Refusal
from ledger.kit.split import split

# A line from its first character that is not a space. A blank line does not match.
LINE = re.compile(r"\S.*")
# Text that is copied from a web page or a word processor has these in place of spaces.
NO_BREAK_SPACE = re.compile("[\u00a0\u2007\u202f]")


class RefusedLine(Refusal):
    """A refusal whose cause starts with the script's name and the number of the line."""

    line = 0


class Script:
    """The text of a script. A `silent` one prints no answers, even to lines that only read."""

    shows_progress = True

    def __init__(self, name: str, text: str, *, silent: bool = False) -> None:
        self.name = name
        self.silent = silent
        self.text = text
        self._last_skipped = 0

    @classmethod
    def read(cls, path: Path, encoding: str | None, *, silent: bool) -> "Script":
        """Read a script from a file, or from the standard input if the path is "-"."""
        data = read_all(sys.stdin.buffer, "the input") if str(path) == "-" else read_bytes(path)
        text = NO_BREAK_SPACE.sub(" ", decoded(data, str(path), encoding))
        return cls(str(path), text, silent=silent)

    def lines(self) -> Iterator[tuple[int, str, int]]:
        """Yield (line number, line, offset in the text) for each line that is not blank."""
        number = 1
        previous_offset = 0
        for line in LINE.finditer(self.text):
            offset = line.start()
            number += self.text.count("\n", previous_offset, offset)
            previous_offset = offset
            if number > self._last_skipped:
                yield number, line[0], offset

    def first(self) -> tuple[int, list[str]]:
        """Return the line number and the words of the first command."""
        for number, line, _ in self.lines():
            with self.reporting_line(number):
                if words := split(line):
                    return number, words
        raise Refusal(f"{self.name} has no commands in it.", "Write one command on each line.")

    def skip(self, number: int) -> None:
        """Leave out this line, and those before it, from now on."""
        self._last_skipped = number

    def run_line(self, app: Context, number: int, line: str) -> None:
        if words := split(line):
            invoke(app, words)

    @contextmanager
    def reporting_line(self, number: int) -> Iterator[None]:
        """Add this line's number to any refusal that is raised in the `with` block."""
        try:
            yield
        except Refusal as refusal:
            raise self.at_line(number, refusal) from None

    def at_line(self, number: int, refusal: Refusal) -> Refusal:
        """Return a refusal with this line's number added, unless it has a number already."""
        if isinstance(refusal, RefusedLine):
            return refusal
        refused = RefusedLine(
            f"{self.name}:{number}: {refusal.cause} Nothing in the file was kept.", *refusal.advice
        )
        refused.line = number
        return refused


@contextmanager
def deferred_output(
    app: Context, script: Script, *, verbose: bool, dry_run: bool
) -> Iterator[None]:
    """Hold back a script's output and files until the block ends with its entries committed."""
    screen = app.screen
    within = app.running_in
    with Drafts() as files:
        pending = app.deferred = DeferredFiles(files, [])
        app.quiet = not verbose
        app.running_in = SCRIPT
        try:
            yield
        finally:
            script_screen = app.screen  # `play` replaces the screen with one that only collects.
            app.screen = screen
            app.deferred = None
            app.quiet = False
            app.running_in = within
        if not dry_run:
            app.note_committed(f"The entries of {script.name} are recorded")
            for draft, url in pending.uploads:
                with Campaign.open(files.current(draft)) as copy:
                    copy.backup(url)
                files.forget(draft)
            files.publish()
    output = script_screen.stream
    if isinstance(output, io.StringIO) and script_screen is not screen and not script.silent:
        screen.write(output.getvalue())


def play(app: Context, script: Script, *, dry_run: bool = False) -> range:
    """Play a script, and return the numbers of its entries. Call this inside `deferred_output`."""
    campaign = app.campaign()
    used_sealed_dice = False

    def attempt() -> range:
        nonlocal used_sealed_dice
        # The transaction may be retried, so drop whatever an earlier attempt left.
        assert app.deferred is not None
        app.deferred.files.discard()
        app.deferred.uploads.clear()
        app.screen = Screen(io.StringIO())
        start = campaign.entry()
        try:
            _run_lines(app, script, progress)
        finally:
            before, after = start.position, campaign.entry().position
            used_sealed_dice = (after.seal, after.draw) != (before.seal, before.draw)
        return range(start.n + 1, campaign.entry().n + 1)

    with app.progress("Playing", always=script.shows_progress) as progress:
        try:
            return campaign.atomically(attempt, dry_run=dry_run)
        except RefusedLine as refusal:
            if dry_run or not used_sealed_dice:
                raise
            refused_line = refusal.line
        # The rollback means that the same sealed dice will be rolled again, and the refusal could
        # leak their faces. So show instead the refusal from a dry run, which rolls made-up dice.
        try:
            campaign.atomically(attempt, dry_run=True)
        except RefusedLine as dry_run_refusal:
            if dry_run_refusal.line == refused_line:
                raise
    cause = "this line is not possible with the dice that the ledger rolled before it."
    hint = "Play the lines before it first, or give their --dice."
    raise script.at_line(refused_line, Refusal(cause, hint))


def _run_lines(app: Context, script: Script, progress: Progress | None) -> None:
    for number, line, offset in script.lines():
        # `reporting_line` is inlined here, since a context manager per line is measurably slow.
        try:
            script.run_line(app, number, line)
        except Refusal as refusal:
            raise script.at_line(number, refusal) from None
        if progress:
            progress(offset, len(script.text))
