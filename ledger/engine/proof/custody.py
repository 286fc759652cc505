"""Whether a file is still the one that was last played here, and so which seals are its own.

Two files that roll from one seal roll the same dice. So a backup, a copy and an older file that
was put back may only use seals that they have published since.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import msgspec

from ledger.core.entry import Entry
from ledger.core.envelope import unwrap
from ledger.core.streams import ENTRIES, NewRow, Row, Streams
from ledger.store import Store, warn

# The entry at which a backup was taken.
COPIED = "copied"
# The marks of each place that the file has been in, at the first entry that was written there.
HOMES = "homes"
# Further marks of the same place, after its host name or its machine's id changed.
ALIASES = "aliases"
# The first entry that was written after an older file was put back.
RESTORED = "restored"
MARK_BYTES = 32
# A container may have a new host name each time that it starts.
MOST_ALIASES = 64


class LastPlayed(msgspec.Struct, frozen=True):
    """How far a campaign has got at one path. It is kept in the user's own folder."""

    entry: int = 0
    hash: str = ""
    # The version of every `homes` and `restored` row that has been seen at that path.
    arrivals: frozenset[int] = frozenset()


class FileStatus(NamedTuple):
    first_own_seal: int
    known_marks: frozenset[bytes] = frozenset()  # of the place where the file was last written
    arrivals: frozenset[int] = frozenset()
    remembered: LastPlayed = LastPlayed()
    is_moved: bool = False
    is_put_back: bool = False


def campaign_id(store: Store) -> str:
    """What all copies of a campaign share: the hash of its first entry."""
    return _hash_of(store, 1)


def last_backup(streams: Streams) -> int:
    """The entry at which this copy was made as a backup, or 0 if it never was."""
    return max((number for number, _ in streams.read(COPIED, newest=True, limit=1)), default=0)


def was_written_here_by(store: Store, number: int) -> bool:
    """Whether this user had written to the campaign at this file's path by a certain entry."""
    arrivals = store.home.recall(campaign_id(store), LastPlayed).arrivals if store.home else ()
    return any(arrival <= number for arrival in arrivals)


def was_at(store: Store, other: Store) -> bool:
    """Whether a file, or one that it was copied from, was ever written where another one is."""
    marks = _marks_in([*store.read(HOMES), *store.read(ALIASES)])
    return other.home is not None and not marks.isdisjoint(other.home.marks())


class Custody:
    def __init__(self, store: Store) -> None:
        self._store, self._home = store, store.home
        self._newest = 0
        self._standing: FileStatus | None = None

    def forget(self, newest: int) -> None:
        """Judge the file anew when next asked. `newest` is its newest stored entry."""
        self._newest, self._standing = newest, None

    @property
    def standing(self) -> FileStatus:
        if self._standing is None:
            self._standing = self._judge()
        return self._standing

    def prepare(self, head: Entry) -> tuple[list[NewRow], Callable[[], None]]:
        """For a commit that ends at `head`: the rows to add to it, and what to do after it."""
        home = self._home
        if home is None:
            return [], lambda: None
        standing, first = self.standing, self._newest + 1
        marks = home.marks_to_store()
        rows: list[NewRow] = []
        if standing.is_put_back:
            rows.append((RESTORED, first, b""))
        if standing.is_moved or not standing.known_marks:
            rows.append((HOMES, first, b"".join(marks)))
        arrivals = standing.arrivals | {first} if rows else standing.arrivals
        if standing.known_marks and not (standing.is_moved or standing.known_marks >= set(marks)):
            rows.append((ALIASES, first, b"".join(marks)))
        campaign = campaign_id(self._store)

        def afterwards() -> None:
            earlier = home.recall(campaign, LastPlayed)
            # A racing writer may have made a later entry, and remembered it first.
            if earlier == standing.remembered or earlier.entry < head.n:
                home.remember(campaign, LastPlayed(head.n, head.hash, earlier.arrivals | arrivals))
            if standing.is_put_back:
                warn(
                    f"{self._store} is an older file that was put back: it lacked "
                    f"#{standing.remembered.entry}, as it was last played here. "
                    "Play goes on from this file, and its dice are sealed afresh."
                )

        return rows, afterwards

    def _judge(self) -> FileStatus:
        store = self._store
        backup = last_backup(store)
        after_backup = backup + 1 if backup else 0
        if self._home is None:
            return FileStatus(after_backup)
        # This is read before the entry that it names, so a racing commit cannot look like a loss.
        remembered = self._home.recall(campaign_id(store), LastPlayed)
        homes = store.read(HOMES)
        restorations = [number for number, _ in store.read(RESTORED)]
        arrivals = frozenset([*restorations, *(number for number, _ in homes)])
        known_marks = self._marks_of_last_home(homes)
        is_moved = bool(known_marks) and known_marks.isdisjoint(self._home.marks())
        # After an arrival that this user has not seen, someone else has already sealed afresh.
        is_dealt_with = bool(arrivals) and max(arrivals) not in remembered.arrivals
        is_put_back = (
            remembered.entry > 0
            and not (is_moved or is_dealt_with)
            and _hash_of(store, remembered.entry) != remembered.hash
        )
        starts = [after_backup, *restorations, *(number for number, _ in homes[1:])]
        if is_moved or is_put_back:
            starts.append(self._newest + 1)
        return FileStatus(max(starts), known_marks, arrivals, remembered, is_moved, is_put_back)

    def _marks_of_last_home(self, homes: Sequence[Row]) -> frozenset[bytes]:
        if not homes:
            return frozenset()
        aliases = self._store.read(ALIASES, after=homes[-1][0], newest=True, limit=MOST_ALIASES)
        return _marks_in([homes[-1], *aliases])


def _marks_in(rows: Iterable[Row]) -> frozenset[bytes]:
    return frozenset(
        marks[start : start + MARK_BYTES]
        for _, marks in rows
        for start in range(0, len(marks), MARK_BYTES)
    )


def _hash_of(store: Store, number: int) -> str:
    """The hash of a stored entry, or "" if there is none with that number."""
    rows = store.read(ENTRIES, after=number - 1, upto=number)
    return unwrap(number, rows[0][1]).hash if rows else ""
