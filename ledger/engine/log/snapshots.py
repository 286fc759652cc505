"""Snapshots of the state. They are a cache: deleting them changes no answer."""

from typing import Any

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from ledger.core.envelope import UNREADABLE, digest, encode
from ledger.engine.log.journal import Journal

EVERY = 100
CHECKSUM = 64


class StateAt(Struct, frozen=True, gc=False):
    """The state after an entry, and the state that its public events alone lead to."""

    table: Any
    public: Any
    since: int  # steps since the last snapshot


class _Snapshot(Struct, omit_defaults=True):
    hash: str
    table: Raw
    public: Raw = Raw(b"null")


class Snapshots:
    def __init__(self, journal: Journal, empty: Any, version: str) -> None:
        # An old snapshot would decode silently into a newer struct, so each shape has a stream.
        self.stream = f"snapshots/{version}"
        self._journal = journal
        self._empty = empty

    def pack(self, entry_hash: str, moment: StateAt) -> bytes:
        table = encode(moment.table)
        public = table if moment.public is moment.table else encode(moment.public)
        data = encode(
            _Snapshot(entry_hash, Raw(table), Raw(b"null" if public == table else public))
        )
        return digest(data).encode() + data

    def unpack(self, entry_hash: str, row: bytes) -> StateAt | None:
        """The snapshot, unless it is damaged or belongs to some other entry."""
        try:
            data = row[CHECKSUM:]
            snapshot = msgspec.json.decode(data, type=_Snapshot)
            if digest(data).encode() != row[:CHECKSUM] or snapshot.hash != entry_hash:
                return None
            table, public = map(self._table, (snapshot.table, snapshot.public))
        except UNREADABLE:
            return None
        if self._journal.players:
            table = public or table
        return StateAt(table, public or table, 0)

    def _table(self, data: Raw) -> Any:
        table = msgspec.json.decode(data, type=type(self._empty) | None)
        # It may be older than some of the game's settings.
        return table and replace(table, settings=self._empty.settings | table.settings)

    def latest(self, upto: int) -> tuple[int, StateAt] | None:
        while rows := self._journal.streams.read(self.stream, upto=upto, newest=True, limit=1):
            number, row = rows[0]
            if moment := self.unpack(self._journal.entry(number).hash, row):
                return number, moment
            upto = number - 1
        return None
