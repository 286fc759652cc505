"""What both back ends provide."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Protocol

from eventsourcing.persistence import StoredEvent

from ledger.core.streams import NewRow, Streams

# Topics are never resolved to code. The stream's name says what a row is.
TOPIC = "row"


class Store(Streams, Protocol):
    def append(self, rows: Sequence[NewRow]) -> None:
        """Add all of the rows or none. Raises `Conflict` if one of them is there already."""

    def close(self) -> None: ...


class Place(Protocol):
    """Where a campaign is, or will be. `str()` of it is safe to print."""

    def exists(self) -> bool: ...

    def open(self) -> Store: ...

    def create(self) -> AbstractContextManager[Store]:
        """An empty store, which appears here whole when the block ends, or not at all."""

    def campaigns(self) -> list[str]:
        """The names of the campaigns that are kept beside this one."""


def stored(rows: Iterable[NewRow], prefix: str = "") -> list[StoredEvent]:
    return [StoredEvent(prefix + stream, version, TOPIC, data) for stream, version, data in rows]
