"""Decides whether a new file is an updated version of any file that was imported before.

The evidence is measured in bits, as `mechanics.row_matching` explains. Less evidence is needed if
the two files have the same name.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from math import log2
from typing import Literal, NamedTuple

from ledger.core.refusals import Refusal
from ledger.core.text import counted
from ledger.importers.model import Roll
from ledger.importers.reimport.previous import PreviousImports, PreviousRow, RowKey
from ledger.mechanics.row_matching import CERTAIN, HALF, LIKELY, MOST, Likeness, likeness

# Estimates of the evidence, in bits, that each value of a matching row gives. A face gives the
# logarithm of its die's size.
TOTAL_BITS = 4
TOTAL_BESIDE_FACES_BITS = 1
ROLLER_BITS = 1
LABEL_BITS = 1
SESSION_BITS = 2
TIME_BITS = 8

# A new file that has every row of an earlier file, in another order, may be a version of it. The
# earlier file must have at least MIN_REORDERED_ROWS rows. Those must make up REORDERED_SHARE of the
# new file if the two have the same name, and all of the new file otherwise.
MIN_REORDERED_ROWS = 14
REORDERED_SHARE = 0.8

ROLLS_IN_PREVIEW = 3

Verdict = Literal["version", "unsure", "unrelated"]


class EarlierFile(NamedTuple):
    """A file that was imported before, and how the new file compares with it."""

    source: str
    rows: list[PreviousRow]
    likeness: Likeness
    same_name: bool
    verdict: Verdict

    @property
    def name(self) -> str:
        """The name under which it was most recently imported."""
        return max(self.rows, key=lambda row: row.entry).roll.file


class VersionFinder:
    """Compares a new file, whose `rolls` have these `keys`, with each earlier file."""

    def __init__(
        self, previous: PreviousImports, file: str, rolls: Sequence[Roll], keys: list[RowKey]
    ) -> None:
        self._previous = previous
        self._file = file
        self._rolls = rolls
        self._keys = keys
        self._row_bits = [_bits_of_evidence(key) for key in keys]

    def find(self, *, force_update: bool) -> tuple[list[EarlierFile], list[str]]:
        """Return the new file's earlier versions, best match first, and any notes for the user.

        If the answer is in doubt, refuse. With `force_update`, take the best candidate instead.
        """
        candidates = [
            self._compare(source, rows) for source, rows in self._previous.rows_by_source.items()
        ]
        candidates.sort(key=lambda file: (file.likeness.bits, file.same_name), reverse=True)
        versions = _distinct_versions(candidates)
        doubtful = [file for file in candidates if file.verdict == "unsure"]
        namesakes = [file for file in candidates if file.same_name]
        if not versions and force_update:
            versions = (doubtful or namesakes or candidates)[:1]
        elif not versions and doubtful:
            raise self._ask_whether_version(doubtful[0])

        notes = []
        if versions and versions[0].name != self._file:
            notes.append(
                f"This file was read as a new version of {versions[0].name}. "
                "With --new it would be read as different rolls."
            )
        elif namesakes and not versions:
            notes.append(
                f"This file has little in common with the earlier {self._file}, so it was read as "
                "different rolls. With --update it would be read as a new version."
            )
        return versions, notes

    def _compare(self, source: str, rows: list[PreviousRow]) -> EarlierFile:
        """Judge one earlier file, trying each kind of likeness from the strongest down."""
        old = [self._previous.key(row) for row in rows]
        new = self._keys
        same_name = any(row.roll.file == self._file for row in rows)
        in_order = likeness(old, new, self._row_bits)

        def judged(verdict: Verdict, evidence: Likeness = in_order) -> EarlierFile:
            return EarlierFile(source, rows, evidence, same_name, verdict)

        if old == new or in_order.is_version(same_name=same_name):
            return judged("version")

        shared = Counter(old) & Counter(new)
        if self._is_reordered_version(shared, len(old), same_name):
            return judged("version")

        # If a name was changed throughout, or a column was added, the results still line up.
        old_results = [_session_and_result(key) for key in old]
        new_results = [_session_and_result(key) for key in new]
        by_result = likeness(old_results, new_results, [TOTAL_BITS] * len(new))
        if by_result.share >= MOST and by_result.bits >= _bits_needed(same_name):
            return judged("version" if same_name else "unsure", by_result)

        rows_needed = max(MIN_REORDERED_ROWS, len(new) * (REORDERED_SHARE if same_name else 1))
        if shared.total() == len(old) and len(old) >= rows_needed:
            return judged("unsure")

        overlaps = in_order.bits >= (LIKELY if in_order.share >= HALF else CERTAIN)
        # Rows with a time are recognised in any file, so there is no need to ask about them.
        if overlaps and not all(new[index].is_timed for _, index in in_order.pairs):
            return judged("unsure")
        return judged("unrelated")

    def _is_reordered_version(
        self, shared: Counter[RowKey], old_count: int, same_name: bool
    ) -> bool:
        """Return whether the files share too many rows, in any order, for that to be chance."""
        new_count = len(self._keys)
        bits_by_key = dict(zip(self._keys, self._row_bits, strict=True))
        # A row that may match at any position gives less evidence than a row in sequence.
        position_bits = log2(max(old_count, new_count))
        bits = sum(bits_by_key[key] - position_bits for key in shared)
        if shared.total() == old_count == new_count:
            return same_name or bits >= LIKELY
        shares_most_rows = shared.total() >= MOST * min(old_count, new_count)
        return shares_most_rows and bits >= _bits_needed(same_name)

    def _ask_whether_version(self, earlier: EarlierFile) -> Refusal:
        unmatched_old = Counter(self._previous.key(row) for row in earlier.rows)
        differing = []
        for roll, key in zip(self._rolls, self._keys, strict=True):
            if unmatched_old[key] > 0:
                unmatched_old[key] -= 1
            else:
                differing.append(roll)
        return Refusal(
            f"{self._file} is partly like the {earlier.name} that was imported before: it may be a "
            "new version of that file, or hold different rolls.",
            f"With --update, it has {_count_and_preview(differing, 'new or edited roll')}.",
            f"With --new, it has {_count_and_preview(self._rolls, 'new roll')}.",
        )


def _distinct_versions(candidates: list[EarlierFile]) -> list[EarlierFile]:
    """Return the candidates that are versions, except any that mostly repeats a better match.

    There can be several, because the files of two sessions may have been pasted into one.
    """
    versions = []
    claimed: set[int] = set()
    for candidate in candidates:
        matched = {new_index for _, new_index in candidate.likeness.pairs}
        if candidate.verdict == "version" and len(matched & claimed) <= HALF * len(matched):
            versions.append(candidate)
            claimed |= matched
    return versions


def _bits_needed(same_name: bool) -> int:
    return LIKELY if same_name else CERTAIN


def _bits_of_evidence(key: RowKey) -> float:
    """Estimate how unlikely it is, in bits, that an unrelated row would equal this one."""
    bits: float = sum(log2(face.sides) for face in key.faces)
    if key.total is not None:
        bits += TOTAL_BESIDE_FACES_BITS if key.faces else TOTAL_BITS
    if key.who:
        bits += ROLLER_BITS
    if key.label:
        bits += LABEL_BITS
    if key.session:
        bits += SESSION_BITS
    if key.when:
        bits += TIME_BITS
    return bits


def _session_and_result(key: RowKey) -> Hashable:
    result = sum(die.face for die in key.faces) if key.total is None else key.total
    return key.session, result


def _count_and_preview(rolls: Sequence[Roll], noun: str) -> str:
    count = counted(len(rolls), noun)
    if not rolls:
        return count
    preview = "; ".join(roll.summary() for roll in rolls[:ROLLS_IN_PREVIEW])
    return f"{count}, starting with {preview}"
