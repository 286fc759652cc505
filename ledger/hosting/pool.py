"""Opens a server's campaigns on demand, works with them on threads, and closes the idle ones."""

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
# There can be many threads, since most of them only wait for the database or for a locked file.
THREADS = 32


def open_for_visitors(location: str) -> Campaign:
    """Open a campaign, and raise every failure as a `Fault`, whose text players never see."""
    try:
        return Campaign.open(location)
    except Fault:
        raise
    except Refusal as refusal:
        # The cause names a path on the host.
        raise Unavailable(refusal.cause, *refusal.advice) from None


class CampaignPool:
    """The campaigns that one server holds.

    With `whole`, that is every campaign in the folder or the database at `location`. Otherwise it
    is the one campaign at `location`.
    """

    def __init__(self, location: str, *, whole: bool) -> None:
        store_location = locate(location)
        if not (is_url(location) or Path(location).exists()):
            raise Refusal(
                f"there is nothing at {store_location}.", "Name a folder, or a database's URL."
            )
        self.whole = whole
        self._only_name = store_location.name
        self._site = store_location.site()
        self._threads = ThreadPoolExecutor(THREADS)
        self._open_workers: set[CampaignWorker] = set()

    def names(self) -> list[str]:
        return self._site.names() if self.whole else [self._only_name]

    def location(self, name: str) -> str:
        """Return the path or the URL of a campaign. A URL may hold a password."""
        return self._site.location(name)

    def open(self, name: str) -> Campaign:
        """Open a campaign. `name` must come from `names()`, and never from a visitor."""
        return open_for_visitors(self.location(name))

    def fingerprints(self, names: Sequence[str], kept: str) -> dict[str, object]:
        """Map each campaign's name to its fingerprint. See `Site.fingerprints`."""
        return dict(zip(names, self._site.fingerprints(names, kept), strict=True))

    def close_idle(self) -> None:
        """Close the campaigns that have not been used for a while."""
        for worker in list(self._open_workers):
            if time.monotonic() - worker.last_used > IDLE_SECONDS:
                worker.release()

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        for worker in list(self._open_workers):
            worker.release()
        self._site.close()


class ChosenFiles(CampaignPool):
    """The campaign files that a GM has chosen to play, from any folder. Their paths name them."""

    def __init__(self, folder: Path) -> None:
        super().__init__(str(folder), whole=True)
        self.paths: list[Path] = []

    def names(self) -> list[str]:
        return [str(path) for path in self.paths]


class CampaignWorker:
    """Runs functions on its own connection to a campaign, one at a time and off the event loop."""

    def __init__(self, pool: CampaignPool, name: str) -> None:
        self._pool = pool
        self._name = name
        self._campaign: Campaign | None = None
        # Callers wait for their turn on this lock, so that waiting does not take up a thread.
        self._queue = asyncio.Lock()
        # The thread holds this lock, since its work goes on even if the caller is cancelled.
        self._busy = threading.Lock()
        self._callers = 0
        self._is_stale = False
        self.last_used = time.monotonic()

    @property
    def location(self) -> str:
        """Return where another process can open the campaign. A URL may hold a password."""
        return self._pool.location(self._name)

    @property
    def is_busy(self) -> bool:
        """Return whether new work would have to wait."""
        return self._callers > 0 or self._busy.locked()

    async def run(self, work: Callable[[Campaign], R]) -> R:
        """Call `work` with the campaign on one of the pool's threads, and return its result."""
        self._callers += 1
        try:
            async with self._queue:
                loop = asyncio.get_running_loop()
                return await loop.run_in_executor(self._pool._threads, self._run_on_thread, work)
        finally:
            self._callers -= 1

    def release(self) -> None:
        """Close the campaign unless it is in use. The next call to `run` opens it again."""
        if self._busy.acquire(blocking=False):
            try:
                self._close()
            finally:
                self._busy.release()

    def start_afresh(self) -> None:
        """Make the next call to `run` open the campaign again, with nothing remembered."""
        self._is_stale = True

    def _run_on_thread(self, work: Callable[[Campaign], R]) -> R:
        with self._busy:
            self.last_used = time.monotonic()
            if self._is_stale:
                self._is_stale = False
                self._close()
            if self._campaign is None:
                self._campaign = self._pool.open(self._name)
                self._pool._open_workers.add(self)
            try:
                return work(self._campaign)
            except Unavailable:
                # Open it again next time, since a different campaign may be there by then.
                self._close()
                raise
            finally:
                if self._campaign:
                    self._campaign.release_file()

    def _close(self) -> None:
        if self._campaign:
            self._campaign.close()
        self._campaign = None
        self._pool._open_workers.discard(self)
