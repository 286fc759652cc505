"""The statistics that say whether dice fell as fair dice would.

There are two questions, and each has its own test:

- Did every face of a die come up about equally often? `chi_square` measures how uneven the counts
  are, and `p_value` says how often a fair die would be at least that uneven.
- Did some dice fall unusually high or low? `percentile` adds them up, and compares their sum with
  all the sums that the same dice could have made.

Both tests give a p-value: the chance that fair dice would give a result at least as extreme. A
small p-value is a sign of bias or of real luck. A report runs many tests, so some p-values will be
small by accident. `holm` corrects for these multiple comparisons.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate
from statistics import NormalDist
from typing import NamedTuple

# The significance level: a result counts if its adjusted p-value is below this. It caps the chance
# of any false positive among a report's verdicts on dice, or among its verdicts on people.
ALPHA = 0.05
# The chi-square test is an approximation. By the usual rule, it can be trusted once each face is
# expected to have come up this many times.
EXPECTED_PER_FACE = 5
# The budget for computing the exact distribution, which costs (number of dice) * (highest score).
# Above the budget, the normal approximation is used, and gives nearly the same answer.
MOST_EXACT_WORK = 100_000

# number of sides -> face -> how many times that face came up
Faces = defaultdict[int, Counter[int]]
# Which dice were rolled, as (sides, number of dice) pairs: 2d6 + d20 is ((6, 2), (20, 1)).
Pool = tuple[tuple[int, int], ...]


class Percentile(NamedTuple):
    """How high some dice fell, compared with all the ways in which they could have fallen."""

    scaled_mean: float  # the mean of (face - 0.5) / sides, which is 0.5 for any size of fair die
    share: float  # the fraction of possible rolls with a lower sum, counting ties as half
    z_score: float  # `share` as a z-score, which still differs where two shares round to 1
    p: float  # the two-sided p-value: the chance of a sum at least this far from the mean
    smallest_p: float  # what `p` would be if every die showed its highest face


def no_faces() -> Faces:
    """Return an empty count, in which any size of die and any face starts at 0."""
    return defaultdict(Counter)


def pooled(groups: Iterable[Faces]) -> Faces:
    """Add several counts of faces together."""
    together = no_faces()
    for faces in groups:
        for sides, counts in faces.items():
            together[sides].update(counts)
    return together


def percentile(faces: Mapping[int, Counter[int]]) -> Percentile:
    """Return how high these dice fell, among all the ways in which they could have fallen.

    Each face is divided by the size of its die, so that one d100 does not outweigh ten d6s. To stay
    in integers, the result is multiplied by `scale`, the least common multiple of the sizes. So a
    face scores `(face - 1) * scale / sides` points: with a d4 and a d6, `scale` is 12, and a 3
    scores 6 points on the d4 and 4 points on the d6.
    """
    pool = tuple(sorted((sides, counts.total()) for sides, counts in faces.items()))
    dice_count = sum(count for _, count in pool)
    scale = math.lcm(*faces)
    most_points = sum(count * (sides - 1) * (scale // sides) for sides, count in pool)
    points = sum(
        times * (face - 1) * (scale // sides)
        for sides, counts in faces.items()
        for face, times in counts.items()
    )
    # (points - expected points) / scale, where the expected points are half of `most_points`.
    excess = (2 * points - most_points) / (2 * scale)
    if dice_count * most_points <= MOST_EXACT_WORK:
        share, z_score, p = _exact_statistics(pool, scale, points, most_points)
    else:
        share, z_score, p = _approximate_statistics(pool, scale, excess)
    return Percentile(
        scaled_mean=0.5 + excess / dice_count,
        share=share,
        z_score=z_score,
        p=min(p, 1.0),
        smallest_p=2 * math.prod(sides**-count for sides, count in pool),
    )


def _exact_statistics(
    pool: Pool, scale: int, points: int, most_points: int
) -> tuple[float, float, float]:
    """Return the exact share, z-score and p-value, by counting the ways to make each sum."""
    ways_below = _ways_below(pool, scale)
    all_ways = ways_below[-1]

    def share_below(total: int) -> float:
        # Averaging the ways below `total` and the ways up to `total` counts ties as half.
        return (ways_below[total] + ways_below[total + 1]) / (2 * all_ways)

    # The distribution is symmetric, so a high sum can be mirrored into the lower tail. That keeps
    # precision: a float can hold a share very close to 0, but not one very close to 1.
    mirrored = min(points, most_points - points)
    z_score = math.copysign(NormalDist().inv_cdf(share_below(mirrored)), 2 * points - most_points)
    p = 2 * ways_below[mirrored + 1] / all_ways
    return share_below(points), z_score, p


def _approximate_statistics(pool: Pool, scale: int, excess: float) -> tuple[float, float, float]:
    """Return the approximate share, z-score and p-value, taking the sum to be normal."""
    # The variance of face / sides is (1 - 1 / sides²) / 12, and the variances of dice add up.
    standard_deviation = math.sqrt(sum(count * (1 - sides**-2) for sides, count in pool) / 12)
    z_score = excess / standard_deviation
    # Continuity correction: the sum is discrete and the normal curve is not, so subtract half a
    # point.
    distance = abs(excess) - 1 / (2 * scale)
    p = math.erfc(distance / standard_deviation / math.sqrt(2))
    return NormalDist().cdf(z_score), z_score, p


@lru_cache(maxsize=64)
def _ways_below(pool: Pool, scale: int) -> list[int]:
    """Return a list whose item `n` is the number of ways for a pool to score under `n` points."""
    # `ways[n]` is the number of ways for the dice so far to score exactly `n` points.
    ways = [1]
    for sides, count in pool:
        points_per_face = scale // sides
        for _ in range(count):
            # Convolve with one more die. Each new `ways[total]` is the sum of `sides` old values,
            # spaced `points_per_face` apart. That is a sliding window: take the sum at `total -
            # points_per_face`, add the newest term, and subtract the oldest.
            old_ways = ways + [0] * (scale - points_per_face)
            ways = old_ways.copy()
            for total in range(points_per_face, len(ways)):
                oldest_term = old_ways[total - scale] if total >= scale else 0
                ways[total] += ways[total - points_per_face] - oldest_term
    return [0, *accumulate(ways)]


def chi_square(faces: Mapping[int, int], sides: int) -> float:
    """Return Pearson's chi-square statistic, which is 0 if every face came up equally often.

    It is the sum, over all faces, of (count - expected)² / expected. The formula here is the same
    sum rearranged, so that faces which never came up need not be listed.
    """
    rolls = sum(faces.values())
    if not rolls:
        return 0.0
    sum_of_squares = sum(times * times for times in faces.values())
    return (sides * sum_of_squares - rolls * rolls) / rolls


def p_value(statistic: float, sides: int) -> float:
    """Return the chance that a fair die gives a chi-square statistic at least this large.

    This is the upper tail of the chi-square distribution. For a whole number of degrees of freedom
    the tail is a finite sum, so no statistics library has to be installed and loaded for it.
    """
    degrees_of_freedom = sides - 1
    x = statistic / 2
    if x <= 0 or degrees_of_freedom == 0:
        return 1.0
    # Each term is x^k * e^-x / k!. The powers k are 0, 1, 2... for even degrees of freedom, and
    # 0.5, 1.5, 2.5... for odd. Logarithms keep the terms of a large die from overflowing.
    is_odd = degrees_of_freedom % 2 == 1
    first_power = 0.5 if is_odd else 0.0
    powers = (first_power + index for index in range(degrees_of_freedom // 2))
    tail = math.fsum(math.exp(k * math.log(x) - x - math.lgamma(k + 1)) for k in powers)
    if is_odd:
        tail += math.erfc(math.sqrt(x))
    return min(1.0, tail)


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjust p-values for being tested together, by Holm's method, and return them in order.

    Of n p-values, the smallest is multiplied by n, the next by n - 1, and so on. A running maximum
    keeps the results monotonic, and they are capped at 1. The method is valid even when the tests
    are not independent, as when they share dice.
    """
    count = len(p_values)
    smallest_first = sorted(range(count), key=lambda index: p_values[index])
    adjusted = [1.0] * count
    highest_so_far = 0.0
    for rank, index in enumerate(smallest_first):
        highest_so_far = max(highest_so_far, min(1.0, p_values[index] * (count - rank)))
        adjusted[index] = highest_so_far
    return adjusted
