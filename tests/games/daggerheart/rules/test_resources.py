"""Gaining, spending and losing Hope, Fear and gold."""

import pytest

from ledger.games.daggerheart.events.tracks import (
    FearGained,
    FearSpent,
    GoldGained,
    GoldLost,
    GoldSpent,
    HitPointsCleared,
    HopeGained,
    HopeLost,
    HopeSpent,
)


def hope(who, amount=1, lost=0):
    return HopeGained(amount, lost, who=who)


@pytest.mark.parametrize(
    ("line", "event"),
    [
        ("gain mira hope 9", hope("Mira", 4, 5)),
        ("gain fear 11", FearGained(10, 1)),
        ("lose fear 9", FearSpent(2)),
        ("lose mira hope 9", HopeLost("Mira", 2)),
        ("gain mira chests 2", GoldGained(184, 16, who="Mira")),
        ("spend mira bags", GoldSpent("Mira", 10)),
        ("lose mira bags 2", GoldLost("Mira", 15)),
        ("clear mira hp 3", HitPointsCleared("Mira", 0)),
    ],
)
def test_resources_stop_at_their_ends(story, line, event):
    story.given("gain mira gold 15").when(line).then(event)


def test_a_correction_may_forgive_what_cannot_be_paid(story):
    story.refused("spend mira hope 3", "Mira has 2 Hope, and this takes 3")
    story.when("spend mira hope 3", forgiving=True).then(HopeSpent("Mira", 2))
    assert story.step.forgiven


def test_a_gain_past_the_top_is_lost_and_is_still_an_entry(story):
    assert "has no room for 10 more" in story.when("gain fear 20").told
    assert (story.when("gain fear").step.n, story["fear"]) == (6, 12)


def test_losing_takes_what_is_there(story):
    assert story.given("lose mira hope 5")["Mira.hope.value"] == 0


def test_gold_carries_from_handfuls_to_the_one_chest(story):
    story.given("gain mira gold 12", "gain mira bags 9", "spend mira handfuls 3")
    assert story["Mira.gold"] == {"handfuls": 9, "bags": 9, "chests": 0}
    assert "lost" in story.when("gain mira chests 2").told
