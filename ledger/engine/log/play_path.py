"""The path of play: which steps are in force after an entry, and in which version.

Each entry points at its base. Only *turns* (travel and corrections) make that path anything but
a plain run of numbers, and they are chained, so the line is found without reading the steps.
"""

from bisect import bisect_left
from collections.abc import Iterator

from ledger.core.entry import Entry, Step
from ledger.core.refusals import Damaged
from ledger.engine.log.journal import Journal


class PlayPath:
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
            # An entry that is still being checked is not in the journal yet.
            turn = _checked(self.at) if self._turn == self.at.n else _turn(self.journal, self._turn)
            if turn.base < turn.n - 1:
                self._gaps.append((turn.base, turn.n))
            for number in turn.struck:
                self.revised.setdefault(number, (None, turn.n))
            for step in turn.revised:
                self.revised.setdefault(step.n, (step, turn.n))
            self._turn = turn.pointers.turn

    def has_reached(self, number: int) -> bool:
        return self._turn <= number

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

    def turns_over(self, first: int, last: int) -> list[int]:
        """The turns that took back or changed something that stood in this stretch."""
        self.reach(first - 1)
        travels = {
            travel for base, travel in self._gaps if max(base + 1, first) <= min(travel - 1, last)
        }
        corrections = {by for step, (_, by) in self.revised.items() if step <= last and by > first}
        return sorted(travels | corrections)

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


def crossed(journal: Journal, here: Entry, there: Entry) -> Iterator[tuple[Entry, bool]]:
    """The entries on only one of two paths, newest first, and whether that is `here`'s."""
    while here.n != there.n:
        leaving = here.n > there.n
        entry = here if leaving else there
        if not 0 < entry.base < entry.n:
            raise Damaged(entry.n, "points at an entry that is not before it")
        yield entry, leaving
        earlier = journal.entry(entry.base)
        here, there = (earlier, there) if leaving else (here, earlier)


def crossed_turns(journal: Journal, here: Entry, there: Entry) -> Iterator[Entry]:
    """The turns on only one of two paths, without reading the steps between them."""
    turns = sorted((here.last_turn, there.last_turn))
    while turns[0] != turns[1]:
        yield (turn := _turn(journal, turns[1]))
        turns = sorted((turns[0], turn.pointers.turn))


class Undoings:
    """Finds the travel that took an entry off the path.

    Undos in a row nest, each within the next. The nest is kept between questions, since the next
    one is usually about a neighbour.
    """

    def __init__(self, journal: Journal, at: Entry) -> None:
        self._journal, self._at = journal, at
        self._nest: list[tuple[range, Entry]] = []

    def of(self, number: int) -> Entry | None:
        nest, journal = self._nest, self._journal
        while nest and number not in nest[-1][0]:
            nest.pop()
        while True:
            gap = nest[-1][0] if nest else range(self._at.n + 1)
            at = journal.entry(nest[-1][1].n - 1) if nest else self._at
            turn = turn_after(journal, at, number)
            if turn is None or turn.base >= number:
                return nest[-1][1] if nest else None
            nest.append((range(max(gap.start, turn.base + 1), min(gap.stop, turn.n)), turn))


def rank_and_skip(journal: Journal, previous_turn: int) -> tuple[int, int]:
    """A new turn's place in its chain, and the long pointer that `turn_after` jumps by."""
    rank = _turn(journal, previous_turn).rank + 1 if previous_turn else 1
    skip = previous_turn
    while skip and (turn := _turn(journal, skip)).rank > rank & (rank - 1):
        skip = turn.skip
    return rank, skip


def _turn(journal: Journal, number: int) -> Entry:
    return _checked(journal.entry(number))


def _checked(turn: Entry) -> Entry:
    # Pointers lead strictly back, so that no file can make a walk endless.
    if not 0 <= turn.skip <= turn.pointers.turn <= turn.base < turn.n:
        raise Damaged(turn.n, "points at an entry that is not before it")
    return turn
