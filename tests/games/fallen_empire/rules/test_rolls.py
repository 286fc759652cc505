"""The outcome of a roll of six-sided dice."""

import pytest

from ledger.games.fallen_empire.events.rolls import Rolled


@pytest.mark.parametrize(
    ("ability", "faces", "outcome"),
    [
        ("physical", (6, 6), "critical"),
        ("physical", (1, 6), "full"),
        ("physical", (4, 3), "partial"),
        ("physical", (3, 2), "bad"),
        ("physical", (1, 1), "terrible"),
        ("magical", (6, 6), "full"),
        ("magical", (6, 3), "bad"),
    ],
)
def test_the_highest_die_counts_or_with_no_dice_the_lower_of_two(story, ability, faces, outcome):
    story.when(f"roll oda {ability}", rolls=faces).then(Rolled)
    assert story.event(Rolled).outcome == outcome


@pytest.mark.parametrize(
    ("words", "outcome"),
    [
        ("physical 6,6", "critical"),
        ("physical 6,5", "full"),
        ("physical 1,4", "partial"),
        ("physical 3,2", "bad"),
        ("physical 1,1", "terrible"),
        ("magical 6,6", "full"),
        ("magical 6,1", "terrible"),
        ("magical 5 --bonus 1", "partial"),
        ("physical 1,1 --outcome full", "full"),
        ("physical --outcome bad", "bad"),
    ],
)
def test_typed_dice_or_a_called_outcome_decide_the_roll(story, words, outcome):
    assert story.when(f"roll oda {words}").result["outcome"] == outcome
