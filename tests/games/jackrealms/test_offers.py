"""A Jackrealms player's page offers no way to rest or heal that the rules would refuse."""

import pytest

from tests.games.jackrealms.support import WIN
from tests.support.rules import given


def offered(*lines):
    """Return the fields of each of Pim's buttons in a downtime, by the button's label."""
    story = given("jackrealms", "add Pim --item torch", "downtime start", *lines)
    return {offer.label: offer.suggest.fields for offer in story.game.offers(story.table, "Pim")}


def test_resting_for_chips_is_offered_only_below_six_effort():
    assert "Rest for up to 3 effort" not in offered()
    assert "Rest for up to 3 effort" in offered("spend pim effort")


def test_a_rest_is_not_offered_for_a_lost_limb():
    assert "Rest to mend one limb" not in offered("injure pim eyes 3")
    offers = offered("injure pim eyes 3", "injure pim ears 2")
    assert offers["Rest to mend one limb"]["limb"] == ["ears"]


@pytest.mark.parametrize(
    ("realm", "items"), [("jackrooms", ["torch"]), ("dungeon", ["torch", "chalk"])]
)
def test_a_rest_in_the_jackrooms_is_offered_only_for_starting_items(realm, items):
    spent = ("item add pim chalk", "item spend pim torch", "item spend pim chalk")
    assert offered(f"settings realm={realm}", *spent)["Rest to mend one item"]["item"] == items


@pytest.mark.parametrize(("heal_lost", "is_offered"), [("true", True), ("false", False)])
def test_healing_a_lost_limb_is_offered_only_if_the_setting_allows_it(heal_lost, is_offered):
    won = f"activity pim heal --bet 1 {WIN}"
    offers = offered(f"settings heal-lost={heal_lost}", "injure pim eyes 3", won)
    assert ("Heal Pim's eyes" in offers) is is_offered
