"""Harm: where a wound goes, and the dice that it takes away."""

from ledger.games.fallen_empire.events.harm import Harmed
from ledger.games.fallen_empire.events.rolls import Rolled
from tests.games.fallen_empire.rules.support import dice_in


def test_moderate_harm_takes_one_die_however_many_wounds(story):
    story.given("harm oda moderate ribs", "harm oda moderate knee")
    assert story.when("roll oda physical", rolls=[5]).event(Rolled).faces == (5,)


def test_harm_with_no_room_at_its_level_moves_to_the_right(story):
    story.given("harm oda lesser cut", "harm oda lesser bruise").when("harm oda lesser burn")
    story.then(Harmed("Oda", "burn", 2, "moderate", "lesser"))
    story.given("harm oda severe break").refused("harm oda severe gash", "no free box")


def test_two_moderate_wounds_leave_two_of_three_dice(story):
    story.given("harm oda moderate a", "harm oda moderate b")
    assert dice_in(story, "roll oda mental") == 2


def test_a_new_lesser_harm_takes_a_die_off_the_scenes_next_roll_only(story):
    story.given("harm oda lesser a")
    assert [dice_in(story, "roll oda mental") for _ in range(2)] == [2, 3]
    story.given("harm oda lesser b", "downtime start")
    assert dice_in(story, "activity oda work -a mental") == 3


def test_harm_slides_right_until_the_bar_is_full(story):
    story.given(*(f"harm oda moderate {wound}" for wound in "abc"))
    assert story["Oda.harm"] == [
        None,
        None,
        "a",
        "b",
        "c",
    ]
    assert "the GM decides" in story.refusal("harm oda moderate d")
    assert "would not fit" in story.refusal("set oda --harm 2/1/1")
    assert story.given("mend oda b", "set oda --harm 1/1/1")["Oda.harm"] == [None, "a", "c"]
