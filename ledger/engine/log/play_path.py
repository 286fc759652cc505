"""Works out the path of play: which steps are in force after an entry, and in which version.

Each entry points at its base, the entry whose state it builds on. Following the bases from an entry
down to entry 1 gives its path. That is a plain run of numbers except at a *turn*, which is a travel
(an undo, a redo or a rewind) or a correction. Each turn points at the turn before it, so the path
can be found without reading the steps in between.
"""

from bisect import bisect_left
from collections.abc import Iterator

from ledger.core.entry import Entry, Step
from ledger.core.refusals import Damaged
from ledger.core.vocabulary import Value
from ledger.engine.log.journal import Journal


class PlayPath:
    """The path that ends at the entry `at`. Its turns are read only as far back as is needed."""

    def __init__(self, journal: Journal, at: Entry) -> None:
        self.journal = journal
        self.at = at
        # step number -> (its current version or None if struck, the number of the correction). Only
        # corrected and struck steps are listed.
        self.revised: dict[int, tuple[Step | None, int]] = {}
        self._next_turn = at.last_turn  # the newest turn that has not been read yet
        # (base number, travel number) for each travel that skips entries. Newest first.
        self._gaps: list[tuple[int, int]] = []

    def read_turns_after(self, number: int) -> None:
        """Read every turn on the path that is later than `number`."""
        while self._next_turn > number:
            if self._next_turn == self.at.n:
                # An entry that is still being verified may not be in the journal yet.
                turn = _require_backward_pointers(self.at)
            else:
                turn = _read_turn(self.journal, self._next_turn)
            if turn.base < turn.n - 1:
                self._gaps.append((turn.base, turn.n))
            for struck in turn.struck:
                self.revised.setdefault(struck, (None, turn.n))
            for step in turn.revised:
                self.revised.setdefault(step.n, (step, turn.n))
            self._next_turn = turn.pointers.turn

    def has_read_turns_after(self, number: int) -> bool:
        """Return whether questions about this entry can be answered without reading more turns."""
        return self._next_turn <= number

    def latest(self, number: int) -> int:
        """Return the latest entry on the path that is not after `number`."""
        self.read_turns_after(number)
        index = bisect_left(self._gaps, -number, key=lambda gap: -gap[0])
        if index < len(self._gaps):
            base, travel = self._gaps[index]
            if number < travel:
                return base
        return min(number, self.at.n)

    def version(self, entry: Entry) -> Step | None:
        """Return an entry's step as it stands on this path, or None if it was undone or struck."""
        if self.latest(entry.n) != entry.n:
            return None
        return self.revised[entry.n][0] if entry.n in self.revised else entry

    def corrections_after(self, number: int) -> dict[int, int]:
        """Map step number -> correction number, for the corrections later than entry `number`."""
        self.read_turns_after(number)
        return {step: by for step, (_, by) in self.revised.items() if by > number}

    def spans(self, first: int, last: int) -> Iterator[tuple[int, int]]:
        """Yield the first and last number of each unbroken run of the path within a range."""
        self.read_turns_after(first - 1)
        for base, travel in self._gaps[::-1]:
            if first <= min(base, last):
                yield first, min(base, last)
            first = max(first, travel)
        if first <= last:
            yield first, last

    def turns_over(self, first: int, last: int) -> list[int]:
        """Return the turns that took back or changed a step that was in force within a range."""
        self.read_turns_after(first - 1)
        travels = {
            travel for base, travel in self._gaps if max(base + 1, first) <= min(travel - 1, last)
        }
        corrections = {by for step, by in self.corrections_after(first).items() if step <= last}
        return sorted(travels | corrections)

    def steps(self, first: int, last: int) -> Iterator[tuple[Entry, Step]]:
        """Yield each entry in force within a range, with its step as it now stands."""
        revised = self.revised
        for start, stop in self.spans(first, last):
            # A run of one entry is usually a travel, which was read and cached just now.
            run = (
                [self.journal.entry(start)] if start == stop else self.journal.entries(start, stop)
            )
            for entry in run:
                step = revised[entry.n][0] if entry.n in revised else entry
                if step is not None:
                    yield entry, step

    def steps_back(self) -> Iterator[Step]:
        """Yield the steps in force, newest first."""
        number = self.latest(self.at.n)
        while number:
            if step := self.version(self.journal.entry(number)):
                yield step
            number = self.latest(number - 1)


def turn_after(journal: Journal, at: Entry, number: int) -> Entry | None:
    """Return the earliest turn on the path to `at` that is later than `number`.

    The turns form a skip list, so this reads only a few of them.
    """
    earliest = None
    next_turn = at.last_turn
    while next_turn > number:
        earliest = _read_turn(journal, next_turn)
        next_turn = earliest.skip if earliest.skip > number else earliest.pointers.turn
    return earliest


def on_path(journal: Journal, at: Entry, number: int) -> bool:
    """Return whether entry `number` is on the path to `at`, which means that it was not undone."""
    turn = turn_after(journal, at, number)
    return number <= (turn.base if turn else at.n)


def crossed(journal: Journal, origin: Entry, target: Entry) -> Iterator[tuple[Entry, bool]]:
    """Yield the entries that a travel from `origin` to `target` passes over, newest first.

    Each comes with True if the travel takes it back, or with False if the travel brings it back.
    """
    while origin.n != target.n:
        is_taken_back = origin.n > target.n
        entry = origin if is_taken_back else target
        if not 0 < entry.base < entry.n:
            raise bad_pointer(entry.n)
        yield entry, is_taken_back
        if is_taken_back:
            origin = journal.entry(entry.base)
        else:
            target = journal.entry(entry.base)


def crossed_turns(journal: Journal, origin: Entry, target: Entry) -> Iterator[Entry]:
    """Yield only the turns among the entries of `crossed`, without reading the steps between."""
    earlier, later = sorted((origin.last_turn, target.last_turn))
    while earlier != later:
        turn = _read_turn(journal, later)
        yield turn
        earlier, later = sorted((earlier, turn.pointers.turn))


class _Gap(Value):
    skipped: range
    travel: Entry


class Undoings:
    """Finds the travel that took an entry off the path to `at`.

    When several undos follow each other, the gap that each leaves lies inside the next one's gap.
    The stack of these gaps is kept between calls, since the next call is usually about a neighbour.
    """

    def __init__(self, journal: Journal, at: Entry) -> None:
        self._journal = journal
        self._at = at
        self._gaps: list[_Gap] = []  # from the outermost to the innermost

    def of(self, number: int) -> Entry | None:
        """Return the travel that undid this entry, or None if the entry is on the path."""
        gaps = self._gaps
        while gaps and number not in gaps[-1].skipped:
            gaps.pop()
        while True:
            if gaps:
                within = gaps[-1].skipped
                at = self._journal.entry(gaps[-1].travel.n - 1)
            else:
                within = range(self._at.n + 1)
                at = self._at
            turn = turn_after(self._journal, at, number)
            if turn is None or turn.base >= number:
                return gaps[-1].travel if gaps else None
            skipped = range(max(within.start, turn.base + 1), min(within.stop, turn.n))
            gaps.append(_Gap(skipped, turn))


def rank_and_skip(journal: Journal, previous_turn: int) -> tuple[int, int]:
    """Return a new turn's position among the turns on its path, and its skip list pointer."""
    rank = _read_turn(journal, previous_turn).rank + 1 if previous_turn else 1
    target_rank = rank & (rank - 1)
    skip = previous_turn
    while skip:
        turn = _read_turn(journal, skip)
        if turn.rank <= target_rank:
            break
        skip = turn.skip
    return rank, skip


def bad_pointer(number: int) -> Damaged:
    """Return the fault for a pointer that does not lead back, which could make a walk endless."""
    return Damaged(number, "points at an entry that is not before it")


def _read_turn(journal: Journal, number: int) -> Entry:
    return _require_backward_pointers(journal.entry(number))


def _require_backward_pointers(turn: Entry) -> Entry:
    if not 0 <= turn.skip <= turn.pointers.turn <= turn.base < turn.n:
        raise bad_pointer(turn.n)
    return turn
