"""Play through the terminal: sealed cards, corrections, audits and recaps."""

import json
import re

import pytest

from ledger.core import limits
from tests.games.jackrealms.support import LOSS, PIM_AND_QUIN, WIN
from tests.support.driver import Driver, read


@pytest.fixture
def table():
    return Driver().given("new T --game jackrealms", *PIM_AND_QUIN)


@pytest.fixture
def lull(table):
    return table.given("downtime start")


def test_a_dealt_hand_holds_only_the_cards_that_are_face_up(table):
    dealt = table.json("action pim --bet 2")
    assert len(dealt["cards"]) == 2
    assert len(dealt["dealer"]) == 1
    assert len(dealt["dice"]) == 3
    assert table["Pim.effort"] == 4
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


def test_a_correction_keeps_real_cards(table):
    table.given(f"action pim --bet 2 {WIN}", 'correct 5 "action pim --bet 3"')
    assert table["characters.Pim.effort"] == 9


def test_a_second_item_of_a_name_gets_a_number_and_answers_to_both(table):
    table.given("add Rue --item rope --item Rope", "item add rue rope")
    table.given("item spend rue rope", "item spend rue rope")
    assert table["Rue.equipment"] == {"rope": "spent", "Rope 2": "spent", "rope 3": "ready"}
    long = "x" * limits.NAME
    table.given(f"item add rue {long}", f"item add rue {long}", *[f"item spend rue {long}"])
    assert table.json("verify")["entries"] == 11


def test_a_plan_takes_one_chip_and_its_questions_last_until_the_round_ends(lull):
    lull.given(f"activity pim plan --bet 3 {WIN}", "apply pim --stack maze --give quin")
    assert (lull["countdowns.Maze.value"], lull["Pim.questions"]) == (7, 2)
    assert "no payout" in lull.refused("apply pim --stack maze")
    assert "Pim's Questions 2 → 0" in lull.when("downtime end")


@pytest.mark.parametrize(
    ("words", "rule"),
    [
        ("rest --point", "one of four things"),
        (f"heal --bet 1 {WIN}", "one level off an injury"),
        ("heal --bet 1", "one level off an injury"),
        (f"scrounge --bet 1 {LOSS}", "readies one spent item"),
        (f"scrounge --find bar --bet 1 {WIN}", "to one playbook"),
        (f"plan --bet 1 {WIN}", "a question to ask"),
    ],
)
def test_an_audit_quotes_the_rule_of_the_activity(lull, words, rule):
    assert rule in " ".join(lull.given(f"activity pim {words}").json("audit 6")["rules"])


def test_recaps_tell_the_wounds_and_the_activities(table):
    table.given("session start", "injure pim eyes 2", "item spend pim torch", "spend pim effort")
    table.given("downtime start", "activity pim rest --limb eyes")
    table.given(f"activity quin scrounge --find bar --bet 1 {WIN}")
    for told in (table.when("replay --brief"), table.when("session end")):
        for words in ("eyes now broken", "eyes now scuffed", "Quin has a scrounged bar"):
            assert words in told
        assert "torch is spent" not in told
        assert "spends 1 effort" not in told
