import json
import re

import pytest

from tests.support.driver import Driver, read

WIN, LOSS = "--cards A,K --dealer 9,9", "--cards 9,9 --dealer A,K"


@pytest.fixture
def table():
    return Driver().given(
        "new T --game jackrealms",
        "add Pim --item torch",
        "add Quin --item knife",
        "countdown add Maze 8",
    )


@pytest.fixture
def lull(table):
    return table.given("downtime start")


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


@pytest.mark.parametrize(
    ("before", "words", "path", "value"),
    [
        ("spend pim effort 2", "--chips", "effort", 6),
        ("spend pim effort 5", "--chips", "effort", 4),
        ("gain pim effort 2", "--point", "effort", 9),
        ("injure pim eyes 2", "--limb eyes", "limbs.eyes", "scuffed"),
        ("item spend pim torch", "--item torch", "equipment.torch", "ready"),
    ],
)
def test_a_rest_gives_one_thing(lull, before, words, path, value):
    assert lull.given(before, f"activity pim rest {words}")[f"Pim.{path}"] == value
    assert "no activity left" in lull.refused("activity pim rest --point")


def test_only_the_jackrooms_limit_a_rest_to_starting_items(lull):
    assert "started with" in lull.given("item add pim chalk", "item spend pim chalk").refused(
        "activity pim rest --item chalk"
    )
    assert (
        lull.given("settings realm=dungeon", "activity pim rest --item chalk")[
            "Pim.equipment.chalk"
        ]
        == "ready"
    )


def test_a_healing_payout_is_applied_all_or_none_and_the_rest_lapses(lull):
    lull.given("injure quin eyes 3", f"activity pim heal --bet 3 {WIN}")
    assert "is lost" in lull.refused("activity quin rest --limb eyes")
    assert "is fresh" in lull.refused("apply pim --limb quin:eyes --limb ears")
    lull.given("apply pim --limb quin:eyes --limb q:ey")
    assert [lull[path] for path in ("Quin.limbs.eyes", "Pim.effort", "Pim.payout")] == [
        "scuffed",
        6,
        1,
    ]
    assert lull.given("downtime end")["Pim.payout"] == 0


def test_scrounging_readies_ones_own_items_first(lull):
    lull.given(
        "item spend pim torch", "item spend quin knife", f"activity pim scrounge --bet 2 {WIN}"
    )
    assert "their own torch" in lull.refused("apply pim --item quin:knife --item torch")
    assert lull.given("apply pim --item torch --item quin:knife")["Quin.equipment.knife"] == "ready"


def test_a_scrounged_item_is_gone_once_spent(lull):
    lull.given(
        f"activity pim scrounge --find bar --bet 2 {WIN}",
        "apply pim --give quin",
        "item spend quin bar",
    )
    assert ("bar" in lull["Pim.equipment"], "bar" in lull["Quin.equipment"]) == (True, False)


def test_a_plan_that_empties_a_stack_is_announced_at_the_rounds_end(lull):
    lull.given("countdown set maze 1", f"activity pim plan --bet 2 {WIN}")
    assert "plan works" not in lull.when("apply pim --stack maze")
    assert "The plan works" in lull.when("downtime end")


def test_a_project_takes_a_chip_for_each_point(lull):
    lull.given("countdown add Raft 6 --kind project", f"activity pim project -p raft --bet 4 {WIN}")
    assert (lull["countdowns.Raft.value"], lull["Pim.effort"], lull["Pim.payout"]) == (2, 6, 0)


@pytest.mark.parametrize(("hands", "maze"), [((WIN, WIN), 7), ((WIN, LOSS), 8), ((LOSS, LOSS), 9)])
def test_in_a_dungeon_the_round_moves_a_stack(lull, hands, maze):
    lull.given(
        *(
            f"activity {who} plan --bet 1 {hand}"
            for who, hand in zip(("pim", "quin"), hands, strict=True)
        )
    )
    assert "only in a dungeon" in lull.refused("downtime end --stack maze")
    assert (
        lull.given("settings realm=dungeon", "downtime end --stack maze")["countdowns.Maze.value"]
        == maze
    )


def test_a_correction_keeps_real_cards(table):
    table.given(f"action pim --bet 2 {WIN}", 'correct 5 "action pim --bet 3"')
    assert table["characters.Pim.effort"] == 9


def test_a_new_session_does_not_hand_back_a_bet_in_play(table):
    table.given("action pim --bet 6")
    assert "has a hand in play" in table.refused("session start")


def test_only_a_project_takes_its_stack_with_the_bet(lull):
    assert "ledger apply Pim --stack Maze" in lull.refused("activity pim plan --bet 1 --stack maze")
    lull.given(f"activity pim project --bet 3 --stack maze {WIN}")
    assert lull["countdowns.Maze.value"] == 5


def test_a_lost_round_does_not_refill_a_stack_that_is_overcome(lull):
    lull.given("settings realm=dungeon", "countdown tick maze 8")
    lull.given(f"activity pim heal --bet 1 {LOSS}", "downtime end --stack maze")
    assert lull["countdowns.Maze.value"] == 0
