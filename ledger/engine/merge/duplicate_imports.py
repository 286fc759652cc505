"""Finds the rolls that both copies imported, each on its own, so that they count only once.

Equal rolls are common, so a row is the same roll only if it has the same id or time, or if the two
files as a whole are versions of each other.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import pairwise
from math import log2
from typing import NamedTuple

from msgspec.structs import replace

from ledger.engine.merge.sides import Side
from ledger.mechanics.imported import ImportRoll
from ledger.mechanics.names import fold
from ledger.mechanics.row_matching import CERTAIN, likeness


class Row(NamedTuple):
    entry: int
    first: ImportRoll  # as it was imported
    now: ImportRoll  # as it stands, after any edit
    in_force: bool


def content(roll: ImportRoll) -> Hashable:
    """What a row says, apart from where it is kept."""
    # Rolls with no night of their own are in a session that is titled with their file's name.
    night = "" if roll.episode == roll.file else roll.episode
    return night, fold(roll.who), fold(roll.label), roll.faces, roll.total, roll.when


def _source(roll: ImportRoll) -> str:
    """The id that a file got at its first import, or "" for a roll with an id or a time."""
    return roll.mark.partition(":")[0]


class Twins:
    """`pairs` has, by its number there, each row that is here too under another identity."""

    def __init__(self, here: Side, there: Side) -> None:
        self.pairs: dict[int, int] = {}
        self.edited: dict[int, int] = {}  # rows that have the same place, and say something else
        self._sessions: dict[int, int] = {}
        self._sources: dict[str, str] = {}
        self._taken: set[int] = set()
        theirs, ours = _own_rows(there, here), _own_rows(here, there)
        self._pair_equal(theirs.pop("", []), ours.pop("", []), lambda row: row.now.mark)
        for rows in theirs.values():
            for others in ours.values():
                self._line_up(rows, others)
        for number, other in there.imports.items():
            same = self.pairs.get(number) or here.number(there.identity[number])
            if mine := here.imports.get(same):
                self._sessions[other.session] = mine.session
                self._sources[_source(other)] = _source(mine)

    def as_kept_here(self, roll: ImportRoll, last_session: int | None) -> ImportRoll:
        """A new row joins its file and its session here, and a new session gets a free number."""
        if roll.session not in self._sessions:
            is_taken = last_session is not None and roll.session <= last_session
            self._sessions[roll.session] = (last_session or 0) + 1 if is_taken else roll.session
        source = _source(roll)
        mark = self._sources.get(source, source) + roll.mark.removeprefix(source)
        return replace(roll, session=self._sessions[roll.session], mark=mark)

    def _line_up(self, theirs: Sequence[Row], ours: Sequence[Row]) -> None:
        theirs = [row for row in theirs if row.entry not in self.pairs]
        ours = [row for row in ours if row.entry not in self._taken]
        if not (theirs and ours):
            return
        new, old = ([content(row.first) for row in rows] for rows in (theirs, ours))
        like = likeness(old, new, [_worth(row.first) for row in theirs])
        same_name = theirs[-1].now.file == ours[-1].now.file
        is_version = like.is_version(same_name=same_name) or _contents(theirs) == _contents(ours)
        if not (is_version or like.bits >= CERTAIN):
            return
        for mine, other in like.pairs:
            self._pair(theirs[other], ours[mine])
        if is_version:
            self._pair_equal(theirs, ours, lambda row: content(row.now))
        ends = [(-1, -1), *like.pairs, (len(ours), len(theirs))]
        for (a, b), (i, j) in pairwise(ends):
            self._note_edits(theirs[b + 1 : j], ours[a + 1 : i])

    def _pair(self, theirs: Row, ours: Row) -> None:
        self.pairs[theirs.entry] = ours.entry
        self._taken.add(ours.entry)

    def _pair_equal(
        self, theirs: Iterable[Row], ours: Sequence[Row], key: Callable[[Row], Hashable]
    ) -> None:
        """Pair off the free rows that have the same key, those in force first."""
        waiting = defaultdict(list)
        for row in sorted(ours, key=lambda row: (row.in_force, -row.entry)):
            if row.entry not in self._taken:
                waiting[key(row)].append(row)
        for row in sorted(theirs, key=lambda row: not row.in_force):
            if row.entry not in self.pairs and (alike := waiting.get(key(row))):
                self._pair(row, alike.pop())

    def _note_edits(self, theirs: Sequence[Row], ours: Sequence[Row]) -> None:
        """Between the same two neighbours, as many rows that differ may be edits of each other."""
        theirs = [row for row in theirs if row.in_force and row.entry not in self.pairs]
        ours = [row for row in ours if row.in_force and row.entry not in self._taken]
        if len(theirs) == len(ours):
            for other, mine in zip(theirs, ours, strict=True):
                a, b = other.now, mine.now
                if fold(a.who) == fold(b.who) or (a.faces, a.total) == (b.faces, b.total):
                    self.edited[other.entry] = mine.entry


def _own_rows(side: Side, other: Side) -> dict[str, list[Row]]:
    """By source, the rows that this copy imported and the other does not hold."""
    rows = defaultdict(list)
    for number, first in side.imports.items():
        if other.number(side.identity[number]):
            continue
        if isinstance(now := side.step(number).full_command, ImportRoll):
            rows[_source(first)].append(Row(number, first, now, side.in_force(number)))
    return dict(rows)


def _contents(rows: Iterable[Row]) -> Counter[Hashable]:
    return Counter(content(row.now) for row in rows if row.in_force)


def _worth(roll: ImportRoll) -> float:
    """About how many bits of chance there are in a row."""
    dice = sum(log2(die.sides) for die in roll.faces)
    return (dice or 4) + bool(roll.who) + bool(roll.label)
