"""The one damage roll for everyone whom an attack hit."""

import pytest

from tests.games.daggerheart.support import marked, sides

HIT = "attack ogre 9,4 --by mira"
MIRA_HITS_BOTH = "attack ogre,wolf 12,4 --by mira"
MIRA_HITS_OGRE = "attack ogre 9,4 --by mira"


@pytest.mark.parametrize(
    ("words", "total", "hp"),
    [
        ("--dice 4", 7, 1),
        ("--dice 5", 8, 2),
        ("13", 13, 2),
        ("ogre --dice 5", 8, 2),
        ("8,2,3 --bonus 2d6", 16, 3),
        ("--dice 4 --bonus 2", 9, 2),
        ("3d4 --dice 1,2,3", 6, 1),
        ("--dice 8 --resist", 11, 1),
        ("--dice 8 --less 1", 11, 1),
    ],
)
def test_bare_damage_rolls_what_is_owed(fight, words, total, hp):
    assert fight.given(HIT).when(f"damage {words}").result["total"] == total
    assert (marked(fight, "Ogre"), fight["damage_owed"]) == ([hp], {})


def test_nothing_adds_to_a_called_total(fight):
    assert "--bonus" in fight.given(HIT).refusal("damage 13 --bonus d6")


def test_the_latest_owed_is_rolled_first_unless_by_says_whose(fight):
    fight.given(HIT, "attack ogre 12,4 --by bram", "attack mira 15 --by wolf")
    rolled = [sides(fight.when(line).result) for line in ("damage --by bram", "damage", "damage")]
    assert rolled == [[10, 10], [6, 6], [8]]


@pytest.mark.parametrize(
    ("attack", "damage", "total"),
    [
        ("ogre 3,3 --by mira", "--dice 2", 8 + 2 + 3),
        ("ogre crit --by bram", "1,2", 20 + 3 + 1),
        ("ogre 3,3 --by mira", "2,1,1 --bonus 2d6", 8 + 12 + 4 + 3),
        ("ogre 3,3 --by mira", "13", 13),
        ("mira 20 --by ogre", "--dice 1", 10 + 1 + 2),
        ("mira 19 --by ogre", "--dice 1", 1 + 2),
        ("mira 20 --by ogre --damage 2d4", "1,1", 8 + 2),
    ],
)
def test_a_critical_adds_the_most_that_its_dice_can_show(fight, attack, damage, total):
    assert fight.given(f"attack {attack}").when(f"damage {damage}").result["total"] == total


def test_armor_works_on_owed_damage_to_one_character(fight):
    fight.given("attack party 7 --by ogre", "damage --dice 6 --armor")
    assert (marked(fight, "Mira", "Bram"), fight["Bram.armor.marked"]) == ([0, 1], 1)


def test_each_of_several_who_were_hit_may_mark_armor_afterwards(fight):
    fight.given("attack party 15 --by ogre")
    assert "armor" in fight.refusal("damage --armor")
    assert marked(fight.given("damage --dice 6", "armor mira,bram"), "Mira", "Bram") == [1, 1]


@pytest.mark.parametrize("rest", ["damage bram", "damage bram --total 15", "damage 15"])
def test_a_critical_keeps_its_bonus_for_the_next_target(fight, rest):
    fight.given("attack mira,bram 20 --by ogre")
    assert "hit on Bram (15 critical)" in fight.when("damage mira --dice 3").owed
    assert "came to 15" in fight.refusal("damage bram --total 5")
    assert "Bram takes 15 " in fight.when(rest).told


@pytest.mark.parametrize(
    ("first", "total"),
    [
        ("damage ogre --dice 8", 11),
        ("damage ogre --total 9", 9),
        ("damage ogre --bonus d6 --dice 8,2", 13),
    ],
)
@pytest.mark.parametrize("second", ["damage wolf --resist", "damage --resist"])
def test_every_target_takes_the_same_roll(fight, first, total, second):
    result = fight.given(MIRA_HITS_BOTH, first).when(second).result
    assert (result["total"], result["dice"]) == (total, [])
    assert f"halved to {-(-total // 2)}" in fight.told


@pytest.mark.parametrize("line", ["damage wolf --dice 2", "damage --total 5", "damage 2d6"])
def test_a_second_roll_for_one_attack_is_refused(fight, line):
    said = fight.given(MIRA_HITS_BOTH, "damage ogre --dice 8").refusal(line)
    assert "one damage roll, and this one's came to 11" in said


def test_a_rising_die_counts_for_all_targets_and_turns_once(fight):
    fight.given("hold mira Rage d4 --rising", MIRA_HITS_BOTH, "damage ogre --dice 1")
    assert (fight.when("damage").result["total"], fight["Mira.dice.Rage.faces"]) == (5, [2])


@pytest.mark.parametrize("line", ["damage --other", "damage 5 --other", "damage 3 --total 4"])
def test_damage_that_says_two_things_is_refused(fight, line):
    assert "Leave out" in fight.given(MIRA_HITS_OGRE).refusal(line)


@pytest.mark.parametrize(
    ("lines", "number"),
    [
        ([MIRA_HITS_OGRE], 9),
        (["attack ogre 9,4 --by bram"], 6),
        (["attack ogre 9,4 --by mira --damage d8"], 6),
    ],
    ids=["no such face", "two dice", "the same either way"],
)
def test_a_lone_number_with_one_reading_is_the_total(fight, lines, number):
    assert fight.given(*lines).when(f"damage {number}").result["total"] == number


def test_a_critical_gives_a_lone_number_two_readings(fight):
    assert "makes 14" in fight.given("attack ogre 9,9 --by mira --damage d8").refusal("damage 6")
