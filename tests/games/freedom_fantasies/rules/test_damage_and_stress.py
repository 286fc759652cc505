"""Damage and Stress in Freedom Fantasies."""

import pytest

from ledger.games.freedom_fantasies.events.damage import DamageTaken, Healed, StoryEnded, Wounded
from ledger.games.freedom_fantasies.events.resources import StressGained


def test_damage_wounds_and_above_twice_the_hp_ends_the_story(story):
    story.when("damage ilse 16").then(DamageTaken, Wounded("Ilse"))
    story.when("damage ilse 1").then(DamageTaken, StoryEnded)
    story.refused("heal ilse 5", "Ilse")


def test_stress_above_twenty_ends_the_story(story):
    story.when("mark ilse stress 20").then(StressGained("Ilse", "stress", 20))
    story.when("mark ilse stress").then(StressGained, StoryEnded)


def test_healing_takes_off_no_more_than_there_is(story):
    story.given("damage ilse 3").when("heal ilse 1d6", rolls=[6])
    assert (story.event(Healed).amount, story.table.characters["Ilse"].damage) == (3, 0)
    story.refused("heal ilse 0", "at least 1")


@pytest.mark.parametrize(
    ("line", "state"),
    [
        ("damage ilse 8", "active"),
        ("damage ilse 9", "wounded"),
        ("damage ilse 16", "wounded"),
        ("damage ilse 17", "ended"),
        ("mark ilse stress 20", "active"),
        ("mark ilse stress 21", "ended"),
    ],
)
def test_damage_wounds_and_too_much_of_it_or_of_stress_ends_the_story(story, line, state):
    assert story.given(line)["Ilse.state"] == state


def test_an_ended_story_stays_ended(story):
    assert "has ended" in story.given("damage ilse 17").refusal("heal ilse 9")
    assert story.given("rest long", "rest finish --inn")["Ilse.damage"] == 17
    assert story["tension"] == 2
