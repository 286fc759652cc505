"""Jackrealms' rules, as the events that each command comes to."""

import pytest

from ledger.games.jackrealms import events
from tests.support.rules import given


@pytest.fixture
def story():
    """Each has 6 effort."""
    return given("jackrealms", "add Pim --item torch", "add Quin")


@pytest.mark.parametrize(
    ("house", "cards", "dealer", "outcome", "effort"),
    [
        ("tie=push", "K,9", "10,8", "win", 8),
        ("tie=push", "A,K", "10,5,5", "win", 8),
        ("tie=push", "A,A,9", "K,Q", "win", 8),
        ("tie=push", "K,2", "10,6,9", "win", 8),
        ("tie=push", "K,7", "10,8", "loss", 4),
        ("tie=push", "K,8", "10,8", "push", 6),
        ("tie=push", "K,8,8", "10,6,9", "loss", 4),
        ("tie=loss", "K,8", "10,8", "loss", 4),
        ("bust-loses=false", "K,8,8", "10,6,9", "push", 6),
        ("win-pays=3", "K,9", "10,8", "win", 12),
    ],
)
def test_a_hand_settles_the_bet(story, house, cards, dealer, outcome, effort):
    story.given(f"settings {house}").when(f"action pim --bet 2 --cards {cards} --dealer {dealer}")
    assert (story.event(events.HandSettled).outcome, story["Pim"].effort) == (outcome, effort)


def test_the_bet_leaves_the_pile_before_a_card_is_dealt(story):
    story.refused("action pim --bet 7", "6")
    story.when("action pim --bet 2", rolls=[1, 1, 1])
    story.then(events.EffortSpent("Pim", "effort", 2), events.HandDealt)
    hand = story["Pim"].hand
    assert (len(hand.cards), len(hand.dealer), len({*hand.cards, *hand.dealer})) == (2, 1, 3)
    story.refused("action pim --bet 1", "hand")
    story.refused("hit quin", "no hand in play")


def test_a_win_takes_its_payout_off_the_stack(story):
    story.given("countdown add Maze 5").when("action pim -b 3 -s maze --cards K,9 --dealer 9,9")
    assert story.table.countdowns["Maze"].value == 2


def test_a_downtime_win_buys_healing_and_no_effort(story):
    story.given("injure quin eyes 2", "downtime start")
    story.when("activity pim heal --bet 1 --cards K,9 --dealer 9,9")
    assert (story["Pim"].effort, story["Pim"].payout.points) == (6, 1)
    story.refused("apply pim --limb quin:eyes --limb quin:eyes", "1 point")
    story.when("apply pim --limb quin:eyes")
    assert (story.event(events.LimbImproved).who, story["Pim"].payout) == ("Quin", None)


def test_the_six_limbs_that_are_not_vital_are_the_tables_to_name(story):
    story.refused("settings limbs=a,b,c", "limbs cannot be")
    story.given("settings limbs=Tail,b,c,d,e,f").when("injure pim tail")
    assert story.event(events.Injured).limb == "tail"


def test_a_slip_in_a_realm_that_has_rules_is_refused(story):
    assert "dungeon" in story.refused("settings realm=dungeons", "realm cannot be").hint
    assert story.given("settings realm=Moon").table.settings["realm"] == "moon"
