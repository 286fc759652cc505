"""Resources and pools in Freedom Fantasies."""

from ledger.games.freedom_fantasies.events.resources import Gained


def test_a_resource_stops_at_its_limit(story):
    story.given("spend ilse stamina 3").refused("spend ilse stamina 2", "has 1 Stamina")
    story.when("gain ilse stamina 5").then(Gained("Ilse", "stamina", 3, 2))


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
