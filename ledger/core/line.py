"""The line of play: which steps are in force after an entry, and in which version.

Each entry points at its base. Only *turns* (travel and corrections) make that path anything but
a plain run of numbers, and they are chained, so the line is found without reading the steps.
"""

from bisect import bisect_left
from collections.abc import Iterator

from ledger.core.entry import Entry, Step
from ledger.core.journal import Journal
from ledger.core.refusals import Damaged


class Line:
    def __init__(self, journal: Journal, at: Entry) -> None:
        self.journal = journal
        self.at = at
        # By step number: the version in force (None if struck), and the correction that made it.
        self.revised: dict[int, tuple[Step | None, int]] = {}
        self._turn = at.last_turn
        self._gaps: list[tuple[int, int]] = []  # (base, travel entry), newest first

    def reach(self, floor: int) -> None:
        """Take in every turn later than `floor`."""
        while self._turn > floor:
            turn = _turn(self.journal, self._turn)
            if turn.base < turn.n - 1:
                self._gaps.append((turn.base, turn.n))
            for number in turn.struck:
                self.revised.setdefault(number, (None, turn.n))
            for step in turn.revised:
                self.revised.setdefault(step.n, (step, turn.n))
            self._turn = turn.pointers.turn

    def latest(self, number: int) -> int:
        """The latest entry on the path that is not after `number`."""
        self.reach(number)
        index = bisect_left(self._gaps, -number, key=lambda gap: -gap[0])
        if index < len(self._gaps) and number < self._gaps[index][1]:
            return self._gaps[index][0]
        return min(number, self.at.n)

    def version(self, entry: Entry) -> Step | None:
        """The entry's step as it stands on this line, or None if it was undone or struck."""
        if self.latest(entry.n) != entry.n:
            return None
        return self.revised[entry.n][0] if entry.n in self.revised else entry

    def spans(self, first: int, last: int) -> Iterator[tuple[int, int]]:
        """The runs of numbers on the path, from `first` to `last`."""
        self.reach(first - 1)
        for base, travel in self._gaps[::-1]:
            if first <= min(base, last):
                yield first, min(base, last)
            first = max(first, travel)
        if first <= last:
            yield first, last

    def steps(self, first: int, last: int) -> Iterator[tuple[Entry, Step]]:
        """Each entry in force, with its step as it now stands."""
        revised = self.revised
        for start, stop in self.spans(first, last):
            for entry in self.journal.entries(start, stop):
                step = revised[entry.n][0] if revised and entry.n in revised else entry
                if step is not None:
                    yield entry, step

    def steps_back(self) -> Iterator[Step]:
        """The steps in force, from the newest."""
        number = self.at.n
        while number := self.latest(number):
            if step := self.version(self.journal.entry(number)):
                yield step
            number -= 1


def turn_after(journal: Journal, at: Entry, number: int) -> Entry | None:
    """The earliest turn on the path from `at` that is later than `number`, in few reads."""
    found, turn = None, at.last_turn
    while turn > number:
        found = _turn(journal, turn)
        turn = found.skip if found.skip > number else found.pointers.turn
    return found


def on_path(journal: Journal, at: Entry, number: int) -> bool:
    turn = turn_after(journal, at, number)
    return number <= (turn.base if turn else at.n)


def undone_by(journal: Journal, at: Entry, number: int) -> Entry | None:
    """The travel that took an entry off the path, or None if it is on it."""
    found = None
    while (turn := turn_after(journal, at, number)) and turn.base < number:
        found, at = turn, journal.entry(turn.n - 1)
    return found


def rank_and_skip(journal: Journal, previous_turn: int) -> tuple[int, int]:
    """A new turn's place in its chain, and the long pointer that `turn_after` jumps by."""
    rank = _turn(journal, previous_turn).rank + 1 if previous_turn else 1
    skip = previous_turn
    while skip and (turn := _turn(journal, skip)).rank > rank & (rank - 1):
        skip = turn.skip
    return rank, skip


def _turn(journal: Journal, number: int) -> Entry:
    turn = journal.entry(number)
    # Pointers lead strictly back, so that no file can make a walk endless.
    if not 0 <= turn.skip <= turn.pointers.turn <= turn.base < number:
        raise Damaged(number, "points at an entry that is not before it")
    return turn
