"""What both back ends provide."""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Protocol, TypeVar

from eventsourcing.persistence import StoredEvent

from ledger.core.refusals import Locked, Unavailable
from ledger.core.streams import NewRow, Streams
from ledger.core.text import visible
from ledger.store.home import Home

# Topics are never resolved to code. The stream's name says what a row is.
TOPIC = "row"
LOCK_SECONDS = 30
# The database waits only this long at a time, since Ctrl-C cannot reach it meanwhile.
TRY_SECONDS = 0.1
QUIET_SECONDS = 0.7

R = TypeVar("R")


class Gone(Unavailable):
    """The campaign is not at its location: it never was, or it was removed or replaced."""


class Store(Streams, Protocol):
    """`str()` of it is safe to print."""

    # It is None where nobody copies by hand, as in a database.
    home: Home | None

    def refresh(self) -> None:
        """Make the next read see what is there now, even if the file has been replaced."""

    def append(self, rows: Sequence[NewRow]) -> None:
        """Add all of the rows or none. Raises `Conflict` if one of them is there already."""

    def close(self) -> None: ...


class Site(Protocol):
    """A folder or a database, held open by a server. Any thread may use it."""

    def names(self) -> list[str]: ...

    def location(self, name: str) -> str:
        """Where to open one of its campaigns. It may hold a password."""

    def marks(self, names: Sequence[str], kept: str) -> list[object]:
        """For each campaign, a value that differs once it has a new entry, or keeps `kept` anew.

        It opens none of them, so it is cheap enough to ask many times a second.
        """

    def close(self) -> None: ...


class StoreLocation(Protocol):
    """Where a campaign is, or will be. `str()` of it is safe to print."""

    name: str  # as its site lists it

    def site(self) -> Site: ...

    def exists(self) -> bool: ...

    def require_free(self) -> None:
        """Refuse unless a new campaign could be made here."""

    def open(self) -> Store: ...

    def create(self) -> AbstractContextManager[Store]:
        """An empty store, which appears here whole when the block ends, or not at all."""

    def campaigns(self) -> list[str]:
        """The names of the campaigns that are kept beside this one."""


def stored(rows: Iterable[NewRow], prefix: str = "") -> list[StoredEvent]:
    return [StoredEvent(prefix + stream, version, TOPIC, data) for stream, version, data in rows]


def warn(text: str) -> None:
    """Tell whoever runs the program. Unless it has set up logging, this goes to stderr."""
    import logging  # slow to import, and seldom needed

    logging.getLogger("ledger").warning("%s", visible(text))


def patiently(work: Callable[[], R], is_locked: Callable[[Exception], bool], label: str) -> R:
    """Do work again for as long as another program's lock stops it, and say so meanwhile."""
    started, said = time.monotonic(), False
    while True:
        try:
            return work()
        except Exception as error:
            if not is_locked(error):
                raise
        waited = time.monotonic() - started
        if waited >= LOCK_SECONDS:
            raise Locked(
                f"{label} has been locked by another program for {LOCK_SECONDS} seconds.",
                "Nothing was written. Close that program, and try again.",
            )
        if waited >= QUIET_SECONDS and not said:
            said = True
            warn(
                f"{label} is locked by another program. "
                f"Waiting up to {LOCK_SECONDS} seconds; Ctrl-C stops."
            )
        # SQLite does not wait at all where waiting could deadlock.
        time.sleep(0.005)
