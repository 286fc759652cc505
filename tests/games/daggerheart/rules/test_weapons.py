"""What a character attacks with, and the dice that it rolls."""

import pytest

from tests.games.daggerheart.support import roll_summary, sides

HIT = "attack ogre 9,4 --by mira"


def test_the_primary_weapon_is_the_default_whichever_came_first(fight):
    fight.given("equip mira Dirk --trait finesse --damage d6 --secondary")
    fight.given("equip mira Spear --trait agility --damage d10")
    assert (fight.when(HIT).result["total"], sides(fight.when("damage").result)) == (15, [10])
    fight.when(f"{HIT} -w dirk")
    assert fight.result["total"] == 13
    fight.when("damage")
    assert sides(fight.result) == [6]


def test_a_spell_uses_the_spellcast_trait_and_the_damage_that_it_is_given(fight):
    line = "attack ogre 9,4 --by bram --with spell"
    assert "--spellcast" in fight.refusal(line)
    fight.given("set bram --class wizard --trait knowledge=3")
    assert "damage Ogre" in fight.when(line).reminders
    assert fight["damage_owed"] == {}
    assert fight.when(f"{line} --damage d6+1").result["total"] == 16
    assert sides(fight.when("damage").result) == [6, 6]
    assert sides(fight.given(f"{line} --damage 1d20").when("damage").result) == [20]


def test_a_card_attacks_as_a_spell_and_shows_its_text(stocked):
    stocked.given("set mira --spellcast agility", "card add mira slack")
    assert "still all water" in stocked.when(f"{HIT} --with slack --damage d6").reminders
    assert stocked.when("damage --dice 5").result["total"] == 5


def test_a_weapon_rolls_a_die_for_each_proficiency_and_adds_its_bonus_once(fight):
    axe = fight["Bram.weapons.Axe"]
    assert (axe["trait"], axe["damage"], axe["types"]) == ("strength", "2d10+1", ["physical"])
    assert fight.given("attack ogre 9,4 --by bram").when("damage 5,6").result["total"] == 12


def test_a_weapons_bonus_to_attack_is_for_its_own_attacks(fight):
    fight.given("equip mira Dirk --trait agility --damage d6 --secondary --attack +1")
    lines = "attack ogre 9,4 --by mira -w dirk", "attack ogre 9,4 --by mira", "roll mira agi 9,4"
    assert [fight.when(line).result["total"] for line in lines] == [16, 15, 15]


@pytest.mark.parametrize(("faces", "total"), [("9,4", 7 + 9 + 2), ("4,4", 20 + 7 + 9 + 2)])
def test_a_powerful_weapon_drops_the_lowest_of_one_more_die(fight, faces, total):
    fight.given("equip bram Maul --trait strength --damage d10+2 --powerful")
    assert fight["Bram.weapons.Maul.damage"] == "2d10+2"
    fight.given(f"attack ogre {faces} --by bram")
    fight.when("damage 7,2,9")
    assert fight.result["total"] == total


def test_unarmed_is_a_d4_with_the_better_of_strength_and_finesse(fight):
    fight.given("unequip bram axe", "set bram --trait finesse=3")
    fight.when("attack ogre 9,4 --by bram")
    assert roll_summary(fight.result) == (
        16,
        "success-hope",
        ["Ogre"],
    )
    assert sides(fight.when("damage").result) == [4, 4]


@pytest.mark.parametrize(("weapon", "total"), [("sabre", 4 + 1 + 1), ("knife", 4), ("unarmed", 4)])
def test_a_secondary_weapons_bonus_is_to_the_primarys_damage(stocked, weapon, total):
    stocked.given(
        "equip mira sabre", "equip mira oyster", f"attack ogre 12,4 --by mira -w {weapon}"
    )
    assert stocked.when("damage --dice 4").result["total"] == total


@pytest.mark.parametrize(
    ("options", "shown", "faces", "dealt"),
    [
        ("--damage 3d6+2", "3d6+2", "1,2,3", 8),
        ("--damage 1d8", "1d8", "5", 5),
        ("--damage d8+1d4", "2d8+1d4", "5,6,2", 13),
        ("--damage 3d6+2 --powerful", "3d6+2", "1,2,3,4", 11),
    ],
)
def test_fixed_dice_are_rolled_whatever_the_proficiency(story, options, shown, faces, dealt):
    story.given(
        "add Oda --hp 6 --level 2",
        f"equip oda Keg --trait agility --fixed {options}",
        "foe add Door --hp 9 --difficulty 2",
        "attack door --by oda --dice 9,4",
    )
    assert story["Oda.weapons.Keg.damage"] == shown
    assert f"takes {dealt} " in story.when(f"damage --by oda --dice {faces}").told


def test_several_dice_need_to_be_marked_as_fixed(story):
    assert "--fixed" in story.refusal("equip mira Keg --trait agility --damage 3d6+2")
    story.refused("equip mira Keg --trait agility --damage 3d6! --fixed")
