"""The campaigns that one server holds. Each is opened when it is wanted, and let go when idle."""

import asyncio
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from ledger.campaign import Campaign, is_url, locate
from ledger.core.refusals import Fault, Refusal, Unavailable

R = TypeVar("R")

IDLE_SECONDS = 120
# Most of them only ever wait, for the database or for a locked file.
THREADS = 32


def open_for_visitors(location: str) -> Campaign:
    try:
        return Campaign.open(location)
    except Fault:
        raise
    except Refusal as refusal:
        # It names a path on the host, and players are never shown a fault's own words.
        raise Unavailable(refusal.cause, *refusal.advice) from None


class CampaignPool:
    """With `whole`, all in a folder or a database. Otherwise, the one campaign at `location`."""

    def __init__(self, location: str, *, whole: bool) -> None:
        place = locate(location)
        if not (is_url(location) or Path(location).exists()):
            raise Refusal(f"there is nothing at {place}.", "Name a folder, or a database's URL.")
        self.whole, self._only = whole, place.name
        self._site = place.site()
        self._threads = ThreadPoolExecutor(THREADS)
        self._open: set[CampaignWorker] = set()

    def names(self) -> list[str]:
        return self._site.names() if self.whole else [self._only]

    def open(self, name: str) -> Campaign:
        """`name` is one of `names()`, and never anything that was typed."""
        return open_for_visitors(self._site.location(name))

    def marks(self, names: Sequence[str], kept: str) -> dict[str, object]:
        """For each, a value that differs once it has a new entry, or keeps `kept` anew."""
        return dict(zip(names, self._site.fingerprints(names, kept), strict=True))

    def tidy(self) -> None:
        """Close the campaigns that nobody has asked about for a while."""
        for clerk in list(self._open):
            if time.monotonic() - clerk.used > IDLE_SECONDS:
                clerk.let_go()

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        for clerk in list(self._open):
            clerk.let_go()
        self._site.close()


class CampaignWorker:
    """Does one thing at a time with a campaign, off the event loop."""

    def __init__(self, club: CampaignPool, name: str) -> None:
        self._club, self._name = club, name
        self._campaign: Campaign | None = None
        # Those who queue hold no thread. The second lock outlasts an asker who is cancelled.
        self._queue, self._busy = asyncio.Lock(), threading.Lock()
        self.used = time.monotonic()

    @property
    def location(self) -> str:
        """Where another process can open the campaign. It may hold a password."""
        return self._club._site.location(self._name)

    async def ask(self, work: Callable[[Campaign], R]) -> R:
        async with self._queue:
            loop = asyncio.get_running_loop()
            return await loop.run_in_executor(self._club._threads, self._do, work)

    def let_go(self) -> None:
        """Close the campaign until it is next wanted, unless it is in use."""
        if self._busy.acquire(blocking=False):
            try:
                self._close()
            finally:
                self._busy.release()

    def _do(self, work: Callable[[Campaign], R]) -> R:
        with self._busy:
            self.used = time.monotonic()
            if self._campaign is None:
                self._campaign = self._club.open(self._name)
                self._club._open.add(self)
            try:
                return work(self._campaign)
            except Unavailable:
                self._close()
                raise

    def _close(self) -> None:
        if self._campaign:
            self._campaign.close()
        self._campaign = None
        self._club._open.discard(self)
