"""Counting every way that dice can fall gives exact chances, within a budget."""

from collections import Counter
from fractions import Fraction
from functools import reduce
from itertools import product

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ledger.dice import budget
from ledger.dice.budget import Budget, TooManyCases
from ledger.dice.counting import chances
from ledger.dice.notation import parse
from ledger.dice.totals import totals
from tests.support.odds import exact

d = icepool.d


TERMS = st.tuples(
    st.sampled_from("+-"),
    st.integers(1, 6),
    st.integers(1, 12),
    st.sampled_from(["", "kh", "kl"]),
    st.integers(1, 6),
)


@settings(max_examples=60)
@given(st.lists(TERMS, min_size=1, max_size=3), st.integers(0, 9))
def test_any_written_roll_agrees_with_icepool(terms, constant):
    text, die = str(constant), icepool.Die([constant])
    for sign, count, sides, way, keep in terms:
        keep = min(keep, count) if way else count
        text += f"{sign}{count}d{sides}{way and f'{way}{keep}'}"
        term = d(sides).lowest(count, keep) if way == "kl" else d(sides).highest(count, keep)
        die = die + term if sign == "+" else die - term
    assert chances(lambda dice: parse(text).roll(dice).total, 1000) == exact(die)


@pytest.mark.parametrize(
    "rule",
    [
        lambda roll: roll() - roll(),
        lambda roll: [roll(), roll(), roll()][1],
        lambda roll: (first := roll()) + (roll() if first == 4 else 0),
        lambda roll: (first := roll()) + (roll() if first == 1 else 0),
        lambda roll: sorted([roll(), roll(), roll()])[1],
    ],
)
def test_like_dice_are_a_pool_only_where_the_rule_treats_them_as_one(rule):
    expected = Counter()
    for faces in product(range(1, 5), repeat=3):
        expected[rule(iter(faces).__next__)] += Fraction(1, 64)
    assert chances(lambda dice: rule(lambda: dice.roll("", 4)), 1000) == expected


def test_what_is_too_large_is_refused_after_one_try():
    tries = []
    with pytest.raises(TooManyCases):
        chances(lambda dice: tries.append([dice.roll(str(n), 20) for n in range(9)]), 10**5)
    assert len(tries) == 1


@pytest.mark.parametrize(
    "text", ["1000d2kh900", "900d6", "30d6!", "8d6!dl1", "40d10!!kh20", "d300*d300"]
)
def test_every_way_of_adding_up_a_roll_watches_the_clock(monkeypatch, text):
    monkeypatch.setattr(budget, "thread_time", iter(range(10**9)).__next__)
    with pytest.raises(TooManyCases):
        totals(parse(text), Budget(100_000, seconds=100))


@pytest.mark.parametrize("join", [max, lambda first, face: (first - face) % 5])
def test_dice_that_are_rolled_together_have_the_chances_of_every_face(join):
    dice = [("a", 4), ("b", 6), ("c", 3)]
    values = [reduce(join, faces) for faces in product(range(1, 5), range(1, 7), range(1, 4))]
    counted = chances(lambda fall: reduce(join, fall.roll_together(dice, join)), 10)
    assert counted == {value: Fraction(values.count(value), 72) for value in values}
