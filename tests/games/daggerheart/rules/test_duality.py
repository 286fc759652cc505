"""The Duality Dice: what a roll adds up to, and its outcome."""

import pytest

from ledger.games.daggerheart.events.rolls import Rolled
from ledger.games.daggerheart.events.tracks import (
    FearGained,
    HopeGained,
    HopeSpent,
    StressCleared,
    StressMarked,
)


def hope(who, amount=1, lost=0):
    return HopeGained(amount, lost, who=who)


@pytest.mark.parametrize(
    ("faces", "outcome", "total", "follows"),
    [
        ((8, 4), "success-hope", 14, hope("Mira")),
        ((4, 8), "success-fear", 14, FearGained(1)),
        ((7, 4), "failure-hope", 13, hope("Mira")),
        ((4, 7), "failure-fear", 13, FearGained(1)),
        ((1, 1), "critical", 4, hope("Mira")),
    ],
)
def test_the_duality_dice(story, faces, outcome, total, follows):
    story.when("roll mira agility --vs 14", rolls=faces).then(Rolled, follows)
    assert (story.event(Rolled).outcome, story.event(Rolled).total) == (outcome, total)


def test_a_critical_clears_a_stress_too(story):
    story.given(StressMarked("Mira", 2)).when("roll mira 5,5")
    story.then(Rolled, hope("Mira"), StressCleared("Mira", 1))


@pytest.mark.parametrize(
    ("options", "further", "total"),
    [
        ("--adv", [3], 16),
        ("--dis", [3], 10),
        ("--adv --dis", [], 13),
        ("--adv --helper bram", [2, 5], 18),
        ("--adv --helper bram", [5, 2], 18),
        ("--dis --helper bram", [2, 5], 16),
        ("-x sailor --bonus d4 -1", [4], 18),
    ],
)
def test_only_the_highest_advantage_die_counts(story, options, further, total):
    story.when(f"roll mira {options}", rolls=[9, 4, *further])
    assert story.event(Rolled).total == total


def test_experiences_and_help_are_paid_for_first(story):
    story.when("roll mira 3,4,1 -x sailor --helper bram").then(
        HopeSpent("Mira", 1), HopeSpent("Bram", 1), Rolled, FearGained(1)
    )


def test_a_reaction_gives_nothing(story):
    story.when("roll mira 9,4 --reaction --vs 13").then(Rolled)
    assert story.event(Rolled).outcome == "success"


@pytest.mark.parametrize(
    ("words", "total", "outcome"),
    [
        ("agility --vs 15 --dice 9,4", 15, "success-hope"),
        ("agility --vs 16 --dice 9,4", 15, "failure-hope"),
        ("--vs 13 --dice 4,9", 13, "success-fear"),
        ("--vs 14 --dice 4,9", 13, "failure-fear"),
        ("--vs 30 --dice 1,1", 2, "critical"),
        ("--dice 5,4", 9, "hope"),
        ("--dice 4,5 --mod -2", 7, "fear"),
        ("--adv --dice 5,3,6", 14, "hope"),
        ("--dis --dice 5,3,6", 2, "hope"),
        ("--adv --dis --dice 5,3", 8, "hope"),
        ("--adv --helper bram --dice 5,3,2,4", 12, "hope"),
        ("--adv --helper bram --dice 5,3,6,4", 14, "hope"),
        ("--dis --helper bram --dice 5,3,2,4", 10, "hope"),
        ("--adv --dis --helper bram --dice 5,3,4", 12, "hope"),
        ("-x sail --dice 5,3", 10, "hope"),
        ("--reaction --vs 9 --dice 4,5", 9, "success"),
        ("--reaction --vs 10 --dice 5,4", 9, "failure"),
        ("--reaction --vs 10 --dice 2,2", 4, "critical"),
        ("--hope-die d20 --dice 19,3", 22, "hope"),
        ("--bonus d6 --dice 5,3,4", 12, "hope"),
        ("--as hope --vs 5 --dice 3,5", 8, "success-hope"),
        ("--as fear --dice 3,3", 6, "critical"),
        ("agi 9,4", 15, "hope"),
        ("9 4 agi +1", 16, "hope"),
        ("agi 17f -v 17", 17, "success-fear"),
        ("17H -v 18", 17, "failure-hope"),
        ("crit -v 30", None, "critical"),
        ("12 -r -v 12", 12, "success"),
    ],
)
def test_a_roll_adds_up_and_comes_out(story, words, total, outcome):
    answer = story.when(f"roll mira {words}").result
    assert (answer["total"], answer["outcome"]) == (total, outcome)
