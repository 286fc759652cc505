"""Attacks by characters and by adversaries."""

import pytest

from tests.games.daggerheart.support import marked, roll_summary

HIT = "attack ogre 9,4 --by mira"


@pytest.mark.parametrize(
    ("words", "outcome"),
    [
        ("9 -m 2", "hit"),
        ("8 -m 2", "miss"),
        ("20 -m -15", "critical"),
        ("3,12 --adv", "hit"),
        ("3,12 --dis", "miss"),
    ],
)
def test_the_gm_attacks_against_evasion(story, words, outcome):
    assert story.when(f"attack mira {words}").result["outcome"] == outcome


def test_an_attack_on_someone_vulnerable_has_advantage(story):
    assert story.given("mark mira stress 6").when("attack mira 3,12").result["outcome"] == "hit"


@pytest.mark.parametrize(
    ("words", "total", "outcome", "hit"),
    [
        ("ogre 7,4", 13, "success-hope", ["Ogre"]),
        ("ogre 4,7", 13, "success-fear", ["Ogre"]),
        ("ogre 6,4", 12, "failure-hope", []),
        ("ogre 1,1", 4, "critical", ["Ogre"]),
        ("ogre strength 7,4", 11, "failure-hope", []),
        ("ogre 6,4 +1", 13, "success-hope", ["Ogre"]),
        ("ogre 6,4 -x sailor", 14, "success-hope", ["Ogre"]),
        ("ogre 6,4,3 --helper bram", 15, "success-hope", ["Ogre"]),
        ("ogre 6,4,2 --bonus d4", 14, "success-hope", ["Ogre"]),
        ("ogre 6,4 --vs 12", 12, "success-hope", ["Ogre"]),
        ("ogre 13f", 13, "success-fear", ["Ogre"]),
        ("wolf,ogre 9,4", 15, "success-hope", ["Ogre"]),
        ("wolf,ogre 10,4", 16, "success-hope", ["Wolf", "Ogre"]),
        ("wolf,ogre 2,4", 8, "failure-fear", []),
        ("bram 3,4", 9, "success-fear", ["Bram"]),
    ],
)
def test_a_characters_attack_is_an_action_roll(fight, words, total, outcome, hit):
    assert roll_summary(fight.when(f"attack {words} --by mira").result) == (total, outcome, hit)
    assert fight["damage_owed"] == ({"Mira": hit} if hit else {})


def test_an_attack_on_several_gives_hope_and_ticks_once(fight):
    fight.given("countdown add Torch 5 --kind standard", "countdown add Rout 5 --kind progress")
    fight.given("attack foes 12,4 --by mira --for rout")
    paths = "Mira.hope.value", "fear", "countdowns.Torch.value", "countdowns.Rout.value"
    assert [fight[path] for path in paths] == [3, 2, 4, 3]


@pytest.mark.parametrize(
    ("words", "total", "outcome", "hit"),
    [
        ("mira 8", 11, "hit", ["Mira"]),
        ("mira 7", 10, "miss", []),
        ("mira 7 --mod 1", 11, "hit", ["Mira"]),
        ("mira 7 --vs 10", 10, "hit", ["Mira"]),
        ("mira 20 --vs 30", 23, "critical", ["Mira"]),
        ("party 7", 10, "hit", ["Bram"]),
        ("party 5", 8, "miss", []),
    ],
)
def test_an_adversarys_attack_is_a_d20_and_its_modifier(fight, words, total, outcome, hit):
    assert roll_summary(fight.when(f"attack {words} --by ogre").result) == (total, outcome, hit)
    assert (fight["damage_owed"], fight["fear"]) == ({"Ogre": hit} if hit else {}, 2)


def test_an_attack_modifier_may_be_dice_or_below_zero(fight):
    fight.given("foe add Shade --hp 2 --attack 2d4")
    assert roll_summary(fight.when("attack mira 5,2,4 --by shade").result) == (11, "hit", ["Mira"])
    assert fight["damage_owed"] == {}
    assert roll_summary(fight.when("attack mira 11 --by wolf").result) == (10, "miss", [])


def test_an_adversary_with_no_modifier_on_record_gets_a_reminder(fight):
    assert "+0" in fight.given("foe add Rat --hp 1").when("attack mira 9 --by rat").reminders
    assert fight.when("attack mira 9 --by rat -m 2").reminders == ""


def test_an_effect_changes_an_adversarys_numbers(fight):
    fight.given("effect add ogre Rage --attack +2 --damage +3 --difficulty +3 -t 2/2")
    assert roll_summary(fight.when("attack mira 6 --by ogre").result) == (11, "hit", ["Mira"])
    assert fight.when("damage --dice 4").result["total"] == 9
    assert fight.when(HIT).result["hit"] == []
    assert marked(fight.given("damage ogre 9"), "Ogre") == [1]
    ogre = fight.given("effect end ogre rage")["foes.Ogre"]
    assert (ogre["difficulty"], ogre["thresholds"]) == (13, {"major": 8, "severe": 15})


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("attack ogre", "--by"),
        ("attack ogre --by wolf", "--by"),
        ("attack mira --by mira", "attacker"),
        ("attack ogre --by mira --fear 1", "--fear"),
        ("attack ogre --by mira --with axe", "Longbow"),
        ("attack ogre --by mira --damage lots", "lots"),
        ("attack ogre 15h --by mira +1", "final total"),
        ("attack mira --by ogre --fear 3", "2 Fear"),
        ("attack mira --by ogre --helper bram", "--helper"),
        ("attack mira --damage d6", "--by"),
        ("damage", "no hit is waiting for damage"),
        ("damage ogre", "no hit on Ogre is waiting for damage"),
        ("damage ogre 5 --armor", "Armor"),
        ("damage party 9 --armor", "--armor"),
        ("damage ogre 5 --crit", "dice"),
    ],
)
def test_an_attack_that_cannot_be_is_refused(fight, line, cause):
    assert cause in fight.refusal(line)


@pytest.mark.parametrize(
    ("before", "line", "cause"),
    [
        ("mark ogre hp 8", HIT, "defeated"),
        ("mark ogre hp 8", "attack mira --by ogre", "defeated"),
        ("mark mira hp 6", HIT, "dying"),
        ("away mira", HIT, "away"),
        ("group bram", HIT, "group action"),
        ("foe add Rat --hp 1", "attack rat --by mira", "--vs"),
    ],
)
def test_an_attack_needs_both_sides_ready(fight, before, line, cause):
    assert cause in fight.given(before).refusal(line)
