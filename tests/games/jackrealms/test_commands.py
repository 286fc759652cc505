import json
import re

import pytest

from ledger.core import limits
from tests.support.driver import Driver, read

WIN = "--cards A,K --dealer 9,9"


@pytest.fixture
def table():
    return Driver().given(
        "new T --game jackrealms",
        "add Pim --item torch",
        "add Quin --item knife",
        "countdown add Maze 8",
    )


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
def test_real_cards_are_scored_as_given(table, words, outcome, effort, maze):
    assert table.json(f"action pim --bet 2 --stack maze {words}")["outcome"] == outcome
    assert (table["Pim.effort"], table["countdowns.Maze.value"]) == (effort, maze)


def test_house_values_are_settings(table):
    table.given("settings tie=loss win-pays=2 bust-loses=no")
    assert table.json("action pim --bet 1 --cards K,9 --dealer K,9")["outcome"] == "loss"
    assert table.json("action pim --bet 1 --cards K,9,9 --dealer K,9,9")["outcome"] == "loss"
    assert table.json(f"action pim --bet 2 {WIN}")["payout"] == 4


def test_a_dealt_hand_holds_only_the_cards_that_are_face_up(table):
    dealt = table.json("action pim --bet 2")
    assert (len(dealt["cards"]), len(dealt["dealer"]), len(dealt["dice"]), table["Pim.effort"]) == (
        2,
        1,
        3,
        4,
    )
    table.given("export gm.jsonl --gm")
    assert set(re.findall(r"\w+[♠♥♦♣]", read("gm.jsonl"))) == {*dealt["cards"], *dealt["dealer"]}
    assert not re.search(
        "[♠♥♦♣]", table.when("stand pim --dry-run") + table.when("hit pim --dry-run")
    )


def test_each_turn_of_a_card_is_a_new_draw_even_after_an_undo(table):
    table.given("action pim --bet 2", "hit pim", "undo")
    assert "second try: #6" in table.when("stand pim")
    table.given("export log.jsonl")
    draws = [json.loads(line)["public"].get("draw") for line in read("log.jsonl").splitlines()]
    assert len({draw["value"] for draw in draws if draw}) == 3
    assert table.json("verify log.jsonl")["sealed_rolls"] == 3


def test_the_dealer_draws_to_17_from_what_is_left_of_one_deck(table):
    for _ in range(20):
        hand = table.given("session start", "action pim --bet 1").json("stand pim")
        cards = hand["cards"] + hand["dealer"]
        assert len(set(cards)) == len(cards)
        assert int(re.search(r"against .*\((?:bust at )?(\d+)\)", hand["text"])[1]) >= 17
    assert table.json("stats")["dice"] == {}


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
def test_a_play_that_cannot_be_is_refused(table, line, cause):
    assert cause in table.refused(line)


def test_buying_in_trades_three_injuries_for_six_chips(table):
    table.given("spend pim effort 6", "buy-in pim eyes eyes ears")
    assert [table[f"Pim.{path}"] for path in ("effort", "limbs.eyes", "limbs.ears")] == [
        6,
        "broken",
        "scuffed",
    ]


@pytest.mark.parametrize(("limb", "state"), [("left-arm", "active"), ("sanity", "dead")])
def test_losing_a_vital_limb_kills(table, limb, state):
    assert table.given(f"injure pim {limb} 5")["Pim.state"] == state


def test_effort_is_six_at_each_sessions_start(table):
    table.given("gain pim effort 3", "spend quin effort 3", "session start")
    assert (table["Pim.effort"], table["Quin.effort"]) == (6, 6)


def test_a_correction_keeps_real_cards(table):
    table.given(f"action pim --bet 2 {WIN}", 'correct 5 "action pim --bet 3"')
    assert table["characters.Pim.effort"] == 9


def test_a_new_session_does_not_hand_back_a_bet_in_play(table):
    table.given("action pim --bet 6")
    assert "has a hand in play" in table.refused("session start")


def test_a_hand_can_name_its_action(table):
    assert "Pim bets 1 to sneak, with" in table.when(f"action pim sneak --bet 1 {WIN}")
    assert table.given("action pim command --bet 1")["Pim.hand.action"] == "command"


def test_a_second_item_of_a_name_gets_a_number_and_answers_to_both(table):
    table.given("add Rue --item rope --item Rope", "item add rue rope")
    table.given("item spend rue rope", "item spend rue rope")
    assert table["Rue.equipment"] == {"rope": "spent", "Rope 2": "spent", "rope 3": "ready"}
    long = "x" * limits.NAME
    table.given(f"item add rue {long}", f"item add rue {long}", *[f"item spend rue {long}"])
    assert table.json("verify")["entries"] == 11
