"""What every command works with: the campaign in use, and the screen."""

import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from ledger import games
from ledger.campaign import Campaign, Progress
from ledger.cli import default_campaign, sync_conflicts
from ledger.cli.screen import Screen
from ledger.core.atomic_files import Drafts
from ledger.core.refusals import BadUsage, Locked, Refusal
from ledger.core.text import listed, quoted
from ledger.kit.game import Game

CAMPAIGN_VARIABLE = "LEDGER_CAMPAIGN"
BAR_AFTER_SECONDS = 0.15


class DeferredFiles(NamedTuple):
    files: Drafts
    uploads: list[tuple[Path, str]]  # a draft, and the database that it is copied to


class Context:
    def __init__(self) -> None:
        self.screen = Screen(sys.stdout)
        self.chosen = os.environ.get(CAMPAIGN_VARIABLE) or None
        self.by = os.environ.get("LEDGER_USER") or ""
        self.opened: Campaign | None = None
        # While a script plays: what it has made, which appears only if its entries are kept.
        self.pending: DeferredFiles | None = None
        # What this command has done for good, so that a later failure is not taken for its own.
        self.done = ""
        self.quiet = False
        self.within = ""  # a script or the shell, each of which bars some commands

    def location(self) -> str:
        """`-c`, else the variable, else this folder's own campaign."""
        if self.chosen:
            return self.chosen
        found = default_campaign.candidates()
        if len(found) == 1:
            return found[0]
        if found:
            raise Refusal(
                f"this folder has several campaigns: {listed(found[:10])}.",
                f"Choose one with -c {quoted(found[0])}, or set {CAMPAIGN_VARIABLE}.",
            )
        raise Refusal(
            "there is no campaign in this folder.",
            "Start one with ledger new NAME, try ledger demo, or point at one with -c FILE.",
        )

    def location_for(self, name: str) -> str:
        """A new campaign goes where `-c` or the variable points, else a file named for it."""
        stem = re.sub(r"[\W_]+", "-", name.lower().removesuffix(".ledger")).strip("-")[:60]
        return self.chosen or f"{stem or 'campaign'}.ledger"

    def campaign(self, players: bool = False) -> Campaign:
        if self.opened is None:
            self.opened = Campaign.open(location := self.location())
            sync_conflicts.warn_of_conflicted_copies(location)
        return self.opened.for_players() if players else self.opened

    def campaign_if_any(self) -> Campaign | None:
        try:
            return self.campaign()
        except Locked:
            raise
        except Refusal:
            return None

    def game(self) -> Game[Any]:
        """Return the game whose commands are offered. Help needs one even with no campaign."""
        campaign = self.opened or self.campaign_if_any()
        return campaign.game if campaign else games.load(games.DEFAULT)

    def session_start(self, session: int) -> int:
        return self.campaign().session_start(session)

    def secret_countdown(self, name: str) -> int:
        return self.campaign().secret_countdown(name)

    def choose(self, location: str) -> None:
        if self.opened and location != self.chosen:
            raise BadUsage(f"{self.within} stays with one campaign.", "Leave out -c.")
        self.chosen = location

    def close(self) -> None:
        if self.opened:
            self.opened.close()
        self.opened = None

    def did(self, what: str, dry_run: bool = False) -> None:
        if not (dry_run or self.pending):
            self.done = what

    def readable(self, path: Path) -> Path:
        """A script's later lines can read the files that its earlier ones made."""
        return self.pending.files.current(path) if self.pending else path

    def is_attended(self) -> bool:
        """Whether someone is there to answer a question."""
        return self.screen.is_terminal and sys.stdin.isatty()

    @contextmanager
    def progress(self, label: str, *, always: bool = False) -> Iterator[Progress | None]:
        """A bar on the terminal, once the work has taken long enough to need one."""
        if not sys.stderr.isatty() or (self.pending and not always):
            yield None
            return
        import click

        with ExitStack() as stack:
            started = time.monotonic()
            bars: list[Any] = []

            def advance(done: int, total: int) -> None:
                if not bars and time.monotonic() - started > BAR_AFTER_SECONDS:
                    bar = click.progressbar(length=max(1, total), label=label, file=sys.stderr)
                    bars.append(stack.enter_context(bar))
                for bar in bars:
                    bar.update(done - bar.pos)

            yield advance
            for bar in bars:
                bar.update((bar.length or 0) - bar.pos)
