"""Effort, injuries and house settings."""

import pytest

from ledger.games.jackrealms import events


def test_the_six_limbs_that_are_not_vital_are_the_tables_to_name(story):
    story.refused("settings limbs=a,b,c", "limbs cannot be")
    story.given("settings limbs=Tail,b,c,d,e,f").when("injure pim tail")
    assert story.event(events.Injured).limb == "tail"


def test_a_slip_in_a_realm_that_has_rules_is_refused(story):
    assert "dungeon" in story.refused("settings realm=dungeons", "realm cannot be").hint
    assert story.given("settings realm=Moon").table.settings["realm"] == "moon"


def test_buying_in_trades_three_injuries_for_six_chips(story):
    story.given("spend pim effort 6", "buy-in pim eyes eyes ears")
    assert story["Pim.effort"] == 6
    assert story["Pim.limbs.eyes"] == "broken"
    assert story["Pim.limbs.ears"] == "scuffed"


@pytest.mark.parametrize(("limb", "state"), [("left-arm", "active"), ("sanity", "dead")])
def test_losing_a_vital_limb_kills(story, limb, state):
    assert story.given(f"injure pim {limb} 5")["Pim.state"] == state


def test_effort_is_six_at_each_sessions_start(story):
    story.given("gain pim effort 3", "spend quin effort 3", "session start")
    assert (story["Pim.effort"], story["Quin.effort"]) == (6, 6)
