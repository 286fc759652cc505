"""Brings the other copy's library along. It lies beside the history, so undo leaves it alone."""

from collections.abc import Iterator
from hashlib import sha256
from typing import Any

from msgspec.structs import replace

from ledger.core.refusals import Refusal
from ledger.core.streams import KEPT, Streams
from ledger.engine.merge.results import Restocked
from ledger.engine.proof.custody import last_backup
from ledger.engine.write.transaction import Transaction
from ledger.mechanics.library import LIBRARY, Library, Listing, Unreadable, packed
from ledger.mechanics.names import fold

Listings = dict[tuple[str, str], Listing[Any]]


def merge_library(transaction: Transaction, other: Streams, source: str) -> Restocked:
    """A listing that only one copy has added or changed is taken from that copy.

    Each copy keeps its library's earlier versions. Those since the two parted tell who changed it.
    """
    shelves = transaction.reader.game.shelves

    def listings(data: bytes | None) -> Listings:
        stored = Library(shelves, lambda: data).listings()
        return {(listing.kind, fold(listing.name)): listing for listing in stored}

    def held_before(streams: Streams, first: int, wanted: Listings) -> set[tuple[str, str]]:
        keys: set[tuple[str, str]] = set()
        for _, data in _versions(streams, first) if wanted else ():
            try:
                earlier = listings(data)
            except Unreadable:
                continue
            keys.update(key for key in wanted if _same(wanted[key], earlier.get(key)))
        return keys

    their_data, our_data = next(_versions(other), (0, None))[1], transaction.kept(LIBRARY)
    if their_data in (None, our_data):
        return Restocked()
    try:
        theirs = listings(their_data)
    except Unreadable as fault:
        raise Refusal(f"in {source}, {fault.cause}", *fault.advice) from None
    ours = listings(our_data)
    new = {key: listing for key, listing in theirs.items() if not _same(listing, ours.get(key))}
    our_base, their_base = _at_parting(transaction.store, other)
    for key in held_before(transaction.store, our_base, new):
        del new[key]  # This copy has changed or removed it since.
    rivals = {key: ours[key] for key in new if key in ours}
    updated = held_before(other, their_base, rivals)
    taken = {key: listing for key, listing in new.items() if key not in rivals or key in updated}
    if taken:
        transaction.keep(LIBRARY, packed((ours | taken).values()))
    return Restocked(
        tuple(listing.name for key, listing in taken.items() if key not in updated),
        tuple(listing.name for key, listing in taken.items() if key in updated),
        tuple(listing.name for key, listing in new.items() if key not in taken),
    )


def _at_parting(ours: Streams, theirs: Streams) -> tuple[int, int]:
    """The version that each copy's library had when they parted, or 0 if that is not known."""
    mine, others = (
        {version: sha256(data).digest() for version, data in _versions(streams)}
        for streams in (ours, theirs)
    )
    our_backup, their_backup = last_backup(ours), last_backup(theirs)
    # A backup starts again from version 1, and a copy made by hand keeps every version.
    if their_backup > our_backup:
        return max((version for version in mine if mine[version] == others.get(1)), default=0), 0
    if our_backup > their_backup:
        return 0, max((version for version in others if others[version] == mine.get(1)), default=0)
    shared = 0
    while shared + 1 in mine and mine[shared + 1] == others.get(shared + 1):
        shared += 1
    return shared, shared


def _versions(streams: Streams, first: int = 0) -> Iterator[tuple[int, bytes]]:
    """From the newest back to `first`, one at a time, since each may be large."""
    upto = None
    while (rows := streams.read(KEPT + LIBRARY, upto=upto, newest=True, limit=1)) and (
        rows[0][0] >= first
    ):
        upto = rows[0][0] - 1
        yield rows[0]


def _same(listing: Listing[Any], other: Listing[Any] | None) -> bool:
    """Whatever file each came from."""
    return other is not None and replace(listing, source=other.source) == other
