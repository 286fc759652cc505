"""Detects that a campaign's file was copied, moved or replaced by an older version of itself.

A seal fixes a series of future rolls (see `seals.py`), so two files that share a seal would roll
the same dice. A backup, a copy or a file that was put back must therefore publish a new seal.

A file's *home* is its path on one machine. A file is *moved* if it is not at the home where it was
last written, which is also how a copy looks. It is *put back* if it is at that home but lacks the
last entry that this user wrote there, as recorded outside the file in `LastPlayed`. An *arrival* is
the first entry written at a new home, or after the file was put back.
"""

from collections.abc import Callable, Iterable, Sequence

import msgspec
from msgspec import Struct

from ledger.core.entry import Entry
from ledger.core.envelope import unwrap
from ledger.core.operator_log import warn
from ledger.core.streams import ENTRIES, NewRow, Row, Streams
from ledger.store import Store

# These streams record where a file has been. A stream is a named series of rows in the store, keyed
# by an integer "version". In these four, the version is an entry number.
# In a backup: an empty row, keyed by the last entry that was copied.
COPIED = "copied"
# One row for each home: its path hashes, keyed by the first entry written there.
HOMES = "homes"
# More hashes for the same path, after the host name or the machine's id has changed.
ALIASES = "aliases"
# An empty row each time an older file was put back, keyed by the first entry written afterwards.
RESTORED = "restored"

PATH_HASH_BYTES = 32
# Only this many aliases are read, since a container may get a new host name at every start.
MAX_ALIASES = 64


class LastPlayed(msgspec.Struct, frozen=True):
    """The newest entry that this user has written at one path, kept in the user's own folder."""

    entry: int = 0
    hash: str = ""
    # The entry numbers of all the arrivals that this user has seen at this path.
    arrivals: frozenset[int] = frozenset()


class FileStatus(Struct, frozen=True):
    """What is known of where a file came from."""

    # An entry number. The file must not roll from any seal published before this entry.
    first_own_seal: int
    home_hashes: frozenset[bytes] = frozenset()  # of the path where the file was last written
    arrivals: frozenset[int] = frozenset()  # the entry numbers of the file's arrivals
    remembered: LastPlayed = LastPlayed()
    is_moved: bool = False
    is_put_back: bool = False


def campaign_id(store: Store) -> str:
    """Return the hash of the first entry, which all copies of a campaign share."""
    return _entry_hash(store, 1)


def last_backup(streams: Streams) -> int:
    """Return the entry at which this copy was made as a backup, or 0 if it is no backup."""
    rows = streams.read(COPIED, newest=True, limit=1)
    return rows[0][0] if rows else 0


def was_written_here_by(store: Store, number: int) -> bool:
    """Return whether this user had written to the campaign at this path by entry `number`."""
    if store.home is None:
        return False
    arrivals = store.home.recall(campaign_id(store), LastPlayed).arrivals
    return any(arrival <= number for arrival in arrivals)


def was_copied_from(copy: Store, original: Store) -> bool:
    """Return whether `copy` was once written at the original's path, and never the reverse."""
    return _was_written_at(copy, original) and not _was_written_at(original, copy)


def _was_written_at(store: Store, other: Store) -> bool:
    """Return whether `store`, or a file it was copied from, was written at `other`'s path."""
    path_hashes = _path_hashes_in([*store.read(HOMES), *store.read(ALIASES)])
    return other.home is not None and not path_hashes.isdisjoint(other.home.path_hashes())


class CopyDetector:
    """Works out one open file's `FileStatus`, and records the file's path with each commit."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._home = store.home
        self._newest = 0
        self._cached_status: FileStatus | None = None

    def forget(self, newest: int) -> None:
        """Drop the cached status. `newest` is the number of the file's newest stored entry."""
        self._newest = newest
        self._cached_status = None

    @property
    def status(self) -> FileStatus:
        if self._cached_status is None:
            self._cached_status = self._read_status()
        return self._cached_status

    def prepare(self, head: Entry) -> tuple[list[NewRow], Callable[[], None]]:
        """Return the rows to add to a commit that ends at `head`, and a task to run after it."""
        home = self._home
        if home is None:
            return [], lambda: None
        status = self.status
        first_new = self._newest + 1
        path_hashes = home.path_hashes_to_store()
        is_new_home = status.is_moved or not status.home_hashes

        rows: list[NewRow] = []
        if status.is_put_back:
            rows.append((RESTORED, first_new, b""))
        if is_new_home:
            rows.append((HOMES, first_new, b"".join(path_hashes)))
        elif not status.home_hashes.issuperset(path_hashes):
            rows.append((ALIASES, first_new, b"".join(path_hashes)))

        arrivals = status.arrivals
        if status.is_put_back or is_new_home:
            arrivals |= {first_new}
        campaign = campaign_id(self._store)

        def after_commit() -> None:
            earlier = home.recall(campaign, LastPlayed)
            # Do not overwrite the record of a later entry that a concurrent writer has made.
            if earlier == status.remembered or earlier.entry < head.n:
                home.remember(campaign, LastPlayed(head.n, head.hash, earlier.arrivals | arrivals))
            if status.is_put_back:
                warn(
                    f"{self._store} is an older file that was put back: it lacked "
                    f"#{status.remembered.entry}, as it was last played here. "
                    "Play goes on from this file, and its dice are sealed afresh."
                )

        return rows, after_commit

    def _read_status(self) -> FileStatus:
        store = self._store
        backup = last_backup(store)
        after_backup = backup + 1 if backup else 0
        if self._home is None:
            return FileStatus(after_backup)
        # Read `remembered` before the stored entries, or a concurrent commit could make the file
        # look as if it had been put back.
        remembered = self._home.recall(campaign_id(store), LastPlayed)
        homes = store.read(HOMES)
        home_entries = [number for number, _ in homes]
        restored_entries = [number for number, _ in store.read(RESTORED)]
        arrivals = frozenset(restored_entries + home_entries)

        home_hashes = self._hashes_of_last_home(homes)
        is_moved = bool(home_hashes) and home_hashes.isdisjoint(self._home.path_hashes())
        # If this user has never seen the latest arrival, then another user wrote it, and has
        # already dealt with the new seal.
        is_resealed_by_another = bool(arrivals) and max(arrivals) not in remembered.arrivals
        is_put_back = (
            remembered.entry > 0
            and not is_moved
            and not is_resealed_by_another
            and _entry_hash(store, remembered.entry) != remembered.hash
        )

        # The first home is where the campaign began, so only the later ones are moves.
        first_own_seal = max([after_backup, *restored_entries, *home_entries[1:]])
        if is_moved or is_put_back:
            first_own_seal = max(first_own_seal, self._newest + 1)
        return FileStatus(first_own_seal, home_hashes, arrivals, remembered, is_moved, is_put_back)

    def _hashes_of_last_home(self, homes: Sequence[Row]) -> frozenset[bytes]:
        if not homes:
            return frozenset()
        last_home = homes[-1]
        aliases = self._store.read(ALIASES, after=last_home[0], newest=True, limit=MAX_ALIASES)
        return _path_hashes_in([last_home, *aliases])


def _path_hashes_in(rows: Iterable[Row]) -> frozenset[bytes]:
    """Split `homes` and `aliases` rows, which each hold one or two hashes joined together."""
    return frozenset(
        joined[start : start + PATH_HASH_BYTES]
        for _, joined in rows
        for start in range(0, len(joined), PATH_HASH_BYTES)
    )


def _entry_hash(store: Store, number: int) -> str:
    """Return the hash of a stored entry, or "" if no entry has that number."""
    rows = store.read(ENTRIES, after=number - 1, upto=number)
    return unwrap(number, rows[0][1]).hash if rows else ""
