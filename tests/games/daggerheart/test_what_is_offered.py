"""A button that cannot work just now says why, and a form asks for all that it needs."""

from ledger.kit.catalogue import verb_of
from ledger.kit.forms import draft_of_offer
from ledger.kit.inputs import inputs
from projections.offers import Offers
from tests.games.daggerheart.support import FERN
from tests.support.driver import Driver


def offers_to(table, who):
    with table.open() as campaign:
        history = campaign.for_players(who).history()
        return {offer.label: offer for offer in Offers(history, history.table()).to_character(who)}


def test_teamwork_and_a_held_die_say_what_they_lack(table):
    table.given("hold mira Rally d6", "sync mira hope=0")
    lacking = {label: offer.lacking for label, offer in offers_to(table, "Mira").items()}
    assert lacking["Help an ally"] == "needs 1 Hope"
    assert lacking["Tag Team"] == "needs 3 Hope"
    assert lacking["Spend a Rally die on the last roll"] == "after a roll or damage"
    table.given("sync mira hope=3", "roll mira agility 4,9")
    assert not any(offer.lacking for offer in offers_to(table, "Mira").values())


def test_a_feature_that_cannot_be_paid_for_is_greyed():
    table = Driver().given("new T", "library add --sample", FERN, "sync fern hope=0")
    table.given("card add fern Harpoon of Light")
    greyed = [offer for offer in offers_to(table, "Fern").values() if offer.lacking]
    assert greyed
    assert all(offer.lacking.startswith("Not now: pay") for offer in greyed)
    table.given("sync fern hope=6")
    assert not any(offer.lacking for offer in offers_to(table, "Fern").values())


def test_a_roll_in_a_group_action_requires_its_difficulty(table):
    offer = offers_to(table.given("group bram"), "Mira")["Make a reaction roll"]
    with table.open() as campaign:
        verb = verb_of(offer.suggest.command)
        form = inputs(campaign.game, campaign.state(), verb, draft_of_offer(offer), "Mira")
        assert {each.name for each in form if each.required} == {"trait", "vs"}


def test_a_group_actions_difficulty_is_asked_for_only_once(table):
    assert "vs" in offers_to(table, "Bram")["Group action"].suggest.fields
    offer = offers_to(table.given("group bram --vs 12"), "Mira")["Make a reaction roll"]
    assert (offer.detail, offer.required) == ("Difficulty 12", ())


def test_help_arrives_as_a_button_and_armor_is_headed_by_its_own_damage(table):
    table.given("assist bram mira", "set mira,bram --armor 2 -t 5/9", "damage bram,mira 6")
    offers = offers_to(table, "Mira")
    assert (offers["Roll"].place, offers["Roll"].group[:23]) == ("due", "Mira has help from Bram")
    assert offers["Mark an Armor Slot"].group.startswith("Mira takes 6 damage")


def test_a_condition_is_a_switch(table):
    assert offers_to(table, "Mira")["Hidden"].chosen is False
    switch = offers_to(table.given("effect add mira hidden"), "Mira")["Hidden"]
    assert (switch.chosen, switch.suggest.words()[:2]) == (True, ["effect", "end"])


def test_the_leader_of_a_group_action_sees_who_has_yet_to_roll(table):
    offers = offers_to(table.given("group bram"), "Bram")
    assert "Mira may still roll" in offers["Lead the group action"].group
    assert "Call it off" in offers
    offers = offers_to(table.given("roll mira agility 9,4 --reaction --vs 10"), "Bram")
    assert offers["Lead the group action"].group == "Bram's group action"
    assert "Call it off" not in offers


def test_a_form_lists_only_the_cards_that_may_be_taken_and_a_companion_has_buttons():
    table = Driver().given("new T", "library add --sample", FERN, "card add fern Slack Water")
    offers = offers_to(table.given("companion add fern Ash"), "Fern")
    assert offers["Mark Ash's Stress"].detail == "0 of 3 marked"
    assert offers["Ash"].place == "roll"
    with table.open() as campaign:
        offer, library = offers["Add a card"], campaign.library()
        verb, draft = verb_of(offer.suggest.command), draft_of_offer(offer)
        cards = next(inputs(campaign.game, campaign.state(), verb, draft, "Fern", library))
        assert {library.get("card", name).numbers.level for name in cards.options} == {1}
    assert "Slack Water" not in cards.options
