"""Freedom Fantasies' rules, as the events that each command comes to."""

import pytest

from ledger.games.freedom_fantasies import events
from tests.support.rules import given


@pytest.fixture
def story():
    return given("freedom-fantasies", "add Ilse --hp 8 --stamina 4 --ability fight=2")


@pytest.mark.parametrize(
    ("options", "faces", "total", "outcome"),
    [
        ("--vs 10", [7], 9, "failure"),
        ("--vs 10", [8], 10, "partial"),
        ("--vs 10", [17], 19, "partial"),
        ("--vs 10", [18], 20, "fantastic"),
        ("--vs 30", [20], 22, "fantastic"),
        ("--vs 10 --adv --adv", [3, 9, 5], 11, "partial"),
        ("--vs 10 --adv --dis --dis", [20, 3], 5, "failure"),
    ],
)
def test_a_d20_and_an_ability_against_a_dc(story, options, faces, total, outcome):
    rolled = story.when(f"roll ilse fight {options}", rolls=faces).event(events.Rolled)
    assert (rolled.total, rolled.outcome) == (total, outcome)


def test_damage_wounds_and_above_twice_the_hp_ends_the_story(story):
    story.when("damage ilse 16").then(events.DamageTaken, events.Wounded("Ilse"))
    story.when("damage ilse 1").then(events.DamageTaken, events.StoryEnded)
    story.refused("heal ilse 5", "Ilse")


def test_stress_above_twenty_ends_the_story(story):
    story.when("mark ilse stress 20").then(events.StressGained("Ilse", "stress", 20))
    story.when("mark ilse stress").then(events.StressGained, events.StoryEnded)


def test_healing_takes_off_no_more_than_there_is(story):
    story.given("damage ilse 3").when("heal ilse 1d6", rolls=[6])
    assert (story.event(events.Healed).amount, story["Ilse"].damage) == (3, 0)
    story.refused("heal ilse 0", "at least 1")


def test_a_resource_stops_at_its_limit(story):
    story.given("spend ilse stamina 3").refused("spend ilse stamina 2", "has 1 Stamina")
    story.when("gain ilse stamina 5").then(events.Gained("Ilse", "stamina", 3, 2))


def test_nobody_takes_damage_in_a_rest(story):
    story.given("rest long").refused("damage ilse 1", "rest is under way")
    story.when("rest interrupt raid").then(events.RestInterrupted("long", "raid"))
