"""Plays a file of commands as one piece of work."""

import io
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ledger.campaign import Campaign, Progress
from ledger.cli.context import Context, Pending
from ledger.cli.main import invoke
from ledger.cli.registry import SCRIPT
from ledger.cli.screen import Screen
from ledger.core.atomic_files import Drafts
from ledger.core.files import decoded, read_all, read_bytes
from ledger.core.refusals import Refusal
from ledger.kit.split import split

LINE = re.compile(r"\S.*")
# Text that is copied from a web page or a word processor has these in place of spaces.
NO_BREAK_SPACE = re.compile("[\u00a0\u2007\u202f]")


class AtLine(Refusal):
    """A refusal that already says where it is."""

    line = 0


class Script:
    def __init__(self, name: str, text: str, *, silent: bool = False) -> None:
        self.name, self.silent = name, silent
        self._text, self._skipped = text, 0

    def lines(self) -> Iterator[tuple[int, str, int]]:
        """Each line that is not blank, with its number and how far into the text it is."""
        text, number, at = self._text, 1, 0
        for found in LINE.finditer(text):
            number, at = number + text.count("\n", at, found.start()), found.start()
            if number > self._skipped:
                yield number, found[0], at

    def __len__(self) -> int:
        return len(self._text)

    @classmethod
    def read(cls, path: Path, encoding: str | None, *, silent: bool) -> "Script":
        data = read_all(sys.stdin.buffer, "the input") if str(path) == "-" else read_bytes(path)
        text = NO_BREAK_SPACE.sub(" ", decoded(data, str(path), encoding))
        return cls(str(path), text, silent=silent)

    def first(self) -> tuple[int, list[str]]:
        """The first command, with its line's number."""
        for number, line, _ in self.lines():
            with self.blamed(number):
                if words := split(line):
                    return number, words
        raise Refusal(f"{self.name} has no commands in it.", "Write one a line, as at the prompt.")

    def skip(self, number: int) -> None:
        self._skipped = number

    @contextmanager
    def blamed(self, number: int) -> Iterator[None]:
        try:
            yield
        except Refusal as error:
            raise self.at(number, error) from None

    def at(self, number: int, refusal: Refusal) -> Refusal:
        if isinstance(refusal, AtLine):
            return refusal
        placed = AtLine(
            f"{self.name}:{number}: {refusal.cause} Nothing in the file was kept.", *refusal.advice
        )
        placed.line = number
        return placed


@contextmanager
def holding_back(app: Context, script: Script, *, verbose: bool, dry_run: bool) -> Iterator[None]:
    """Output and files wait until the block has ended, and so until its entries are safe."""
    screen, within = app.screen, app.within
    with Drafts() as files:
        app.pending = pending = Pending(files, [])
        app.quiet, app.within = not verbose, SCRIPT
        try:
            yield
        finally:
            held, app.screen, app.pending, app.quiet = app.screen, screen, None, False
            app.within = within
        if not dry_run:
            app.did(f"The entries of {script.name} are recorded")
            for draft, url in pending.uploads:
                with Campaign.open(files.current(draft)) as copy:
                    copy.backup(url)
                files.forget(draft)
            files.publish()
    if isinstance(held.stream, io.StringIO) and held is not screen and not script.silent:
        screen.write(held.stream.getvalue())


def play(app: Context, script: Script, *, dry_run: bool = False) -> range:
    """Within `holding_back`. Returns the numbers of the entries made."""
    campaign, rolled = app.campaign(), False

    def attempt() -> range:
        nonlocal rolled
        assert app.pending is not None
        app.pending.files.discard()
        app.pending.uploads.clear()
        app.screen = Screen(io.StringIO())
        start = campaign.entry()
        try:
            _run(app, script, progress)
        finally:
            now, then = campaign.entry().position, start.position
            rolled = (now.seal, now.draw) != (then.seal, then.draw)
        return range(start.n + 1, campaign.entry().n + 1)

    with app.progress("Playing", always=True) as progress:
        try:
            return campaign.atomically(attempt, dry_run=dry_run)
        except AtLine as refusal:
            if dry_run or not rolled:
                raise
            line = refusal.line
        # Its words could tell how sealed dice are going to fall, so they come from made-up ones.
        try:
            campaign.atomically(attempt, dry_run=True)
        except AtLine as rehearsed:
            if rehearsed.line == line:
                raise
    cause = "this line is not possible with the dice that the ledger rolled before it."
    raise script.at(line, Refusal(cause, "Play the lines before it first, or give their --dice."))


def _run(app: Context, script: Script, progress: Progress | None) -> None:
    for number, line, at in script.lines():
        with script.blamed(number):
            if words := split(line):
                invoke(app, words)
        if progress:
            progress(at, len(script))
