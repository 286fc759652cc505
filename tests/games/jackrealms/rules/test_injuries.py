"""Limbs and their injuries in Jackrealms."""

import pytest

from ledger.games.jackrealms.events.injuries import Injured


def test_the_six_limbs_that_are_not_vital_are_the_tables_to_name(story):
    story.refused("settings limbs=a,b,c", "limbs cannot be")
    story.given("settings limbs=Tail,b,c,d,e,f").when("injure pim tail")
    assert story.event(Injured).limb == "tail"


@pytest.mark.parametrize(("limb", "state"), [("left-arm", "active"), ("sanity", "dead")])
def test_losing_a_vital_limb_kills(story, limb, state):
    assert story.given(f"injure pim {limb} 5")["Pim.state"] == state
