"""The work that odds may take, counted in runs of a rule and on a made-up clock."""

import tracemalloc
from fractions import Fraction
from functools import reduce
from itertools import count, product
from math import comb

import icepool
import pytest

from ledger.dice import budget
from ledger.dice.budget import Budget, TooMany
from ledger.dice.counting import chances
from ledger.dice.notation import parse
from ledger.dice.terms import MOST_AGAIN
from ledger.dice.totals import totals
from ledger.kit.game import Game
from tests.queries.test_odds import asked, exact
from tests.web.screens import crowded

d = icepool.d


@pytest.fixture
def fight():
    """Five characters and eighteen adversaries."""
    return crowded().given("foe add Mudling --count 12")


@pytest.fixture
def runs(monkeypatch):
    """Each run of a rule, which takes a millisecond on the clock that budgets read."""
    made, decide = [], Game.decide

    def counted(game, table, command, *rest, **options):
        made.append(command)
        return decide(game, table, command, *rest, **options)

    monkeypatch.setattr(Game, "decide", counted)
    monkeypatch.setattr(budget, "thread_time", lambda: len(made) / 1000)
    monkeypatch.setattr("projections.odds.MOST_SECONDS", 1.4)
    return made


def test_loose_dice_with_very_many_totals_are_answered_without_a_run_for_each(fight, runs):
    found = fight.json("odds 10d10000")
    assert (len(found["totals"]), found["mean"], len(runs)) == (99_991, "50005/1", 1)
    assert Fraction(found["totals"]["15"]) == Fraction(comb(14, 9), 10_000**10)


def test_an_attack_on_every_adversary_with_two_helpers_is_answered(fight, runs):
    line = "attack foes --by mira --helper bram --helper odo"
    assert asked(fight, line, "totals") == exact(2 @ d(12) + d(6).highest(2) + 3)
    assert len(runs) < 400


def test_a_count_that_cannot_finish_is_given_up_early(fight, runs):
    assert "too large to count exactly" in fight.refused("odds 'damage mudling1 9d10000'")
    assert len(runs) < 250


def test_a_count_that_nearly_finishes_stops_at_the_limit(fight, runs):
    assert "too large to count exactly" in fight.refused("odds 'damage mudling1 d2000'")
    assert 1400 <= len(runs) < 1410


def test_cases_do_not_each_keep_a_copy_of_the_table(fight):
    fight.when("odds 'damage mira d2'")
    tracemalloc.start()
    try:
        fight.when("odds 'damage mira d2000'")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 8 * 2**20


@pytest.mark.parametrize(
    "text", ["1000d2kh900", "900d6", "30d6!", "8d6!dl1", "40d10!!kh20", "d300*d300"]
)
def test_every_way_of_adding_up_a_roll_watches_the_clock(monkeypatch, text):
    monkeypatch.setattr(budget, "thread_time", count().__next__)
    with pytest.raises(TooMany):
        totals(parse(text), Budget(100_000, seconds=100))


def test_a_large_pool_that_explodes_is_answered(table):
    assert asked(table, "20d6!", "totals") == exact(20 @ d(6).explode(depth=MOST_AGAIN))


@pytest.mark.parametrize("join", [max, lambda first, face: (first - face) % 5])
def test_dice_that_are_rolled_together_have_the_chances_of_every_face(join):
    dice = [("a", 4), ("b", 6), ("c", 3)]
    values = [reduce(join, faces) for faces in product(range(1, 5), range(1, 7), range(1, 4))]
    found = chances(lambda fall: reduce(join, fall.roll_together(dice, join)), 10)
    assert found == {value: Fraction(values.count(value), 72) for value in values}
