"""Finds the rolls that the two copies imported separately, so that a merge counts them only once.

Such rolls have different identities, so they have to be matched by what they say. Equal rolls are
common, though. Two rows are the same roll only if they have the same id or time, or if their files
as a whole are two versions of one file.

A *row* here is one roll from an imported file, not a row of the store.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import pairwise
from math import log2
from typing import NamedTuple

from msgspec.structs import replace

from ledger.engine.merge.sides import CopyIndex
from ledger.mechanics.imported import ImportRoll
from ledger.mechanics.names import fold
from ledger.mechanics.row_matching import CERTAIN, likeness

# A roll's `mark` starts with its file's id, unless the roll has an id or a time of its own.
NO_FILE_ID = ""
# What `_evidence_in` counts for a row with a total but no faces: about as much as for one d20.
BITS_IN_A_TOTAL = 4


class Row(NamedTuple):
    """An imported roll in one copy."""

    number: int  # the number of its entry
    original: ImportRoll  # as it was imported
    current: ImportRoll  # after any corrections
    in_force: bool


def row_content(roll: ImportRoll) -> Hashable:
    """Return what a row says, without anything that depends on its file or its place there."""
    # A roll with no episode of its own is given its file's name as one.
    episode = "" if roll.episode == roll.file else roll.episode
    return episode, fold(roll.who), fold(roll.label), roll.faces, roll.total, roll.when


class DuplicateImports:
    """Pairs the other copy's imported rows with the same rows in this copy.

    `identical` and `edited` each map an entry's number there to its number here. Edited rows are in
    the same place in the two files but say different things, so the GM is asked about them.
    """

    def __init__(self, here: CopyIndex, there: CopyIndex) -> None:
        self.identical: dict[int, int] = {}
        self.edited: dict[int, int] = {}
        self._paired_here: set[int] = set()
        self._sessions: dict[int, int] = {}  # session number there -> session number here
        self._file_ids: dict[str, str] = {}  # file id there -> file id here

        their_files = _unshared_rows_by_file(there, here)
        our_files = _unshared_rows_by_file(here, there)
        self._pair_by_key(
            their_files.pop(NO_FILE_ID, []),
            our_files.pop(NO_FILE_ID, []),
            key=lambda row: row.current.mark,
        )
        for their_rows in their_files.values():
            for our_rows in our_files.values():
                self._compare_files(their_rows, our_rows)
        self._map_sessions_and_files(here, there)

    def translate(self, roll: ImportRoll, last_session: int | None) -> ImportRoll:
        """Return a row that only the other copy has, with this copy's session and file id.

        A session that is new to this copy is renumbered if it is not after `last_session`.
        """
        if roll.session not in self._sessions:
            if last_session is not None and roll.session <= last_session:
                self._sessions[roll.session] = last_session + 1
            else:
                self._sessions[roll.session] = roll.session
        file_id = _file_id(roll)
        mark = self._file_ids.get(file_id, file_id) + roll.mark.removeprefix(file_id)
        return replace(roll, session=self._sessions[roll.session], mark=mark)

    def _map_sessions_and_files(self, here: CopyIndex, there: CopyIndex) -> None:
        """Use the rows that both copies have to tell which sessions and files are the same."""
        for their_number, their_roll in there.imported_rolls.items():
            our_number = self.identical.get(their_number) or here.number(
                there.identity[their_number]
            )
            if our_roll := here.imported_rolls.get(our_number):
                self._sessions[their_roll.session] = our_roll.session
                self._file_ids[_file_id(their_roll)] = _file_id(our_roll)

    def _compare_files(self, theirs: Sequence[Row], ours: Sequence[Row]) -> None:
        """Pair the rows of two files, if the files are too alike for it to be chance."""
        theirs, ours = self._unpaired(theirs, ours)
        if not (theirs and ours):
            return
        match = likeness(
            [row_content(row.original) for row in ours],
            [row_content(row.original) for row in theirs],
            [_evidence_in(row.original) for row in theirs],
        )
        same_name = theirs[-1].current.file == ours[-1].current.file
        is_same_file = match.is_version(same_name=same_name) or _tally(theirs) == _tally(ours)
        if not is_same_file and match.bits < CERTAIN:
            return

        for our_index, their_index in match.pairs:
            self._pair(theirs[their_index], ours[our_index])
        if is_same_file:
            # Rows that were moved or corrected did not line up, but may be equal now.
            self._pair_by_key(theirs, ours, key=lambda row: row_content(row.current))
        anchors = [(-1, -1), *match.pairs, (len(ours), len(theirs))]
        for (our_start, their_start), (our_end, their_end) in pairwise(anchors):
            self._find_edits(theirs[their_start + 1 : their_end], ours[our_start + 1 : our_end])

    def _pair_by_key(
        self, theirs: Sequence[Row], ours: Sequence[Row], key: Callable[[Row], Hashable]
    ) -> None:
        """Pair the unpaired rows that have equal keys, starting with the earliest rows in force."""
        theirs, ours = self._unpaired(theirs, ours)
        candidates = defaultdict(list)
        # The best candidate goes last, where `pop` takes it from.
        for row in sorted(ours, key=lambda row: (row.in_force, -row.number)):
            candidates[key(row)].append(row)
        for row in sorted(theirs, key=lambda row: not row.in_force):
            if equal_rows := candidates.get(key(row)):
                self._pair(row, equal_rows.pop())

    def _find_edits(self, theirs: Sequence[Row], ours: Sequence[Row]) -> None:
        """Look for edited rows in the gap between two paired rows.

        The gap must have as many rows in each file, and an edit keeps the roller or the result.
        """
        theirs = [row for row in theirs if row.in_force and row.number not in self.identical]
        ours = [row for row in ours if row.in_force and row.number not in self._paired_here]
        if len(theirs) != len(ours):
            return
        for their_row, our_row in zip(theirs, ours, strict=True):
            their_roll, our_roll = their_row.current, our_row.current
            same_roller = fold(their_roll.who) == fold(our_roll.who)
            same_result = (their_roll.faces, their_roll.total) == (our_roll.faces, our_roll.total)
            if same_roller or same_result:
                self.edited[their_row.number] = our_row.number

    def _unpaired(self, theirs: Iterable[Row], ours: Iterable[Row]) -> tuple[list[Row], list[Row]]:
        return (
            [row for row in theirs if row.number not in self.identical],
            [row for row in ours if row.number not in self._paired_here],
        )

    def _pair(self, theirs: Row, ours: Row) -> None:
        self.identical[theirs.number] = ours.number
        self._paired_here.add(ours.number)


def _file_id(roll: ImportRoll) -> str:
    """Return the id that a roll's file was given when it was first imported, or `NO_FILE_ID`."""
    return roll.mark.partition(":")[0]


def _unshared_rows_by_file(side: CopyIndex, other: CopyIndex) -> dict[str, list[Row]]:
    """Return the imported rows of `side` whose identities `other` lacks, by their file's id."""
    rows = defaultdict(list)
    for number, original in side.imported_rolls.items():
        if other.number(side.identity[number]):
            continue
        current = side.step(number).full_command
        if isinstance(current, ImportRoll):
            rows[_file_id(original)].append(
                Row(number, original, current, side.is_in_force(number))
            )
    return dict(rows)


def _tally(rows: Iterable[Row]) -> Counter[Hashable]:
    """Count the rows in force by their content, so that two files compare in any order."""
    return Counter(row_content(row.current) for row in rows if row.in_force)


def _evidence_in(roll: ImportRoll) -> float:
    """Estimate how unlikely it is that another row equals this one by chance, in bits."""
    bits = sum(log2(die.sides) for die in roll.faces) or BITS_IN_A_TOTAL
    if roll.who:
        bits += 1
    if roll.label:
        bits += 1
    return bits
