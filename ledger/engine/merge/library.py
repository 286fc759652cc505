"""Merges the other copy's library into this copy's.

A listing that only one copy has added or changed is taken from that copy. If both have changed it,
this copy's stays. Each copy keeps the earlier versions of its library, and the versions since the
two parted show which copy changed a listing.

The library is not part of the history, so undoing a merge leaves it as it is.

A *listing* is one item in the library, such as an adversary or a card.
"""

from collections.abc import Iterator
from hashlib import sha256
from typing import Any

from msgspec.structs import replace

from ledger.core.refusals import Refusal
from ledger.core.streams import KEPT, Streams
from ledger.engine.merge.results import LibraryChanges
from ledger.engine.proof.copy_detection import last_backup
from ledger.engine.write.transaction import Transaction
from ledger.kit.game import Game
from ledger.mechanics.library import LIBRARY, Library, Listing, Unreadable, encode_library
from ledger.mechanics.names import fold

# (the listing's kind, its name normalized by `fold`)
Key = tuple[str, str]
Listings = dict[Key, Listing[Any]]


def merge_library(transaction: Transaction, other: Streams, source: str) -> LibraryChanges:
    """Store the listings that only the other copy has added or changed, and report on them."""
    game = transaction.reader.game
    _, their_data = next(_stored_versions(other), (0, None))
    our_data = transaction.kept(LIBRARY)
    if their_data is None or their_data == our_data:
        return LibraryChanges()
    try:
        theirs = _decode(game, their_data)
    except Unreadable as fault:
        raise Refusal(f"in {source}, {fault.cause}", *fault.advice) from None
    ours = _decode(game, our_data)
    our_base, their_base = _versions_at_parting(transaction.store, other)

    differing = {key: listing for key, listing in theirs.items() if not _has(ours, key, listing)}
    # If we once had their listing, then we are the ones who have changed or removed it.
    for key in _keys_ever_held(game, transaction.store, our_base, differing):
        del differing[key]
    # If they once had our listing, then only they have changed it.
    in_both = {key: ours[key] for key in differing if key in ours}
    changed_there = _keys_ever_held(game, other, their_base, in_both)

    added = {key: listing for key, listing in differing.items() if key not in in_both}
    updated = {key: listing for key, listing in differing.items() if key in changed_there}
    left = {key: differing[key] for key in in_both if key not in changed_there}
    if added or updated:
        transaction.keep(LIBRARY, encode_library((ours | updated | added).values()))
    return LibraryChanges(_names(added), _names(updated), _names(left))


def _decode(game: Game[Any], data: bytes | None) -> Listings:
    listings = Library(game.shelves, lambda: data).listings()
    return {(listing.kind, fold(listing.name)): listing for listing in listings}


def _names(listings: Listings) -> tuple[str, ...]:
    return tuple(listing.name for listing in listings.values())


def _has(library: Listings, key: Key, listing: Listing[Any]) -> bool:
    """Return whether a library has an equal listing, whichever file each was read from."""
    stored = library.get(key)
    return stored is not None and replace(listing, source=stored.source) == stored


def _keys_ever_held(game: Game[Any], streams: Streams, since: int, wanted: Listings) -> set[Key]:
    """Return the keys of the wanted listings that a copy has had in any version from `since` on."""
    keys: set[Key] = set()
    if not wanted:
        return keys
    for _, data in _stored_versions(streams, since):
        try:
            library = _decode(game, data)
        except Unreadable:
            continue
        keys.update(key for key, listing in wanted.items() if _has(library, key, listing))
    return keys


def _versions_at_parting(ours: Streams, theirs: Streams) -> tuple[int, int]:
    """Return the version of each copy's library when the two parted, or 0 where it is not known."""
    our_hashes, their_hashes = _hashes_by_version(ours), _hashes_by_version(theirs)
    our_backup, their_backup = last_backup(ours), last_backup(theirs)
    # A backup starts with just the library that was current when it was made, as version 1.
    if their_backup > our_backup:
        return _latest_version_with(our_hashes, their_hashes.get(1)), 0
    if our_backup > their_backup:
        return 0, _latest_version_with(their_hashes, our_hashes.get(1))
    # A copy that was made by hand has every earlier version, under the same numbers.
    shared = 0
    while shared + 1 in our_hashes and our_hashes[shared + 1] == their_hashes.get(shared + 1):
        shared += 1
    return shared, shared


def _hashes_by_version(streams: Streams) -> dict[int, bytes]:
    return {version: sha256(data).digest() for version, data in _stored_versions(streams)}


def _latest_version_with(hashes: dict[int, bytes], wanted: bytes | None) -> int:
    return max((version for version in hashes if hashes[version] == wanted), default=0)


def _stored_versions(streams: Streams, since: int = 0) -> Iterator[tuple[int, bytes]]:
    """Yield the number and the bytes of each version of a library, from the newest back to `since`.

    They are read one at a time, since each may be large.
    """
    upto = None
    while rows := streams.read(KEPT + LIBRARY, upto=upto, newest=True, limit=1):
        version, data = rows[0]
        if version < since:
            return
        yield version, data
        upto = version - 1
