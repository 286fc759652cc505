"""Whether dice fell as fair ones would: as evenly, and neither higher nor lower."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate
from statistics import NormalDist
from typing import NamedTuple

# The chance of wrongly calling any die in one report uneven.
ALPHA = 0.05
# The usual floor for the chi-square approximation.
EXPECTED_PER_FACE = 5
# Dice times possible sums. Past this, counting every way is slow and the normal curve is close.
EXACT_WORK = 100_000

# How often each face came up, by the size of the die.
Faces = defaultdict[int, Counter[int]]


class Percentile(NamedTuple):
    """Where some dice stand among all the ways that they could have fallen."""

    height: float  # the mean of (face - 0.5) / sides, which is 0.5 for a fair die of any size
    share: float  # of the ways that are lower, with half of those that tie
    score: float  # `share` in standard deviations, which still tells apart shares next to 1
    p: float  # the chance of being this far from the middle, on either side
    least_p: float  # what `p` would be if every die showed its top face


def pooled(groups: Iterable[Faces]) -> Faces:
    together: Faces = defaultdict(Counter)
    for faces in groups:
        for sides, seen in faces.items():
            together[sides].update(seen)
    return together


def percentile(faces: Mapping[int, Counter[int]]) -> Percentile:
    """Each die is scaled to the same range, so that one d100 does not outweigh ten d6s."""
    pool = tuple(sorted((sides, seen.total()) for sides, seen in faces.items()))
    dice, scale = sum(count for _, count in pool), math.lcm(*faces)
    most = sum(count * (sides - 1) * (scale // sides) for sides, count in pool)
    got = sum(
        times * (face - 1) * (scale // sides)
        for sides, seen in faces.items()
        for face, times in seen.items()
    )
    excess = (2 * got - most) / (2 * scale)
    if dice * most <= EXACT_WORK:
        below = _ways_below(pool, scale)
        share = (below[got] + below[got + 1]) / (2 * below[-1])
        # From the nearer end, where a float still has digits to spare.
        near = min(got, most - got)
        tail = (below[near] + below[near + 1]) / (2 * below[-1])
        score = math.copysign(NormalDist().inv_cdf(tail), excess)
        p = 2 * below[near + 1] / below[-1]
    else:
        spread = math.sqrt(sum(count * (1 - sides**-2) for sides, count in pool) / 12)
        score = excess / spread
        share = NormalDist().cdf(score)
        p = math.erfc((abs(excess) - 1 / (2 * scale)) / spread / math.sqrt(2))
    least_p = 2 * math.prod(sides**-count for sides, count in pool)
    return Percentile(0.5 + excess / dice, share, score, min(p, 1.0), least_p)


@lru_cache(maxsize=64)
def _ways_below(pool: tuple[tuple[int, int], ...], scale: int) -> list[int]:
    """For each scaled sum from 0, how many ways these (sides, count) have of making less."""
    ways = [1]
    for sides, count in pool:
        step = scale // sides
        for _ in range(count):
            # A running sum over the die's faces: one comes into the window as one leaves it.
            before = ways + [0] * (scale - step)
            ways = before.copy()
            for at in range(step, len(ways)):
                ways[at] += ways[at - step] - (before[at - scale] if at >= scale else 0)
    return [0, *accumulate(ways)]


def chi_square(faces: Mapping[int, int], sides: int) -> float:
    """Pearson's statistic against equal faces."""
    count = sum(faces.values())
    return (
        (sides * sum(seen * seen for seen in faces.values()) - count * count) / count
        if count
        else 0.0
    )


def p_value(statistic: float, sides: int) -> float:
    """The chance that a fair die is at least this uneven.

    For whole degrees of freedom the chi-square tail is a finite sum, so no statistics library
    has to be installed and loaded for it.
    """
    freedom, half = sides - 1, statistic / 2
    if half <= 0 or not freedom:
        return 1.0
    odd = freedom % 2
    powers = (step + odd / 2 for step in range(freedom // 2))
    tail = math.fsum(math.exp(a * math.log(half) - half - math.lgamma(a + 1)) for a in powers)
    return min(1.0, tail + odd * math.erfc(math.sqrt(half)))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's adjustment for testing many dice at once. It holds even where the tests overlap."""
    adjusted, floor = [1.0] * len(p_values), 0.0
    for rank, at in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        floor = adjusted[at] = max(floor, min(1.0, p_values[at] * (len(p_values) - rank)))
    return adjusted
