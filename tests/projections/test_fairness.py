"""The statistics: the chi-square test, Holm's method, and the percentile of a sum of dice."""

import random
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from projections.fairness import ALPHA, chi_square, holm, p_value, percentile


@pytest.mark.parametrize(
    ("statistic", "sides", "p"),
    [
        (3.841, 2, 0.05),
        (5.991, 3, 0.05),
        (15.086, 6, 0.01),
        (19.675, 12, 0.05),
        (30.144, 20, 0.05),
        (43.820, 20, 0.001),
        (123.225, 100, 0.05),
    ],
)
def test_the_chi_square_tail_matches_its_critical_values(statistic, sides, p):
    assert p_value(statistic, sides) == pytest.approx(p, rel=0.002)


def test_holms_method_raises_the_smallest_p_value_most_and_keeps_their_order():
    assert holm([0.04, 0.01, 0.03, 0.5]) == pytest.approx([0.09, 0.04, 0.09, 0.5])


def test_a_table_of_fair_dice_is_seldom_accused():
    chance = random.Random(0)

    def accused():
        dice = [Counter(chance.choices(range(12), k=100)) for _ in range(10)]
        return min(holm([p_value(chi_square(die, 12), 12) for die in dice])) < ALPHA

    assert sum(accused() for _ in range(400)) <= 400 * 0.07


def by_size(sizes, faces):
    return {
        size: Counter(face for sides, face in zip(sizes, faces, strict=True) if sides == size)
        for size in sizes
    }


@pytest.mark.parametrize("sizes", [(20,), (2, 2, 2, 2, 2), (12, 12, 6), (4, 6, 10), (3, 100)])
def test_a_percentile_is_what_counting_every_way_gives(sizes):
    ways = list(product(*(range(1, sides + 1) for sides in sizes)))
    sums = [sum(map(Fraction, faces, sizes)) for faces in ways]
    for faces, own in list(zip(ways, sums, strict=True))[:: len(ways) // 19]:
        lower, higher = sum(total < own for total in sums), sum(total > own for total in sums)
        result = percentile(by_size(sizes, faces))
        assert result.share == pytest.approx((lower + len(ways) - higher) / 2 / len(ways))
        assert result.p == pytest.approx(min(1, 2 * (1 - max(lower, higher) / len(ways))))


@pytest.mark.parametrize("sizes", [(20,) * 73, (2,) * 317, (12, 12, 6, 20, 4) * 9])
def test_the_normal_curve_takes_over_where_it_is_close(sizes, monkeypatch):
    chance = random.Random(0)
    pools = [by_size(sizes, [chance.randint(1, sides) for sides in sizes]) for _ in range(50)]
    near = [percentile(pool) for pool in pools]
    monkeypatch.setattr("projections.fairness.MOST_EXACT_WORK", 10**9)
    exact = [percentile(pool) for pool in pools]
    assert near != exact
    for one, other in zip(near, exact, strict=True):
        assert (one.share, one.p) == pytest.approx((other.share, other.p), abs=0.002)
