"""Indexes one of the two copies in a merge, so that its entries can be compared with the other's.

Once two copies have parted, their entry numbers cannot be compared. Entries are matched by their
*identity* instead, which is the hash that an entry had where it was first made. A carried entry
keeps its identity, so one copy can hold the same identity several times: for example, if a merge
was undone and then made again.

A *step* is an entry of play, unlike an undo or a dispute. A *ruling* is the GM's `strike` (which
removes a step) or `correct` (which replaces its command). A step's *versions* are a list of
identities: the step's own, and then that of each correction which targeted the step.
An entry is *on the path* unless an undo or a rewind took it back, and is *in force* if it is on the
path and has not been struck.
"""

from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

from ledger.core.commands import (
    Bookkeeping,
    Correction,
    Decline,
    Dispute,
    Merge,
    Request,
    Reveal,
    Ruling,
    Strike,
    Uphold,
)
from ledger.core.entry import Entry, Step
from ledger.engine.log.play_path import PlayPath, Undoings
from ledger.engine.log.reader import LogReader
from ledger.engine.log.snapshots import EVERY
from ledger.engine.log.timeline import evolve
from ledger.mechanics.imported import ImportRoll


def last_shared_entry(one: LogReader, other: LogReader, upto: int) -> int:
    """Return the number of the last entry that two logs share, or 0 if they share none."""

    def differs(number: int) -> bool:
        return one.journal.entry(number).hash != other.journal.entry(number).hash

    # Each hash covers all the entries before it, so a binary search finds the first difference.
    return bisect_left(range(1, upto + 1), True, key=differs)


class CopyIndex:
    """An index of one copy's whole log. Every number in it is an entry number of that copy."""

    def __init__(self, reader: LogReader, head: Entry, last_shared: int) -> None:
        self.reader = reader
        self.head = head
        self.last_shared = last_shared

        self.identity = [""]  # entry number -> identity. Index 0 is a placeholder
        self.record: list[Entry] = []  # the disputes, upholds, requests, declines and reveals
        self.settled_by: dict[int, Entry] = {}  # dispute number -> the entry that settled it
        # request number -> the entry that approved or declined it
        self.answered_by: dict[int, Entry] = {}
        self.corrected_by: dict[int, int] = {}  # step number -> its latest correction's number
        # entry number -> its command, for each imported roll that is on the path
        self.imported_rolls: dict[int, ImportRoll] = {}
        self.dropped: set[str] = set()  # identities left out by `--drop` in earlier merges
        # number of the entry that published a seal -> how many of the seal's draws are used
        self.draws_used: dict[int, int] = {}

        self._path = PlayPath(reader.journal, head)
        self._path.read_turns_after(0)
        self._shared_path = PlayPath(reader.journal, reader.journal.entry(last_shared))
        self._undoings = Undoings(reader.journal, head)
        self._numbers_by_identity: dict[str, list[int]] = {}
        self._step_numbers: list[int] = []
        self._carried_numbers: set[int] = set()
        # step number -> its versions after the first
        self._later_versions: dict[int, list[str]] = {}
        # disputed entry's number -> the numbers of its open disputes
        self._open_disputes: dict[int, list[int]] = {}
        # The latest result of `table_before`, and the last entry that it includes.
        self._cached_table: Any = reader.game.empty
        self._cached_upto = 0

        for entry in reader.journal.entries(1, head.n):
            self._index(entry)

    def _index(self, entry: Entry) -> None:
        identity = entry.identity
        self.identity.append(identity)
        self._numbers_by_identity.setdefault(identity, []).append(entry.n)
        if entry.draw:
            self.draws_used[entry.position.seal] = entry.position.draw
        if entry.approves:
            self.answered_by[entry.approves] = entry
        if entry.carried:
            self._carried_numbers.add(entry.n)

        command = entry.full_command
        if not isinstance(command, Bookkeeping):
            self._step_numbers.append(entry.n)
            if entry.carried and entry.carried.version:
                self._later_versions[entry.n] = [entry.carried.version]
            if isinstance(command, ImportRoll) and self._is_on_path(entry.n):
                self.imported_rolls[entry.n] = command
        elif isinstance(command, Dispute | Uphold | Reveal | Request | Decline):
            self._index_record_entry(entry)
        elif isinstance(command, Merge) and self._is_on_path(entry.n):
            self.dropped.update(command.left)
        elif isinstance(command, Correction) and self._is_on_path(entry.n):
            self._index_correction(entry)

    def _index_record_entry(self, entry: Entry) -> None:
        self.record.append(entry)
        command = entry.full_command
        if isinstance(command, Decline):
            self.answered_by[command.entry or 0] = entry
        elif isinstance(command, Dispute):
            self._open_disputes.setdefault(command.entry, []).append(entry.n)
        elif isinstance(command, Uphold):
            self._settle_disputes(command.entry, by=entry)

    def _index_correction(self, entry: Entry) -> None:
        command = entry.full_command
        if isinstance(command, Ruling):
            for number in (command.entry, *command.drop):
                self._settle_disputes(number, by=entry)
        if entry.revised and not isinstance(command, Strike):
            # `revised[0]` is the correction's target. The rest are later steps that it affected.
            corrected = entry.revised[0].n
            carried_version = entry.carried.version if entry.carried else ""
            self._later_versions.setdefault(corrected, []).append(carried_version or entry.identity)
            self.corrected_by[corrected] = entry.n

    def _settle_disputes(self, disputed: int, by: Entry) -> None:
        for dispute in self._open_disputes.pop(disputed, ()):
            self.settled_by[dispute] = by

    def set_identity(self, number: int, identity: str) -> None:
        """Give an entry the identity of an entry in the other copy, so that the two match."""
        self._numbers_by_identity.setdefault(identity, []).append(number)
        self.identity[number] = identity

    def entry(self, number: int) -> Entry:
        return self.reader.journal.entry(number)

    def step(self, number: int) -> Step:
        """Return a step in its current version, with whatever is known of its hidden part."""
        entry = self.entry(number)
        return self.reader.disclosed(self._path.version(entry) or entry)

    def step_identities(self) -> list[str]:
        """Return the identity of every step of play, in force or not, once each."""
        return list(dict.fromkeys(self.identity[number] for number in self._step_numbers))

    def steps_in_force(self) -> Iterator[Step]:
        return (step for _, step in self._path.steps(1, self.head.n))

    def table_before(self, number: int) -> Any:
        """Return the game's state before a step. Calls in ascending order reuse a cached state."""
        table, upto = self._cached_table, self._cached_upto
        if not upto < number <= upto + EVERY:
            # The cached state is past this step, or so far back that a snapshot is quicker.
            upto = number - 1
            table = self.reader.timeline.table(self._path, upto)
        for _, step in self._path.steps(upto + 1, number - 1):
            table = evolve(table, step.n, step.full_events)
        self._cached_table = table
        self._cached_upto = number - 1
        return table

    def _is_on_path(self, number: int) -> bool:
        return self._path.latest(number) == number

    def is_in_force(self, number: int) -> bool:
        """Return whether an entry is in force. The number 0, for a missing entry, never is."""
        return number != 0 and self._is_on_path(number) and not self.struck_by(number)

    def struck_by(self, number: int) -> int:
        """Return the number of the correction that struck a step, or 0."""
        version, correction = self._path.revised.get(number, (None, 0))
        return correction if version is None and self._is_on_path(number) else 0

    def undone_by(self, number: int) -> int:
        """Return the number of the undo or the rewind that took an entry back, or 0."""
        travel = self._undoings.of(number)
        return travel.n if travel else 0

    def all_numbers(self, identity: str) -> list[int]:
        """Return the number of every entry with this identity, even those that were undone."""
        return self._numbers_by_identity.get(identity, [])

    def number(self, identity: str) -> int:
        """Return the number of the entry with this identity, or 0 if this copy lacks it.

        An entry that was carried in by a merge and then undone does not count. If several entries
        match, prefer an entry in force, then a struck entry, then an undone one. The latest wins a
        tie.
        """
        candidates = [
            number
            for number in self.all_numbers(identity)
            if self._is_on_path(number) or number not in self._carried_numbers
        ]
        return max(candidates, key=self._preference_key, default=0)

    def _preference_key(self, number: int) -> tuple[bool, bool, int]:
        return self.is_in_force(number), self._is_on_path(number), number

    def versions(self, number: int) -> list[str]:
        """Return the identities of a step and of the corrections aimed at it, oldest first."""
        return [self.identity[number], *self._later_versions.get(number, ())]

    def originated(self, identity: str) -> bool:
        """Return whether an entry with this identity was made in this copy, and not carried in."""
        return any(number not in self._carried_numbers for number in self.all_numbers(identity))

    def took_back(self, identity: str, other: "CopyIndex") -> int:
        """Return the number of the entry with this identity if this copy undid it, or else 0.

        Only an undo that should be passed on to `other` counts. Two kinds do not: undoing the merge
        that carried the entry in, and an undo from before the copies parted. The second kind does
        count if `other` has received the entry again since they parted.
        """
        numbers = self.all_numbers(identity)
        if any(map(self._is_on_path, numbers)):
            return 0
        other_has_it_anew = max(other.all_numbers(identity), default=0) > self.last_shared
        for number in reversed(numbers):
            is_shared = number <= self.last_shared
            if is_shared and self._shared_path.latest(number) == number:
                return number  # It was on the path when the copies parted.
            if number not in self._carried_numbers and (other_has_it_anew or not is_shared):
                return number
        return 0
