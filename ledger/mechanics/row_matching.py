"""Lines up two lists of rows, and weighs whether their likeness could be chance."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from math import log2
from typing import NamedTuple

Rows = Sequence[Hashable]
Pairs = list[tuple[int, int]]  # places in the old list and the new one, both rising

# Old rows times new ones. difflib is quadratic where rows repeat, as the faces of a die do.
ROW_BY_ROW = 100_000
# In bits: a likeness that is hardly chance, and one that cannot be.
LIKELY, CERTAIN = 14, 40


class Likeness(NamedTuple):
    pairs: Pairs
    share: float  # of the shorter list
    bits: float  # each one halves the chance that two separate lists would be so alike

    def is_version(self, *, same_name: bool) -> bool:
        """Whether the lists are two versions of one file. A shared name lowers the bar."""
        share, bits = (0.5, 0) if same_name else (0.75, LIKELY)
        return self.share >= share and self.bits > bits


def likeness(old: Rows, new: Rows, worth: Sequence[float]) -> Likeness:
    """`worth` is how many bits of chance each new row holds. Each break in the run costs some."""
    pairs, counts = list(_pairs(old, new)), Counter([*old, *new])
    ends = [(-1, -1), *pairs]
    breaks = sum((i - a, j - b) != (1, 1) for (a, b), (i, j) in pairwise(ends))
    breaks += ends[-1][0] != len(old) - 1
    # A row that both lists are full of proves little.
    rarity = {row: log2(counts.total() / (n - 2)) for row, n in counts.items() if n > 2}
    bits = sum(min(worth[at], rarity.get(new[at], worth[at])) for _, at in pairs)
    cost = breaks * (1 + log2(len(old)))
    return Likeness(pairs, len(pairs) / min(len(old), len(new)), bits - cost)


def _pairs(
    old: Rows, new: Rows, i: int = 0, j: int = 0, long: bool = True
) -> Iterator[tuple[int, int]]:
    same = next((at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), None)
    same = min(len(old), len(new)) if same is None else same
    yield from ((i + at, j + at) for at in range(same))
    old, new, i, j = old[same:], new[same:], i + same, j + same
    if len(old) * len(new) <= ROW_BY_ROW:
        for a, b, size in SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks():
            yield from ((i + a + at, j + b + at) for at in range(size))
    elif long:
        # Runs of rows are rare where single rows are not. What lies between them is short.
        width = next((w for w in (1, 4, 8) if 2 * len(set(_runs(old, w))) > len(old) - w), 16)
        x = y = 0
        blocks = SequenceMatcher(None, _runs(old, width), _runs(new, width)).get_matching_blocks()
        for a, b, size in (*blocks[:-1], (len(old), len(new), 0)):
            yield from _pairs(old[x:a], new[y:b], i + x, j + y, long=False)
            yield from ((i + a + at, j + b + at) for at in range(size))
            x, y = a + size, b + size


def _runs(rows: Rows, width: int) -> Rows:
    return [tuple(rows[at : at + width]) for at in range(len(rows) - width + 1)]
