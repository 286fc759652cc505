"""Keeps track of what a merge has written, and so of this copy's names and numbers for things."""

from typing import Any

from ledger.core.commands import OnRecord
from ledger.core.entry import Entry
from ledger.engine.merge.plan import MergePlan


class MergeProgress:
    """The entries that a merge has written so far, and the state after them.

    `here` was indexed before the merge began. The lookups in this class know the new entries too.
    """

    def __init__(self, plan: MergePlan, opening: Entry) -> None:
        self.here = plan.here
        self.there = plan.there
        self.opening = opening
        self.entries = [opening]
        self.table: Any = plan.here.reader.table(opening)
        self.names = dict(plan.names)  # name there -> name here
        self._carried: dict[str, int] = {}  # identity -> number here, for each new entry

    @property
    def head(self) -> Entry:
        return self.entries[-1]

    def add(self, entry: Entry, table: Any) -> None:
        """Record a carried entry that has just been written, and the state after it."""
        self.entries.append(entry)
        self.table = table
        self._carried.setdefault(entry.identity, entry.n)

    def has_carried(self, identity: str) -> bool:
        return identity in self._carried

    def name_here(self, their_name: str) -> str:
        """Return what this copy calls something that the other copy calls `their_name`."""
        if their_name in self.names:
            return self.names[their_name]
        characters: dict[str, Any] = self.table.characters
        if their_name not in characters:
            for name, character in characters.items():
                if their_name in character.formerly:
                    return name
        return their_name

    def number_here(self, their_number: int) -> int:
        """Return this copy's number for one of the other copy's steps, or 0 if it has none."""
        return self._number(self.there.identity[their_number])

    def request_number_here(self, their_number: int) -> int:
        """Return this copy's number for one of the other copy's requests, or 0."""
        return self._number_even_if_undone(self.there.identity[their_number])

    def subject_number(self, identity: str) -> int:
        """Return the number here of what a dispute, uphold, decline or reveal is about, or 0."""
        if number := self._number(identity):
            return number
        # An entry on the record stands even if the merge that carried it was undone.
        number = self._number_even_if_undone(identity)
        return number if number and isinstance(self.here.entry(number).command, OnRecord) else 0

    def _number(self, identity: str) -> int:
        return self._carried.get(identity) or self.here.number(identity)

    def _number_even_if_undone(self, identity: str) -> int:
        return self._carried.get(identity) or max(self.here.all_numbers(identity), default=0)
