"""Betting on a hand of blackjack, and settling it."""

import pytest

from ledger.games.jackrealms.events.effort import EffortSpent
from ledger.games.jackrealms.events.hands import HandDealt, HandSettled
from tests.games.jackrealms.support import WIN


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
    assert story.event(HandSettled).outcome == outcome
    assert story.table.characters["Pim"].effort == effort


def test_the_bet_leaves_the_pile_before_a_card_is_dealt(story):
    story.refused("action pim --bet 7", "6")
    story.when("action pim --bet 2", rolls=[1, 1, 1])
    story.then(EffortSpent("Pim", "effort", 2), HandDealt)
    hand = story.table.characters["Pim"].hand
    assert (len(hand.cards), len(hand.dealer), len({*hand.cards, *hand.dealer})) == (2, 1, 3)
    story.refused("action pim --bet 1", "hand")
    story.refused("hit quin", "no hand in play")


def test_a_win_takes_its_payout_off_the_stack(story):
    story.given("countdown set maze 5").when("action pim -b 3 -s maze --cards K,9 --dealer 9,9")
    assert story.table.countdowns["Maze"].value == 2


@pytest.mark.parametrize(
    ("words", "outcome", "effort", "maze"),
    [
        ("--cards A,9 --dealer 10,8", "win", 8, 6),
        ("--cards A,A,9 --dealer K,Q", "win", 8, 6),
        ("--cards 2,3 --dealer K,6,9", "win", 8, 6),
        ("--cards kh,9s --dealer 10,9", "push", 6, 8),
        ("--cards K,8 --dealer 10,9", "loss", 4, 8),
        ("--cards K,Q,2 --dealer K,Q,5", "loss", 4, 8),
        (f"{WIN} --payout 3", "win", 9, 5),
    ],
)
def test_real_cards_are_scored_as_given(story, words, outcome, effort, maze):
    assert story.when(f"action pim --bet 2 --stack maze {words}").result["outcome"] == outcome
    assert (story["Pim.effort"], story["countdowns.Maze.value"]) == (effort, maze)


def test_house_values_are_settings(story):
    story.given("settings tie=loss win-pays=2 bust-loses=no")
    assert story.when("action pim --bet 1 --cards K,9 --dealer K,9").result["outcome"] == "loss"
    assert story.when("action pim --bet 1 --cards K,9,9 --dealer K,9,9").result["outcome"] == "loss"
    assert story.when(f"action pim --bet 2 {WIN}").result["payout"] == 4


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("action pim --bet 7", "has 6 effort"),
        ("action pim", "needs a bet"),
        ("action pim --bet 1 --cards K,9", "both final hands"),
        ("action pim --bet 1 --cards K,X --dealer 9,9", "not a card"),
        ("action pim 2", "looks like a bet or a card"),
        ("action pim --bet 1 --cards K,2 ace --dealer 9,9", "looks like a bet or a card"),
        ("hit pim", "no hand in play"),
        ("buy-in pim eyes ears guts", "only at 0"),
        ("activity pim rest --point", "no downtime"),
    ],
)
def test_a_play_that_cannot_be_is_refused(story, line, cause):
    assert cause in story.refusal(line)


def test_a_new_session_does_not_hand_back_a_bet_in_play(story):
    story.given("action pim --bet 6")
    assert "has a hand in play" in story.refusal("session start")


def test_a_hand_can_name_its_action(story):
    assert "Pim bets 1 to sneak, with" in story.when(f"action pim sneak --bet 1 {WIN}").told
    assert story.given("action pim command --bet 1")["Pim.hand.action"] == "command"
