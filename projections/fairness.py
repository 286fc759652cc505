"""Whether a die's faces are as even as a fair die's would be."""

import math
from collections.abc import Mapping, Sequence

# The chance of wrongly calling any die in one report uneven.
ALPHA = 0.05
# The usual floor for the chi-square approximation.
EXPECTED_PER_FACE = 5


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
