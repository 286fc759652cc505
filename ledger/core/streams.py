"""The streams of rows that a store holds, and a buffer that gathers many writes into one commit.

A *stream* is a named, ordered sequence of rows, such as "entries". A row's *version* is its
position in that order: the number of the entry that it was written with.
"""

from bisect import bisect_right
from collections.abc import Sequence
from operator import itemgetter
from typing import Protocol

Row = tuple[int, bytes]  # (version, data)
NewRow = tuple[str, int, bytes]  # (stream, version, data)

ENTRIES = "entries"
# A second copy of the newest entry's number, so that damage cannot lose the last entries unnoticed.
# The name sorts before "entries", which keeps it off the database page that holds those entries.
COMMITS = "commits"
# The name prefix of streams that are outside the history. In each, only the newest row counts.
KEPT = "kept/"

_version = itemgetter(0)


class Streams(Protocol):
    """Named streams of rows. A row's version is the number of the entry that it came with."""

    def read(
        self,
        stream: str,
        *,
        after: int = 0,
        upto: int | None = None,
        newest: bool = False,
        limit: int | None = None,
    ) -> Sequence[Row]:
        """Return the rows with `after < version <= upto`: oldest first, or `newest` first."""


class Buffer:
    """Reads a store as of entry `pinned`, together with rows that are not committed yet."""

    def __init__(self, store: Streams) -> None:
        self._store = store
        self._pending: dict[str, list[Row]] = {}
        # During a transaction, the newest stored entry at its start. Reads ignore stored rows
        # after that entry. Outside a transaction this is None, and reads go straight to the store.
        self.pinned: int | None = None

    def put(self, stream: str, version: int, data: bytes) -> None:
        """Add a pending row. Each stream's rows must be added in order of version."""
        self._pending.setdefault(stream, []).append((version, data))

    def discard(self, after: int) -> None:
        """Drop the pending rows of every entry whose number is greater than `after`."""
        for rows in self._pending.values():
            del rows[bisect_right(rows, after, key=_version) :]

    def take(self) -> list[NewRow]:
        """Remove the pending rows, and return them for the caller to commit."""
        pending = self._pending
        self._pending = {}
        return [(stream, *row) for stream, rows in pending.items() for row in rows]

    def read(
        self,
        stream: str,
        *,
        after: int = 0,
        upto: int | None = None,
        newest: bool = False,
        limit: int | None = None,
    ) -> Sequence[Row]:
        if self.pinned is None:
            return self._store.read(stream, after=after, upto=upto, newest=newest, limit=limit)

        rows = self._pending.get(stream, [])
        start = bisect_right(rows, after, key=_version)
        stop = len(rows) if upto is None else bisect_right(rows, upto, key=_version)
        if limit is not None and newest:
            start = max(start, stop - limit)
        elif limit is not None:
            stop = min(stop, start + limit)
        pending = rows[start:stop]
        if newest:
            pending.reverse()
        if after >= self.pinned or (newest and len(pending) == limit):
            return pending

        last_stored = self.pinned if upto is None else min(upto, self.pinned)
        stored = self._store.read(stream, after=after, upto=last_stored, newest=newest, limit=limit)
        combined = [*pending, *stored] if newest else [*stored, *pending]
        return combined[:limit]
