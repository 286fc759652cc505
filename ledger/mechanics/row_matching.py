"""Lines up two lists of rows, as a diff does, and measures whether their likeness could be chance.

Evidence is measured in bits. Each bit halves the chance that two unrelated lists would be so alike.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from math import log2
from typing import NamedTuple

Rows = Sequence[Hashable]
# The indexes of two equal rows, in the old list and in the new list.
Pair = tuple[int, int]

# The bits of evidence at which a likeness is probably not chance, and at which it cannot be.
LIKELY = 14
CERTAIN = 40
# Thresholds for the share of rows that match.
HALF = 0.5
MOST = 0.75

# Lists are compared row by row only if the product of their lengths is at most this. difflib takes
# quadratic time when rows repeat, as the faces of a die do.
MAX_ROW_COMPARISONS = 100_000
# Longer lists are compared by *runs*: sliding windows of rows, with one of these lengths.
RUN_LENGTHS = (1, 4, 8, 16)


class Likeness(NamedTuple):
    pairs: list[Pair]  # in rising order of both indexes
    share: float  # the share of the shorter list that is paired
    bits: float  # the evidence that the lists are related

    def is_version(self, *, same_name: bool) -> bool:
        """Return whether the lists are two versions of one file.

        Weaker evidence is enough if the files have the same name.
        """
        if same_name:
            return self.share >= HALF and self.bits > 0
        return self.share >= MOST and self.bits > LIKELY


def likeness(old: Rows, new: Rows, row_bits: Sequence[float]) -> Likeness:
    """Compare two lists. `row_bits[i]` is the evidence, in bits, if `new[i]` finds a match."""
    pairs = list(_line_up(old, new))
    counts = Counter([*old, *new])
    bits = 0.0
    for _, new_index in pairs:
        # Matching a frequent row proves little, so a row's rarity caps its evidence.
        other_copies = counts[new[new_index]] - 2
        if other_copies > 0:
            rarity = log2((len(old) + len(new)) / other_copies)
            bits += min(row_bits[new_index], rarity)
        else:
            bits += row_bits[new_index]
    # After a break, the match could have resumed at any row, which makes a coincidence likelier.
    bits -= _count_breaks(pairs, len(old)) * (1 + log2(len(old)))
    return Likeness(pairs, len(pairs) / min(len(old), len(new)), bits)


def _count_breaks(pairs: list[Pair], old_length: int) -> int:
    """Count the places where rows were inserted, changed or removed. Appending is not a break."""
    breaks = 0
    next_old = next_new = 0
    for old_index, new_index in pairs:
        if old_index != next_old or new_index != next_new:
            breaks += 1
        next_old, next_new = old_index + 1, new_index + 1
    if next_old != old_length:
        breaks += 1
    return breaks


def _line_up(
    old: Rows, new: Rows, old_offset: int = 0, new_offset: int = 0, *, use_runs: bool = True
) -> Iterator[Pair]:
    """Yield the pairs of equal rows. The offsets are where these slices start in the full lists."""
    prefix = _common_prefix_length(old, new)
    yield from _consecutive_pairs(old_offset, new_offset, prefix)
    old, new = old[prefix:], new[prefix:]
    old_offset += prefix
    new_offset += prefix

    if len(old) * len(new) <= MAX_ROW_COMPARISONS:
        matcher = SequenceMatcher(None, old, new, autojunk=False)
        for old_start, new_start, size in matcher.get_matching_blocks():
            yield from _consecutive_pairs(old_offset + old_start, new_offset + new_start, size)
    elif use_runs:
        yield from _line_up_by_runs(old, new, old_offset, new_offset)


def _line_up_by_runs(old: Rows, new: Rows, old_offset: int, new_offset: int) -> Iterator[Pair]:
    """Line up long lists by runs of rows, which seldom repeat even where single rows do.

    The gaps between the matching runs are usually short enough to compare row by row.
    """
    length = _distinctive_run_length(old)
    matcher = SequenceMatcher(None, _runs(old, length), _runs(new, length))
    # Move difflib's final, empty block from the end of the runs to the end of the rows.
    blocks = [*matcher.get_matching_blocks()[:-1], (len(old), len(new), 0)]
    old_gap_start = new_gap_start = 0
    for old_start, new_start, size in blocks:
        yield from _line_up(
            old[old_gap_start:old_start],
            new[new_gap_start:new_start],
            old_offset + old_gap_start,
            new_offset + new_gap_start,
            use_runs=False,
        )
        yield from _consecutive_pairs(old_offset + old_start, new_offset + new_start, size)
        old_gap_start, new_gap_start = old_start + size, new_start + size


def _distinctive_run_length(rows: Rows) -> int:
    """Return the shortest of `RUN_LENGTHS` at which about half of the runs or more are distinct."""
    for length in RUN_LENGTHS[:-1]:
        if len(set(_runs(rows, length))) > (len(rows) - length) / 2:
            return length
    return RUN_LENGTHS[-1]


def _runs(rows: Rows, length: int) -> Rows:
    """Return every run of `length` consecutive rows. The runs overlap."""
    return [tuple(rows[start : start + length]) for start in range(len(rows) - length + 1)]


def _common_prefix_length(old: Rows, new: Rows) -> int:
    for index, (old_row, new_row) in enumerate(zip(old, new, strict=False)):
        if old_row != new_row:
            return index
    return min(len(old), len(new))


def _consecutive_pairs(old_start: int, new_start: int, count: int) -> Iterator[Pair]:
    return ((old_start + step, new_start + step) for step in range(count))
