"""A sheet's numbers with the bonuses of gear and effects added."""

import pytest

from tests.games.daggerheart.support import marked

JERKIN = "equip mira Jerkin --thresholds 6/13 --score 3"


@pytest.mark.parametrize(
    ("option", "path", "during", "after"),
    [
        ("--evasion +2", "evasion", 13, 11),
        ("--thresholds 2/3", "thresholds", {"major": 9, "severe": 17}, {"major": 7, "severe": 14}),
        ("--armor +1", "armor.max", 3, 2),
        ("--trait agility=-1", "traits.agility", 1, 2),
        ("--proficiency +1", "weapons.Longbow.damage", "2d8+3", "1d8+3"),
    ],
)
def test_an_effect_carries_its_numbers_until_it_ends(fight, option, path, during, after):
    assert fight.given(f"effect add mira Ward {option} --until rest")[f"Mira.{path}"] == during
    assert fight.given("rest short", "rest finish")[f"Mira.{path}"] == after


def test_an_effect_adds_to_attack_and_damage_rolls(fight):
    fight.given("effect add mira Fury --attack +2 --damage +4")
    lines = "attack ogre 9,4 --by mira", "damage --dice 1"
    assert [fight.when(line).result["total"] for line in lines] == [17, 8]
    assert fight.when("roll mira agility 9,4").result["total"] == 15
    fight.given("effect end mira fury")
    assert [fight.when(line).result["total"] for line in lines] == [15, 4]


def test_the_same_effect_again_takes_the_new_numbers(fight):
    fight.given("effect add mira Dodge --evasion +2", "effect add mira dodge --evasion +3")
    assert (fight["Mira.evasion"], fight["Mira.effects"]) == (14, ["Dodge"])
    assert fight.given("effect add mira Dodge")["Mira.evasion"] == 11


def test_damage_is_judged_by_the_thresholds_in_play(fight):
    assert marked(fight.given("effect add mira Bark -t 2/2", "damage mira 8"), "Mira") == [1]


def test_set_changes_the_number_under_a_bonus_and_says_what_is_in_play(fight):
    fight.given("effect add mira Dodge --evasion +2")
    assert "14" in fight.when("set mira --evasion 12").told
    assert fight.given("effect end mira dodge")["Mira.evasion"] == 12


def test_a_bonus_needs_a_number_to_add_to(story):
    assert "set Bram --evasion" in story.refusal("effect add bram Dodge --evasion +2")


@pytest.mark.parametrize(
    ("line", "in_play", "base"),
    [
        ("level-up mira", "thresholds 10/17", "8/15"),
        ("set mira --evasion 10", "Evasion 9", "Evasion 10"),
        ("set mira --trait agility=3", "Agility +4", "+3"),
        ("set mira --proficiency 2", "Proficiency 3", "Proficiency 2"),
        (JERKIN, "thresholds 9/16", "7/14"),
    ],
)
def test_an_entry_tells_a_number_as_it_is_in_play(story, line, in_play, base):
    story.given("effect add mira Rune -t 2/2 --evasion -1 --trait agility=+1 --proficiency +1")
    text = story.when(line).told
    assert (in_play in text, "with bonuses" in text, base in text) == (True, True, False)
