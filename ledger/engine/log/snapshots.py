"""Encodes and finds snapshots of the state. They are a cache: deleting them changes no answer."""

from typing import Any

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from ledger.core.entry import Entry
from ledger.core.envelope import UNREADABLE, digest, encode
from ledger.engine.log.journal import Journal
from ledger.engine.log.snapshot_cache import SnapshotCache

# The number of steps from one snapshot to the next.
EVERY = 100
CHECKSUM_LENGTH = 64
NULL = Raw(b"null")


class StateAt(Struct, frozen=True, gc=False):
    """The state after an entry, as the GM sees it and as the players do."""

    table: Any
    public: Any  # the state that the public events alone lead to
    since: int  # the number of steps since the campaign's last snapshot


class _Snapshot(Struct, omit_defaults=True):
    hash: str  # of the entry that it follows
    table: Raw
    public: Raw = NULL  # null if it is the same as `table`


class Snapshots:
    """The snapshots that are stored in a campaign, and those that reads have cached outside it."""

    def __init__(self, journal: Journal, empty: Any, shape: str, cache: SnapshotCache) -> None:
        # `shape` identifies the state's schema. An old snapshot would decode silently into a newer
        # struct, so each schema's snapshots are stored under their own stream name.
        self.stream = f"snapshots/{shape}"
        self.cache = cache
        # A snapshot that the players' view makes has no secrets, so the GM's view must not use it.
        self._cache_stream = f"{self.stream}/players" if journal.players else self.stream
        self._journal = journal
        self._empty = empty

    def pack(self, entry_hash: str, state: StateAt) -> bytes:
        """Encode a snapshot as a row, which starts with a checksum."""
        table = encode(state.table)
        public = table if state.public is state.table else encode(state.public)
        data = encode(_Snapshot(entry_hash, Raw(table), NULL if public == table else Raw(public)))
        return digest(data).encode() + data

    def unpack(self, entry_hash: str, row: bytes) -> StateAt | None:
        """Decode a row, or return None if it is damaged or belongs to another entry."""
        checksum, data = row[:CHECKSUM_LENGTH], row[CHECKSUM_LENGTH:]
        if digest(data).encode() != checksum:
            return None
        try:
            snapshot = msgspec.json.decode(data, type=_Snapshot)
            if snapshot.hash != entry_hash:
                return None
            table = self._decode_table(snapshot.table)
            public = table if snapshot.public == NULL else self._decode_table(snapshot.public)
        except UNREADABLE:
            return None
        return StateAt(public if self._journal.players else table, public, 0)

    def _decode_table(self, data: Raw) -> Any:
        table = msgspec.json.decode(data, type=type(self._empty))
        # The snapshot may be older than some of the game's settings.
        return replace(table, settings=self._empty.settings | table.settings)

    def latest(self, upto: int) -> tuple[int, StateAt] | None:
        """Return the campaign's latest usable snapshot up to an entry, with its entry's number."""
        while rows := self._journal.streams.read(self.stream, upto=upto, newest=True, limit=1):
            number, row = rows[0]
            if state := self.unpack(self._journal.entry(number).hash, row):
                return number, state
            upto = number - 1
        return None

    def latest_cached(self, upto: int) -> tuple[int, StateAt] | None:
        """Return what `latest` does, but from the cache."""
        numbers = [number for number in self.cached_numbers() if 0 < number <= upto]
        for number in sorted(numbers, reverse=True):
            entry_hash = self._journal.entry(number).hash
            row = self.cache.read(self._cache_stream, number, entry_hash)
            if state := self.unpack(entry_hash, row):
                # The campaign itself has no snapshot near here, so its next entry should store one.
                return number, replace(state, since=EVERY)
        return None

    def cached_numbers(self) -> set[int]:
        return self.cache.numbers(self._cache_stream)

    def add_to_cache(self, entry: Entry, state: StateAt) -> None:
        """Cache the state after an entry, in place of any different snapshot of it."""
        if self._journal.players:
            state = replace(state, table=state.public)
        row = self.pack(entry.hash, state)
        if row != self.cache.read(self._cache_stream, entry.n, entry.hash):
            self.cache.write(self._cache_stream, entry.n, entry.hash, row)
