"""Jackrealms' downtime activities."""

import pytest

from tests.games.jackrealms.support import LOSS, WIN


def test_each_has_one_activity_in_a_round(lull):
    lull.given("activity pim rest --point")
    assert "no activity left" in lull.refusal("activity pim heal")
    assert "All activities are taken" in lull.when("activity quin rest --point").owed


def test_a_rest_is_exactly_one_thing_and_no_action(lull):
    assert "exactly one thing" in lull.refusal("activity pim rest --point --chips")
    assert "does not go with rest" in lull.refusal("activity pim rest treat --point")


def test_a_rests_chips_never_go_above_six(lull):
    assert "never go above 6" in lull.refusal("activity pim rest --chips")


def test_a_rest_does_nothing_for_a_lost_limb(lull):
    assert "is lost" in lull.given("injure pim eyes 3").refusal("activity pim rest --limb eyes")


@pytest.mark.parametrize(
    "words", ["heal", "scrounge", "scrounge --find bar", "plan", "project -p r"]
)
@pytest.mark.parametrize(("hand", "effort"), [(WIN, 6), (LOSS, 4)])
def test_a_won_activity_returns_the_bet_and_pays_no_effort(lull, words, hand, effort):
    lull.given("countdown add Raft 6 -k project", f"activity pim {words} --bet 2 {hand}")
    assert lull["Pim.effort"] == effort


@pytest.mark.parametrize(
    "words", ["heal", "scrounge", "scrounge --find bar", "plan", "project -p r"]
)
def test_a_lost_activity_gives_nothing(lull, words):
    before = lull.given("countdown add Raft 6 -k project")["Pim"]
    lull.given(f"activity pim {words} --bet 2 {LOSS}")
    assert (lull["Pim"], lull["countdowns.Raft.value"]) == (before | {"effort": 4}, 6)
    assert "no payout" in lull.refusal("apply pim --stack maze")


def test_an_activity_names_its_action(lull):
    assert "bets 1 to heal (treat)" in lull.when(f"activity pim heal treat --bet 1 {WIN}").told


@pytest.mark.parametrize("hand", ["", WIN])
def test_the_dealer_is_reminded_to_judge_the_means_to_heal(lull, hand):
    assert "has the means to treat" in lull.when(f"activity pim heal --bet 1 {hand}").answer


def test_a_project_is_sized_by_the_dealer_and_can_be_worked_on_as_it_starts(lull):
    assert "up to 12" in lull.refusal("activity pim project --bet 1")
    lull.when("countdown add Raft 2 -k project")
    assert "6 chips if it is simple, and up to 12" in lull.answer
    assert "Raft reaches 0" in lull.when(f"activity pim project -p raft --bet 2 {WIN}").told


def test_projects_and_obstacles_are_not_interchangeable(lull):
    lull.given("countdown add Raft 6 --kind project", "settings realm=dungeon")
    for line in ("action pim --bet 1 --stack raft", "downtime end --stack raft"):
        assert "Raft is a project" in lull.refusal(line)
    assert "Maze is an obstacle" in lull.refusal("activity pim project -p maze --bet 1")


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
    assert "no activity left" in lull.refusal("activity pim rest --point")


def test_only_the_jackrooms_limit_a_rest_to_starting_items(lull):
    lull.given("item add pim chalk", "item spend pim chalk")
    assert "started with" in lull.refusal("activity pim rest --item chalk")
    lull.given("settings realm=dungeon", "activity pim rest --item chalk")
    assert lull["Pim.equipment.chalk"] == "ready"


def test_only_a_project_takes_its_stack_with_the_bet(lull):
    assert "ledger apply Pim --stack Maze" in lull.refusal("activity pim plan --bet 1 --stack maze")
    lull.given("countdown add Raft 8 -k project", f"activity pim project --bet 3 -s raft {WIN}")
    assert lull["countdowns.Raft.value"] == 5
