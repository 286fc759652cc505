"""The interfaces that the SQLite and PostgreSQL back ends implement, and the code they share.

A campaign is stored as rows of (stream, version, data). A *stream* is a named series of rows, such
as the entries or the snapshots. A row's *version* is its integer key within the stream, which is
usually an entry number.
"""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Protocol, TypeVar

from eventsourcing.persistence import StoredEvent

from ledger.core.operator_log import warn
from ledger.core.refusals import Locked, Unavailable
from ledger.core.streams import NewRow, Row, Streams
from ledger.store.home import Home

# In eventsourcing, a row's topic names a class to import. Every row here has this dummy topic, so a
# file cannot name code to run. The stream's name says what a row is.
TOPIC = "row"
MAX_VERSION = 2**62
# How long to wait in all for another program's lock, and how long before saying so.
LOCK_SECONDS = 30
QUIET_SECONDS = 0.7
# The database itself waits only this long at a time, since Ctrl-C cannot interrupt its wait.
TRY_SECONDS = 0.1

R = TypeVar("R")


class Gone(Unavailable):
    """The campaign is not at its location: it never was, or it was removed or replaced."""


class Store(Streams, Protocol):
    """One open campaign's rows. Its `str()` holds no password, so it is safe to print."""

    # The file's path on this machine. It is None for a database, which nobody copies by hand.
    home: Home | None

    def refresh(self) -> None:
        """Make the next read see what is stored now, even if the file has been replaced."""

    def latest(self, *streams: str) -> list[Sequence[Row]]:
        """Return each stream's newest row, as a list that is empty if the stream is.

        A later stream is never read at an earlier moment than the one before it.
        """

    def append(self, rows: Sequence[NewRow]) -> None:
        """Insert all of the rows or none. Raise `Conflict` if one of them exists already."""

    def close(self) -> None: ...


class Site(Protocol):
    """A folder or a database of campaigns, which a server holds open. Any thread may use it."""

    def names(self) -> list[str]:
        """Return the names of the campaigns here, sorted."""

    def location(self, name: str) -> str:
        """Return the path or the URL of a campaign here. A URL may hold a password."""

    def fingerprints(self, names: Sequence[str], kept: str) -> list[object]:
        """Return a fingerprint for each campaign: a value to compare to detect changes.

        It changes with each new entry, and with each new version of the value that
        `Transaction.keep` stores under the name in `kept`. This opens no campaign, so it is cheap
        enough to call many times a second.
        """

    def close(self) -> None: ...


class StoreLocation(Protocol):
    """Where a campaign is, or will be. Its `str()` holds no password, so it is safe to print."""

    name: str  # the campaign's name, as `Site.names` gives it

    def site(self) -> Site:
        """Open the folder or the database that this location is in."""

    def exists(self) -> bool: ...

    def require_free(self) -> None:
        """Raise a refusal unless a new campaign could be made here."""

    def open(self) -> Store: ...

    def create(self) -> AbstractContextManager[Store]:
        """Make an empty store, which appears here only if the `with` block succeeds."""

    def campaigns(self) -> list[str]:
        """Return the names of the campaigns in the same folder or database."""


def to_stored_events(rows: Iterable[NewRow], prefix: str = "") -> list[StoredEvent]:
    """Convert rows for eventsourcing's recorders, with `prefix` before each stream's name."""
    return [StoredEvent(prefix + stream, version, TOPIC, data) for stream, version, data in rows]


def retry_while_locked(
    work: Callable[[], R], is_lock_error: Callable[[Exception], bool], label: str
) -> R:
    """Retry `work` until another program releases its lock, or raise `Locked` at the time limit.

    If the wait is long enough to notice, warn once that the campaign named `label` is locked.
    """
    started = time.monotonic()
    has_warned = False
    while True:
        try:
            return work()
        except Exception as error:
            if not is_lock_error(error):
                raise
        waited = time.monotonic() - started
        if waited >= LOCK_SECONDS:
            raise Locked(
                f"{label} has been locked by another program for {LOCK_SECONDS} seconds.",
                "Nothing was written. Close that program, and try again.",
            )
        if waited >= QUIET_SECONDS and not has_warned:
            has_warned = True
            warn(
                f"{label} is locked by another program. "
                f"Waiting up to {LOCK_SECONDS} seconds; Ctrl-C stops."
            )
        # SQLite fails at once where waiting could deadlock, so without a pause this would spin.
        time.sleep(0.005)
