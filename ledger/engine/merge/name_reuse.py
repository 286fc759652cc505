"""Tells a thing from a later one of the same name, by the entry that began it.

A copy may clear its Rat and add another, or rename Mira and add a new Mira. A step from the other
copy names the first, and must not fall on the second.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import Any

from ledger.core.entry import Entry, Step
from ledger.engine.log.reader import LogReader
from ledger.engine.merge.carried import mentioned
from ledger.engine.merge.sides import Side
from ledger.mechanics.sessions import EndSession, SessionStarted

# No name has a line break, so this stands for the session that is under way.
SESSION = "\n"


class Namesakes:
    def __init__(self, reader: LogReader, here: Side, there: Side, dropped: set[str]) -> None:
        """`dropped` has the identities of the other copy's entries that are left behind."""
        self._reader, self._there, self._dropped = reader, there, dropped
        self._theirs = _beginnings(there)
        self._ours = {name: here.identity[begun[-1]] for name, begun in _beginnings(here).items()}

    def note(self, carried: Entry) -> None:
        self._ours |= dict.fromkeys(_begun_by(carried), carried.identity)

    def characters(self, there: Any, here: Any) -> dict[str, str]:
        """What each of the other copy's characters is called here, if they are here."""
        ours = {self._joining(character): name for name, character in here.characters.items()}
        theirs = {name: self._there.identity[c.joined] for name, c in there.characters.items()}
        return {name: ours[joining] for name, joining in theirs.items() if joining in ours}

    def mistaken(
        self, number: int, there: Any, here: Any, named_here: Callable[[str], str]
    ) -> Iterator[str]:
        """What a step of the other copy's is about, where that name means something else here."""
        step = self._there.step(number)
        words = mentioned(step)
        for name in sorted(words & there.characters.keys()):
            if character := here.characters.get(named_here(name)):
                joining = self._there.identity[there.characters[name].joined]
                if self._differ(joining, self._joining(character)):
                    yield character.name
        for name in sorted(words & there.new_words()):
            if named_here(name) in here.new_words() and self._is_another(number, name, named_here):
                yield named_here(name)
        if isinstance(step.full_command, EndSession) and self._is_another(number, SESSION, str):
            yield "session"

    def _is_another(self, number: int, name: str, named_here: Callable[[str], str]) -> bool:
        begun, ours = self._theirs.get(name, []), self._ours.get(named_here(name))
        earlier = bisect_left(begun, number)
        if not (earlier and ours):
            return False
        return self._differ(self._there.identity[begun[earlier - 1]], ours)

    def _differ(self, theirs: str, ours: str) -> bool:
        # To drop the other copy's beginning of something is to say that this copy's is the same.
        return theirs != ours and theirs not in self._dropped

    def _joining(self, character: Any) -> str:
        return self._reader.journal.entry(character.joined).identity


def _beginnings(side: Side) -> dict[str, list[int]]:
    """For each name, the steps in force that began something of that name, oldest first."""
    numbers: dict[str, list[int]] = {}
    for step in side.steps_in_force():
        for name in _begun_by(step):
            numbers.setdefault(name, []).append(step.n)
    return numbers


def _begun_by(step: Step) -> Iterator[str]:
    for event in step.full_events:
        yield from (SESSION,) if isinstance(event, SessionStarted) else event.new_words()
