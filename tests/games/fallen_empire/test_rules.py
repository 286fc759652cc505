"""Fallen Empire's rules, as the events that each command comes to."""

import pytest

from ledger.games.fallen_empire import events
from ledger.mechanics.downtime import ActivityTaken
from tests.support.rules import given


@pytest.fixture
def story():
    return given("fallen-empire", "add Oda --physical 2 --mental 1 --magical 0 --coins 1")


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
    story.when(f"roll oda {ability}", rolls=faces).then(events.Rolled)
    assert story.event(events.Rolled).outcome == outcome


def test_moderate_harm_takes_one_die_however_many_wounds(story):
    story.given("harm oda moderate ribs", "harm oda moderate knee")
    assert story.when("roll oda physical", rolls=[5]).event(events.Rolled).faces == (5,)


def test_harm_with_no_room_at_its_level_moves_to_the_right(story):
    story.given("harm oda lesser cut", "harm oda lesser bruise").when("harm oda lesser burn")
    story.then(events.Harmed("Oda", "burn", 2, "moderate", "lesser"))
    story.given("harm oda severe break").refused("harm oda severe gash", "no free box")


@pytest.mark.parametrize(
    ("outcome", "bar"),
    [
        ("critical", (None, "break", None, None, None)),
        ("full", (None, None, "break", None, None)),
        ("partial", (None, None, None, "break", None)),
        ("bad", (None, None, None, None, "break")),
        ("terrible", ("infection", None, None, None, "break")),
    ],
)
def test_recovery_slides_the_wounds_to_the_left(story, outcome, bar):
    story.given("harm oda severe break", "downtime start")
    assert story.when(f"activity oda recover --outcome {outcome}")["Oda"].harm == bar


def test_an_infection_that_has_no_room_is_left_to_the_gm(story):
    story.given("set oda --harm 0/0/0", "downtime start").when("activity oda recover --dice 1,1")
    story.then(ActivityTaken, events.Rolled, events.NoRoomForHarm("Oda", "infection"))


def test_a_third_activity_costs_a_coin_and_rolls_one_die(story):
    story.given("mark oda stress 5", "downtime start", *["activity oda train"] * 2)
    story.refused("activity oda relax -a mental", "no activity left")
    story.refused("activity oda train --buy", "cannot be bought")
    story.when("activity oda relax -a mental --buy", rolls=[4]).then(
        events.Spent("Oda", "coins", 1),
        events.ActivityBought("Oda", "relax"),
        events.Rolled,
        events.Cleared("Oda", "stress", 4),
    )


@pytest.mark.parametrize(
    ("outcome", "boxes"),
    [("critical", 5), ("full", 3), ("partial", 2), ("bad", 1), ("terrible", 0)],
)
def test_a_project_fills_boxes_by_the_outcome(story, outcome, boxes):
    story.given("countdown add Map 8", "downtime start")
    story.when(f"activity oda project -p map -a mental --outcome {outcome}")
    assert story.table.countdowns["Map"].value == 8 - boxes
