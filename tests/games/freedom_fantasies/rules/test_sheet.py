"""Damage, stress, healing and resources."""

import pytest

from ledger.games.freedom_fantasies import events


def test_damage_wounds_and_above_twice_the_hp_ends_the_story(story):
    story.when("damage ilse 16").then(events.DamageTaken, events.Wounded("Ilse"))
    story.when("damage ilse 1").then(events.DamageTaken, events.StoryEnded)
    story.refused("heal ilse 5", "Ilse")


def test_stress_above_twenty_ends_the_story(story):
    story.when("mark ilse stress 20").then(events.StressGained("Ilse", "stress", 20))
    story.when("mark ilse stress").then(events.StressGained, events.StoryEnded)


def test_healing_takes_off_no_more_than_there_is(story):
    story.given("damage ilse 3").when("heal ilse 1d6", rolls=[6])
    assert (story.event(events.Healed).amount, story.table.characters["Ilse"].damage) == (3, 0)
    story.refused("heal ilse 0", "at least 1")


def test_a_resource_stops_at_its_limit(story):
    story.given("spend ilse stamina 3").refused("spend ilse stamina 2", "has 1 Stamina")
    story.when("gain ilse stamina 5").then(events.Gained("Ilse", "stamina", 3, 2))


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


def test_resources_stop_at_their_limits(story):
    story.given(
        "spend ilse stamina 3", "gain ilse stamina 9", "gain ilse momentum 9", "set ilse --mana 2"
    )
    assert story["Ilse.stamina.value"] == 4
    assert story["Ilse.momentum"] == 3
    assert story["Ilse.mana.value"] == 2
    assert "has 0 Tension" in story.refusal("spend tension")


def test_a_characters_whole_name_is_not_short_for_a_pool(story):
    story.given("add Ten --hp 5", "gain tension 2")
    assert "Ten is a character" in story.refusal("spend ten 1")
