"""Tag Team rolls and group actions."""

import pytest

from ledger.games.daggerheart.events.rolls import (
    GroupActionEnded,
    LeaderBacked,
    Rolled,
    TagTeamRollHeld,
    TagTeamRollKept,
    TagTeamStarted,
)
from ledger.games.daggerheart.events.tracks import FearGained, HopeGained, HopeSpent
from tests.games.daggerheart.support import marked, roll_summary, sides

HIT = "attack ogre 9,4 --by mira"
TEAM = "gain mira hope", "tag-team mira bram", HIT


def hope(who, amount=1, lost=0):
    return HopeGained(amount, lost, who=who)


def test_a_tag_team_gives_nothing_until_one_roll_is_kept_for_both(story):
    story.given("gain mira hope").when("tag-team mira bram")
    story.then(TagTeamStarted("Mira", "Bram"), HopeSpent("Mira", 3))
    story.when("roll mira 9,4").then(Rolled, TagTeamRollHeld)
    story.refused("keep mira", "Bram must roll first")
    story.refused("roll mira 9,4", "made their Tag Team roll already")
    story.given("roll bram 4,9", "add Cy --hp 5").refused("keep cy", "not in this Tag Team")
    story.when("keep bram").then(TagTeamRollKept, FearGained(2))
    story.given("gain mira hope 3").refused("tag-team mira bram", "this session already")


def test_a_group_actions_difficulty_serves_each_ally_who_gives_none(story):
    story.given("add Cy --hp 5", "add Di --hp 5", "add Em --hp 5", "group mira --vs 13")
    story.given("set mira --name Mara")
    story.when("roll bram 9,4").then(Rolled, LeaderBacked("Bram", "Mara", 1))
    story.when("roll cy 9,4 --vs 14").then(Rolled, LeaderBacked("Cy", "Mara", -1))
    story.when("roll di,em -d 9,4,2,1")
    story.then(Rolled, LeaderBacked("Di", "Mara", 1), Rolled, LeaderBacked("Em", "Mara", -1))
    assert story.when("roll mara 9,4").event(Rolled).against is None


def test_a_group_action_adds_each_reaction_to_the_leaders_roll(story):
    story.given("add Cy --hp 5", "group mira").refused("roll bram 9,4", "needs a difficulty")
    story.when("roll bram 9,4 --vs 13").then(Rolled, LeaderBacked("Bram", "Mira", 1))
    story.refused("roll bram 9,4 --vs 13", "already")
    story.refused("group bram", "under way")
    story.given("roll cy 6,6 --vs 30").when("roll mira 9,4")
    story.then(Rolled, GroupActionEnded(), hope("Mira"))
    assert story.event(Rolled).total == 15


@pytest.mark.parametrize(
    ("past", "line", "cause"),
    [
        ((), "keep mira", "no Tag Team roll"),
        ((), "call-off", "no Tag Team roll or group action"),
    ],
)
def test_teamwork_that_the_rules_forbid_is_refused(story, past, line, cause):
    story.given(*past).refused(line, cause)


def test_a_tag_team_costs_three_hope_and_pays_both(story):
    story.given("gain mira hope", "countdown add Torch 3 --kind standard", "tag-team mira bram")
    story.given("roll mira 2,9 -v 12", "roll bram 9,4 -v 12", "keep bram")
    assert [story[path] for path in ("Mira.hope.value", "Bram.hope.value", "fear")] == [1, 3, 2]
    assert story["countdowns.Torch.value"] == 2


def test_a_tag_team_kept_with_fear_gives_fear_for_each(story):
    story.given("gain mira hope", "tag-team mira bram", "roll mira 2,9")
    assert "Bram must roll" in story.refusal("keep mira")
    assert story.given("roll bram 9,4", "keep mira")["fear"] == 4


def test_a_player_starts_one_tag_team_a_session(story):
    story.given(
        "set mira --player Sam", "set bram --player sam", "sync mira hope=6", "sync bram hope=6"
    )
    story.given("tag-team mira bram", "call-off")
    assert "this session already" in story.refusal("tag-team bram mira")
    assert story.given("session start", "tag-team mira bram")["tag_team.pair"] == ["Mira", "Bram"]


def test_a_group_action_gives_the_leader_one_for_each_success_and_takes_one_for_each_failure(story):
    story.given("add Tess --hp 6", "add Odo --hp 6", "group mira")
    story.given("roll bram 9,4 -v 10", "roll tess 2,2 -v 10", "roll odo 1,4 -v 10")
    assert story["Bram.hope.value"] == 2
    assert story.when("roll mira 6,4").result["total"] == 11
    assert story["group"] is None


def test_a_tag_team_attack_adds_both_weapons_into_one_blow(fight):
    assert fight.given(*TEAM, "attack ogre 1,2 --by bram")["damage_owed"] == {}
    answer = fight.given("keep mira").when("damage 4,3,4").result
    assert (answer["total"], sides(answer), marked(fight, "Ogre")) == (15, [8, 10, 10], [3])
    assert (fight["Mira.hope.value"], fight["Bram.hope.value"]) == (1, 3)


def test_a_tag_team_that_keeps_a_miss_owes_nothing(fight):
    fight.given(*TEAM, "attack ogre 1,2 --by bram", "keep bram")
    assert (fight["damage_owed"], fight["fear"]) == ({}, 4)


def test_a_tag_team_that_keeps_a_critical_adds_the_most_of_all_its_dice(fight):
    fight.given(*TEAM, "attack ogre 2,2 --by bram", "keep bram")
    assert fight.when("damage 1,1,1").result["total"] == 28 + 3 + 4


def test_a_group_actions_leader_may_attack(fight):
    fight.given("group mira", "roll bram 9,4 --vs 10")
    fight.when("attack ogre 6,4 --by mira")
    assert roll_summary(fight.result) == (
        13,
        "success-hope",
        ["Ogre"],
    )
    assert fight["group"] is None


@pytest.mark.parametrize(
    ("lines", "line", "cause"),
    [
        ([], "keep mira", "tag-team"),
        (TEAM, HIT, "keep"),
        (TEAM, "keep mira", "Bram"),
        (TEAM, "attack ogre --by bram --for rout", "keep"),
        (TEAM, "group bram", "call-off"),
        ([HIT], "damage --bonus 600d6 --bonus 600d6", "dice"),
        ([], "attack ogre --by mira --bonus 600d6 --bonus 600d6", "dice"),
        (["mark mira armor 2", "attack mira 15 --by ogre", "damage"], "armor mira", "free"),
    ],
)
def test_a_step_out_of_turn_or_past_a_limit_is_refused(fight, lines, line, cause):
    assert cause in fight.given("countdown add Rout 5 --kind progress", *lines).refusal(line)


@pytest.mark.parametrize("end", ["call-off", "rest short", "session end"])
def test_a_tag_team_attack_that_is_never_kept_owes_nothing(fight, end):
    fight.given(*TEAM, end)
    assert (fight["tag_team"], fight["damage_owed"]) == (None, {})


@pytest.mark.parametrize("second", ["attack ogre 10,6 --by bram", "roll bram 10,6 --vs ogre"])
def test_a_tag_team_attack_asks_for_an_attack_and_deals_both_weapons_damage(fight, second):
    fight.given("gain mira hope", "tag-team mira bram")
    assert "ledger attack Ogre|Wolf --by Bram" in fight.when("attack ogre 3,6 --by mira").owed
    assert "both attack" in fight.refusal("roll bram 10,6 --vs 12")
    assert sides(fight.given(second, "keep bram").when("damage").result) == [8, 10, 10]


def test_an_attack_cannot_join_a_tag_team_roll_that_was_none(fight):
    fight.given("gain mira hope", "tag-team mira bram", "roll mira 9,4 --vs ogre")
    assert "was no attack" in fight.refusal("attack ogre --by bram")


def test_the_hint_for_keeping_too_early_names_the_attack(fight):
    fight.given(*TEAM)
    assert "ledger attack Ogre --by Bram" in fight.refusal("keep mira")
