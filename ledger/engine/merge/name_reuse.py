"""Notices when a name in a carried step would mean a different thing in this copy.

This copy may have cleared its Rat and added another, or renamed Mira and added a new Mira. A step
from the other copy is about the first Rat, and must not be applied to the second without asking.
Two things of one name are told apart by the identities of the entries that introduced them.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import Any

from ledger.core.entry import Entry, Step
from ledger.engine.merge.sides import CopyIndex
from ledger.engine.merge.step_words import mentioned_words
from ledger.mechanics.sessions import EndSession, SessionStarted

# The open session is tracked as if it had this name. No real name has a line break.
SESSION = "\n"


class NameOrigins:
    """Knows which entry introduced each name, in both copies."""

    def __init__(self, here: CopyIndex, there: CopyIndex, dropped: set[str]) -> None:
        """`dropped` has the identities of the other copy's entries that the GM has dropped."""
        self._here = here
        self._there = there
        self._dropped = dropped
        self._their_introductions = _introductions(there)
        # name -> the identity of the entry that introduced the thing now so named in this copy
        self._our_origins = {
            name: here.identity[numbers[-1]] for name, numbers in _introductions(here).items()
        }

    def add(self, carried: Entry) -> None:
        """Record the names that a newly carried step has introduced here."""
        for name in _names_introduced_by(carried):
            self._our_origins[name] = carried.identity

    def character_names(self, their_table: Any, our_table: Any) -> dict[str, str]:
        """Map name there -> name here, for each character who is in both states."""
        our_names = {
            self._origin_here(character): name for name, character in our_table.characters.items()
        }
        names = {}
        for their_name, character in their_table.characters.items():
            origin = self._there.identity[character.joined]
            if origin in our_names:
                names[their_name] = our_names[origin]
        return names

    def reused_names(
        self, number: int, their_table: Any, our_table: Any, name_here: Callable[[str], str]
    ) -> Iterator[str]:
        """Yield the names in the other copy's step `number` that mean something else here."""
        step = self._there.step(number)
        words = mentioned_words(step)
        for name in sorted(words & their_table.characters.keys()):
            if our_character := our_table.characters.get(name_here(name)):
                their_origin = self._there.identity[their_table.characters[name].joined]
                if self._origins_differ(their_origin, self._origin_here(our_character)):
                    yield our_character.name
        for name in sorted(words & their_table.new_words()):
            our_name = name_here(name)
            if our_name in our_table.new_words() and self._is_reused(number, name, our_name):
                yield our_name
        if isinstance(step.full_command, EndSession) and self._is_reused(number, SESSION, SESSION):
            yield "session"

    def _is_reused(self, number: int, their_name: str, our_name: str) -> bool:
        """Return whether `our_name` now differs in meaning from `their_name` at step `number`."""
        introductions = self._their_introductions.get(their_name, [])
        earlier_count = bisect_left(introductions, number)
        our_origin = self._our_origins.get(our_name)
        if not earlier_count or not our_origin:
            return False
        their_origin = self._there.identity[introductions[earlier_count - 1]]
        return self._origins_differ(their_origin, our_origin)

    def _origins_differ(self, theirs: str, ours: str) -> bool:
        # If the GM dropped the entry that introduced their thing, the two count as the same.
        return theirs != ours and theirs not in self._dropped

    def _origin_here(self, character: Any) -> str:
        # The entry is read, since this merge may have written it after the index was made.
        return self._here.entry(character.joined).identity


def _introductions(side: CopyIndex) -> dict[str, list[int]]:
    """Map each name to the numbers of the steps in force that introduced it, oldest first."""
    numbers: dict[str, list[int]] = {}
    for step in side.steps_in_force():
        for name in _names_introduced_by(step):
            numbers.setdefault(name, []).append(step.n)
    return numbers


def _names_introduced_by(step: Step) -> Iterator[str]:
    for event in step.full_events:
        if isinstance(event, SessionStarted):
            yield SESSION
        else:
            yield from event.new_words()
