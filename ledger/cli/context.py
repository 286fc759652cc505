"""Holds what a command needs while it runs: the campaign, the screen and the user's name."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from ledger import games
from ledger.campaign import Campaign
from ledger.cli import sync_conflicts
from ledger.cli.screen import Screen
from ledger.core.refusals import BadUsage, Locked, Refusal
from ledger.core.text import listed, quoted
from ledger.kit.game import Game

if TYPE_CHECKING:
    from ledger.campaign import Progress
    from ledger.core.atomic_files import Drafts

CAMPAIGN_VARIABLE = "LEDGER_CAMPAIGN"
BAR_AFTER_SECONDS = 0.15
MOST_CAMPAIGNS_NAMED = 10


class DeferredFiles(Struct, frozen=True):
    """The files that a running script has written. They appear only if the script succeeds."""

    files: "Drafts"
    uploads: list[tuple[Path, str]]  # (a backup's temporary file, its destination database's URL)


class Context:
    """The state of one run of `ledger`. All the lines of a script or a shell share it."""

    def __init__(self) -> None:
        self.screen = Screen(sys.stdout)
        # The campaign's file or URL, if `-c` or the environment gives one.
        self.chosen = _with_home(os.environ.get(CAMPAIGN_VARIABLE, "")) or None
        # The name to record as the author of new entries.
        self.by = os.environ.get("LEDGER_USER") or ""
        # The campaign is opened when it is first needed.
        self.opened: Campaign | None = None
        # What the current command has committed, as in "#41 is recorded". See `note_committed`.
        self.committed = ""
        # `terminal_commands.SCRIPT` or `SHELL`, if the command is a line of one.
        self.running_in = ""
        # `deferred` and `quiet` are set only while a script runs. `quiet` stops new entries
        # printing.
        self.deferred: DeferredFiles | None = None
        self.quiet = False

    def location(self) -> str:
        """Return the campaign's file or URL: the chosen one, or else this folder's campaign."""
        if self.chosen:
            return self.chosen
        from ledger.cli import default_campaign

        files = default_campaign.candidates()
        if len(files) == 1:
            return files[0]
        if files:
            raise Refusal(
                f"this folder has several campaigns: {listed(files[:MOST_CAMPAIGNS_NAMED])}.",
                f"Choose one with -c {quoted(files[0])}, or set {CAMPAIGN_VARIABLE}.",
            )
        raise Refusal(
            "there is no campaign in this folder.",
            "Start one with ledger new NAME, try ledger demo, or point at one with -c FILE.",
        )

    def location_for(self, name: str) -> str:
        """Return where a new campaign goes: the chosen location, or else a file named after it."""
        if self.chosen:
            return self.chosen
        from ledger.core.file_names import campaign_file_name

        return campaign_file_name(name)

    def campaign(self, players: bool = False) -> Campaign:
        """Return the campaign, opening it if need be. With `players`, return the players' view."""
        if self.opened is None:
            location = self.location()
            self.opened = Campaign.open(location)
            sync_conflicts.warn_of_conflicted_copies(location)
        return self.opened.for_players() if players else self.opened

    def campaign_if_any(self) -> Campaign | None:
        """Return the campaign, or None if none can be opened. A locked one is still an error."""
        try:
            return self.campaign()
        except Locked:
            raise
        except Refusal:
            return None

    def game(self) -> Game[Any]:
        """Return the campaign's game. With no campaign, return the default, so that help works."""
        campaign = self.opened or self.campaign_if_any()
        return campaign.game if campaign else games.load(games.DEFAULT)

    # The next two methods make this a `Lookup` for the line parser.

    def session_start(self, session: int) -> int:
        return self.campaign().session_start(session)

    def secret_countdown(self, name: str) -> int:
        return self.campaign().secret_countdown(name)

    def choose(self, location: str) -> None:
        """Select the campaign to use. Once a campaign is open, no other can be selected."""
        location = _with_home(location)
        if self.opened and location != self.chosen:
            raise BadUsage(f"{self.running_in} cannot switch to another campaign.", "Leave out -c.")
        self.chosen = location

    def release_file(self) -> None:
        """Let go of the campaign's file, before waiting for someone to type."""
        if self.opened:
            self.opened.release_file()

    def close(self) -> None:
        if self.opened:
            self.opened.close()
        self.opened = None

    def note_committed(self, description: str, dry_run: bool = False) -> None:
        """Record that the work is committed, so that a later error is not reported as a failure.

        Nothing is committed in a dry run, or by a script's line until the whole script has run.
        """
        if not (dry_run or self.deferred):
            self.committed = description

    def path_to_read(self, path: Path) -> Path:
        """Return `path`, or the temporary file that stands in for it if this script wrote it."""
        return self.deferred.files.current(path) if self.deferred else path

    def is_attended(self) -> bool:
        """Return whether someone is at the terminal to answer a question."""
        return self.screen.is_terminal and sys.stdin.isatty()

    @contextmanager
    def progress(self, label: str, *, always: bool = False) -> Iterator["Progress | None"]:
        """Yield a callback that draws a progress bar, once the work is slow enough to need one.

        Yield None if stderr is not a terminal. A script has one bar for all its lines, so inside
        a script this also yields None, unless `always` is set.
        """
        if not sys.stderr.isatty() or (self.deferred and not always):
            yield None
            return
        import click

        with ExitStack() as stack:
            started = time.monotonic()
            bar: Any = None

            def advance(done: int, total: int) -> None:
                nonlocal bar
                if bar is None and time.monotonic() - started > BAR_AFTER_SECONDS:
                    bar = click.progressbar(length=max(1, total), label=label, file=sys.stderr)
                    stack.enter_context(bar)
                if bar is not None:
                    bar.update(done - bar.pos)

            yield advance
            if bar is not None:
                bar.update(bar.length - bar.pos)


def _with_home(location: str) -> str:
    if not location.startswith("~"):
        return location  # A plain command loads no module for this.
    from ledger.cli.typed_paths import with_home

    return with_home(location)
