"""What the ledger needs of a store, and a buffer that makes many writes into one."""

from bisect import bisect_right
from collections.abc import Sequence
from operator import itemgetter
from typing import Protocol

Row = tuple[int, bytes]
NewRow = tuple[str, int, bytes]

ENTRIES = "entries"
# A second witness of the newest entry, so that damage cannot silently lose the last ones. Its name
# sorts before "entries", which keeps it off the page that holds them.
COMMITS = "commits"
# Starts the name of a stream that is no part of the history. Its newest row is the one that counts.
KEPT = "kept/"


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
        """Rows in order of version, or from the newest back."""


class Buffer:
    """A store as it stood at one entry, plus rows that are not committed yet."""

    def __init__(self, store: Streams) -> None:
        self._store = store
        self._pending: dict[str, list[Row]] = {}
        self.pinned: int | None = None

    def put(self, stream: str, version: int, data: bytes) -> None:
        self._pending.setdefault(stream, []).append((version, data))

    def discard(self, after: int) -> None:
        for rows in self._pending.values():
            del rows[bisect_right(rows, after, key=itemgetter(0)) :]

    def take(self) -> list[NewRow]:
        """Hand over the pending rows, and forget them."""
        pending, self._pending = self._pending, {}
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
        start = bisect_right(rows, after, key=itemgetter(0))
        stop = len(rows) if upto is None else bisect_right(rows, upto, key=itemgetter(0))
        if limit is not None:
            start, stop = (
                (max(start, stop - limit), stop) if newest else (start, min(stop, start + limit))
            )
        mine = rows[start:stop][:: -1 if newest else 1]
        if after >= self.pinned or (newest and len(mine) == limit):
            return mine
        top = self.pinned if upto is None else min(upto, self.pinned)
        stored = self._store.read(stream, after=after, upto=top, newest=newest, limit=limit)
        return ([*mine, *stored] if newest else [*stored, *mine])[:limit]
