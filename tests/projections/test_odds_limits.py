"""The work that odds may take, counted in runs of a rule and on a made-up clock."""

import tracemalloc
from fractions import Fraction
from math import comb

import icepool
import pytest

from ledger.dice import budget
from ledger.dice.terms import MAX_REPEATS
from ledger.kit.game import Game
from tests.support.odds import asked, exact
from tests.web.screens import crowded

d = icepool.d


@pytest.fixture
def fight():
    """Five characters and eighteen adversaries."""
    return crowded().given("foe add Mudling --count 12")


@pytest.fixture
def runs(monkeypatch):
    """Each run of a rule, which takes a millisecond on the clock that budgets read."""
    commands_run, decide = [], Game.decide

    def counted(game, table, command, *rest, **options):
        commands_run.append(command)
        return decide(game, table, command, *rest, **options)

    monkeypatch.setattr(Game, "decide", counted)
    monkeypatch.setattr(budget, "thread_time", lambda: len(commands_run) / 1000)
    monkeypatch.setattr("projections.odds.MOST_SECONDS", 1.4)
    return commands_run


def test_loose_dice_with_very_many_totals_are_answered_without_a_run_for_each(fight, runs):
    odds = fight.json("odds 10d10000")
    assert (len(odds["totals"]), odds["mean"], len(runs)) == (99_991, "50005/1", 1)
    assert Fraction(odds["totals"]["15"]) == Fraction(comb(14, 9), 10_000**10)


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


def test_a_large_pool_that_explodes_is_answered(table):
    assert asked(table, "20d6!", "totals") == exact(20 @ d(6).explode(depth=MAX_REPEATS))
