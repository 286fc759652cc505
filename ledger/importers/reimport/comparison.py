"""Pairs the rows of a file with rows that were imported before, to find what is new or removed.

Equal rolls are common, so two rows are not the same roll just because they are equal. A row is
recognised in any file if it has an id, or a session, a roller and a time. Any other row is
recognised only if its whole file is a version of an earlier file.

An "index" here is the position of a roll in the new file. A "source" is the id that all versions of
one file share. A "mark" is the id that is stored with an imported roll. A "struck" entry is one
that the GM has cancelled, keeping all later play.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import pairwise

from ledger.campaign import Campaign
from ledger.core import limits
from ledger.core.envelope import digest, encode
from ledger.core.text import shortened
from ledger.importers.model import Roll
from ledger.importers.reimport.previous import PreviousImports, PreviousRow, RowKey, row_key
from ledger.importers.reimport.versions import EarlierFile, VersionFinder
from ledger.importers.sheets import cell_values
from ledger.mechanics.names import fold

SOURCE_ID_BYTES = 4
MARK_DIGITS = 16
# The edited form of a row is looked for among this many of the unpaired rows that follow.
EDIT_LOOKAHEAD = 20
# Two rows are taken for an edit if they are at least this similar, on a scale from 0 to 1.
MIN_SIMILARITY = 0.5
# A result is what people edit most often, so a different result still counts as half a match.
CHANGED_RESULT_SCORE = 0.5


def without_own_exports(campaign: Campaign, rolls: Sequence[Roll]) -> list[Roll]:
    """Return the rolls, without those that were exported from this same campaign."""
    newest = campaign.entry().n

    def is_from_campaign(receipt: str) -> bool:
        entry_number = cell_values.whole_number(receipt.partition(":")[0]) or 0
        return 1 <= entry_number <= newest and campaign.entry(entry_number).receipt == receipt

    return [roll for roll in rolls if not (roll.receipt and is_from_campaign(roll.receipt))]


class Comparison:
    """The result of comparing a file with the earlier imports.

    `update` is True for --update, False for --new, and None if the user gave neither.
    """

    def __init__(
        self, previous: PreviousImports, file: str, rolls: Sequence[Roll], update: bool | None
    ) -> None:
        self._previous = previous
        self._rolls = rolls
        self._keys = [row_key(roll, shortened(roll.episode.title, limits.NAME)) for roll in rolls]
        # index -> the earlier row, for each roll that has been imported before
        self.old_rows: dict[int, PreviousRow] = {}
        self._paired_entries: set[int] = set()

        self._versions: list[EarlierFile] = []
        self.notes: list[str] = []
        # A chat log whose rolls have ids may be cleared or cut at any point, so it has no versions.
        if update is not False and not all(roll.identity for roll in rolls):
            finder = VersionFinder(previous, file, rolls, self._keys)
            self._versions, self.notes = finder.find(force_update=bool(update))
        if self._versions:
            self.source = self._versions[0].source
        else:
            self.source = os.urandom(SOURCE_ID_BYTES).hex()

        all_rows = [row for rows in previous.rows_by_source.values() for row in rows]
        self._pair_by_id(all_rows)
        self._pair_with_versions()
        if update is not False:
            self._pair_by_time(all_rows)
        for version in self._versions:
            self._pair_edited_rows(version)

    def mark(self, index: int) -> str:
        """Return the id to store with a roll, in the form "source:hash".

        The source is left empty for a roll that has its own id or a time, so that a merge can
        recognise the roll in any copy of the campaign.
        """
        roll = self._rolls[index]
        values = (
            roll.episode.key,
            fold(roll.who),
            fold(roll.label),
            roll.faces,
            roll.total,
            roll.when,
        )
        source = "" if roll.identity or self._keys[index].is_timed else self.source
        return f"{source}:{digest(encode(roll.identity or values))[:MARK_DIGITS]}"

    def changed_session(self, index: int) -> bool:
        """Return whether an edit has moved a row, which was imported before, to another session."""
        old_session = self._previous.key(self.old_rows[index]).session
        return not self._rolls[index].identity and old_session != self._keys[index].session

    def removed_entries(self) -> list[int]:
        """Return the entries, other than struck ones, whose rows the file no longer has."""
        return sorted(
            row.entry
            for version in self._versions
            for row in version.rows
            if row.entry not in self._paired_entries and not row.struck
        )

    def new_row_positions(self) -> dict[int, int | None]:
        """Return index -> where to insert that new row among its source's rows.

        The position is None for a row that goes at the end.
        """
        old_position_by_index = {}
        old_length = 0
        if self._versions:
            version = self._versions[0]
            old_position_by_index = {new: old for old, new in version.likeness.pairs}
            old_length = len(version.rows)
        positions: dict[int, int | None] = {}
        old_rows_above = 0
        for index in range(len(self._rolls)):
            if index in old_position_by_index:
                old_rows_above = old_position_by_index[index] + 1
            if index not in self.old_rows:
                new_rows_above = len(positions)
                is_at_end = old_rows_above >= old_length
                positions[index] = None if is_at_end else old_rows_above + new_rows_above
        return positions

    # The ways to pair rows, from the most certain to the least

    def _pair_by_id(self, rows: Sequence[PreviousRow]) -> None:
        indexes = [index for index, roll in enumerate(self._rolls) if roll.identity]
        self._pair_equal(indexes, self.mark, rows, lambda row: row.roll.mark)

    def _pair_with_versions(self) -> None:
        """Pair the rows that line up with an earlier version, and then those that have moved."""
        for version in self._versions:
            for old_position, index in version.likeness.pairs:
                self._pair(index, version.rows[old_position])
        indexes = range(len(self._rolls))
        for version in self._versions:
            self._pair_equal(indexes, self._keys.__getitem__, version.rows, self._previous.key)

    def _pair_by_time(self, rows: Sequence[PreviousRow]) -> None:
        """Pair the timed rows that are equal, and then those that differ only in their result."""
        indexes = [
            index
            for index, key in enumerate(self._keys)
            if key.is_timed and not self._rolls[index].identity
        ]
        self._pair_equal(indexes, self._keys.__getitem__, rows, self._previous.key)
        self._pair_equal(
            indexes,
            lambda index: _without_result(self._keys[index]),
            rows,
            lambda row: _without_result(self._previous.key(row)),
        )

    def _pair_edited_rows(self, version: EarlierFile) -> None:
        """In each gap between rows that line up, pair each removed row with a similar new row."""
        before_start = (-1, -1)
        after_end = (len(version.rows), len(self._rolls))
        anchors = [before_start, *version.likeness.pairs, after_end]
        for (old_above, new_above), (old_below, new_below) in pairwise(anchors):
            old_gap = version.rows[old_above + 1 : old_below]
            new_gap = range(new_above + 1, new_below)
            removed = [row for row in old_gap if row.entry not in self._paired_entries]
            added = [index for index in new_gap if index not in self.old_rows]
            for row in removed:
                old_key = self._previous.key(row)
                scores = {
                    index: _similarity(old_key, self._keys[index])
                    for index in added[:EDIT_LOOKAHEAD]
                }
                best = max(scores, key=scores.__getitem__, default=None)
                if best is not None and scores[best] >= MIN_SIMILARITY:
                    self._pair(best, row)
                    added.remove(best)

    def _pair_equal(
        self,
        indexes: Iterable[int],
        key_of_index: Callable[[int], Hashable],
        rows: Sequence[PreviousRow],
        key_of_row: Callable[[PreviousRow], Hashable],
    ) -> None:
        """Pair each unpaired roll with the first unpaired earlier row that has the same key."""
        unpaired = [index for index in indexes if index not in self.old_rows]
        if not unpaired or not rows:
            return
        # Each list is in reverse order, so that `pop` takes the earliest row.
        rows_by_key = defaultdict(list)
        for row in reversed(rows):
            if row.entry not in self._paired_entries:
                rows_by_key[key_of_row(row)].append(row)
        for index in unpaired:
            if equal_rows := rows_by_key.get(key_of_index(index)):
                self._pair(index, equal_rows.pop())

    def _pair(self, index: int, row: PreviousRow) -> None:
        """Record that a roll is an earlier row, unless either of them is already paired."""
        if index not in self.old_rows and row.entry not in self._paired_entries:
            self.old_rows[index] = row
            self._paired_entries.add(row.entry)


def _without_result(key: RowKey) -> Hashable:
    return key.session, key.who, key.label, key.when


def _similarity(old: RowKey, new: RowKey) -> float:
    """Return the share of two rows' values that agree, ignoring values that neither row has.

    Two rows that have nothing but a result always reach `MIN_SIMILARITY`. Rows in different
    sessions reach it only if everything else agrees.
    """
    details = [(old.who, new.who), (old.label, new.label), (old.when, new.when)]
    agreements = [before == after for before, after in details if before or after]
    same_faces = old.faces == new.faces
    same_total = old.total == new.total
    if old.session != new.session:
        return MIN_SIMILARITY if same_faces and same_total and all(agreements) else 0
    result_agrees = (
        (same_faces and same_total)
        or (same_faces and len(old.faces) > 0)
        or (same_total and old.total is not None)
    )
    result_score = 1 if result_agrees else CHANGED_RESULT_SCORE
    return (sum(agreements) + result_score) / (len(agreements) + 1)
