"""Jackrealms' settings."""

from tests.support.rules import given


def test_a_slip_in_a_realm_that_has_rules_is_refused():
    story = given("jackrealms")
    assert "dungeon" in story.refused("settings realm=dungeons", "realm cannot be").hint
    assert story.given("settings realm=Moon").table.settings["realm"] == "moon"
