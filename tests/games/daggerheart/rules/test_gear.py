"""Equipping weapons and armor, by hand and from the library."""

import pytest

from tests.games.daggerheart.support import marked

MAIL = "equip mira Mail --thresholds 5/11 --score 4"
TARGE = "equip mira Targe --trait strength --damage d4 --secondary --score 1"
JERKIN = "equip mira Jerkin --thresholds 6/13 --score 3"


def thresholds(story, who="Mira"):
    return tuple(story[f"{who}.thresholds"].values())


def test_a_new_weapon_replaces_the_one_in_its_place(fight):
    fight.given("equip mira Dirk --trait finesse --damage d6 --secondary")
    assert set(fight["Mira.weapons"]) == {"Longbow", "Dirk"}
    fight.given("equip mira Sling --trait finesse --damage 1d4")
    assert set(fight["Mira.weapons"]) == {"Sling", "Dirk"}
    fight.given("equip mira Whip --trait presence --damage d6 --secondary")
    assert set(fight["Mira.weapons"]) == {"Sling", "Whip"}


def test_a_weapon_that_changes_hands_is_held_once(fight):
    fight.given("equip mira longbow --trait agility --damage d8 --secondary")
    assert [weapon["secondary"] for weapon in fight["Mira.weapons"].values()] == [True]


def test_armor_gives_its_thresholds_plus_the_level_and_its_score_in_slots(fight):
    fight.given("equip party Mail --thresholds 5/11 --score 4")
    assert (thresholds(fight), thresholds(fight, "Bram")) == ((6, 12), (7, 13))
    assert (fight["Mira.armor.max"], fight["Mira.worn"]) == (4, "Mail")
    assert thresholds(fight.given("level-up mira")) == (7, 13)


def test_new_armor_replaces_the_old_with_its_bonuses(fight):
    fight.given(f"{MAIL} --evasion -1", "equip mira Hide --thresholds 4/8 --score 1")
    assert (thresholds(fight), fight["Mira.armor.max"], fight["Mira.evasion"]) == ((5, 9), 1, 11)


def test_with_armor_off_a_character_is_unarmored(fight):
    fight.given(MAIL, "unequip mira mail")
    assert (thresholds(fight), fight["Mira.armor.max"], fight["Mira.worn"]) == ((1, 2), 0, None)
    assert thresholds(fight.given("set mira --level 3")) == (3, 6)


@pytest.mark.parametrize("off", ["unequip mira mail", "equip mira Hide -t 4/8 --score 3"])
def test_marked_slots_stay_with_the_armor_that_they_were_marked_on(fight, off):
    assert marked(fight.given(MAIL, "mark mira armor 3", off), "Mira", track="armor") == [0]
    assert marked(fight.given(MAIL), "Mira", track="armor") == [3]


def test_the_first_armor_on_record_keeps_the_marks_on_the_sheet(fight):
    assert fight.given("mark mira armor 2", MAIL)["Mira.armor"] == {"marked": 2, "max": 4}


def test_standing_bonuses_come_and_go_with_their_gear(fight):
    paths = "Mira.evasion", "Mira.traits.agility", "Mira.armor.max"
    fight.given(f"{MAIL} --evasion -2 --bonus agility=-1")
    fight.given("equip mira Shield --trait strength --damage d4 --secondary --score 2 --evasion -1")
    assert [fight[path] for path in paths] == [8, 1, 6]
    assert fight.when("roll mira agility 9,4").result["total"] == 14
    assert fight.when("attack mira 5 --by ogre").result["hit"] == ["Mira"]
    fight.given("mark mira armor 6", "unequip mira shield")
    assert [fight[path] for path in paths] == [9, 1, 4]
    assert fight["Mira.armor.marked"] == 4


def test_armor_score_stops_at_twelve(fight):
    assert fight.given(MAIL, "effect add mira Stone --armor +11")["Mira.armor.max"] == 12


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("equip mira Sword", "library"),
        ("equip mira Sword --trait agility", "--damage"),
        ("equip mira Sword --damage d8", "--trait"),
        ("equip mira Sword --trait agility --damage 2d8", "Proficiency"),
        ("equip mira Sword --trait agility --damage 7", "d8+3"),
        ("equip mira Mail -t 5/11", "--score"),
        ("equip mira Mail -t 11/5 --score 3", "5/11"),
        ("equip mira Mail -t 5/11 --score 3 --secondary", "--secondary"),
        ("equip mira Longbow -t 5/11 --score 3", "Longbow"),
        ("unequip mira axe", "Longbow"),
        ("effect add mira Hexed --secret", "--secret"),
        ("effect add ogre Plated --armor +1", "--armor"),
        ("effect add ogre Vulnerable --difficulty -2", "secret"),
    ],
)
def test_gear_that_cannot_be_is_refused(fight, line, cause):
    assert cause in fight.refusal(line)


def test_a_name_stands_for_a_weapon_or_armor_with_its_bonuses(stocked):
    stocked.given("equip mira sabre", "equip mira TURTLE", "equip mira 'bar lid'")
    mira = stocked["Mira"]
    assert {name: weapon["damage"] for name, weapon in mira["weapons"].items()} == {
        "Ferry Sabre": "1d8+1",
        "Barrel Lid": "1d4",
    }
    assert (mira["evasion"], mira["traits"]["agility"], mira["armor"]["max"]) == (10, 1, 5)
    assert thresholds(stocked) == (9, 17)
    assert stocked.when("attack ogre 9,4 --by mira").result["total"] == 13 + 1 + 1


def test_options_override_the_library(stocked):
    stocked.given("equip mira heron --trait instinct --type magic", "equip mira eelhide --score 5")
    bow = stocked["Mira.weapons.Heron Bow"]
    assert (bow["trait"], bow["damage"], bow["types"]) == ("instinct", "1d6+3", ["magic"])
    assert (thresholds(stocked), stocked["Mira.armor.max"]) == ((7, 13), 5)


def test_gear_by_hand_is_not_taken_for_something_that_starts_alike(stocked):
    stocked.given("equip mira Boat --trait strength --damage d4")
    assert list(stocked["Mira.weapons"]) == ["Boat"]


def test_a_change_of_armor_points_out_thresholds_that_were_raised_by_hand(fight):
    fight.given(MAIL, "set mira -t +1/+2")
    assert "1/2" in fight.when("unequip mira mail").reminders


@pytest.mark.parametrize(
    "lines",
    [
        ["unequip mira targe", TARGE],
        [TARGE],
        [
            "equip mira Knife --trait finesse --damage d4 --secondary",
            TARGE.replace("Targe", "targe"),
        ],
        ["unequip mira jerkin", "unequip mira targe", JERKIN, TARGE],
        ["unequip mira targe", "unequip mira jerkin", TARGE, JERKIN],
    ],
)
@pytest.mark.parametrize("marks", [2, 4])
def test_no_change_of_gear_repairs_a_shield_or_marks_more(story, lines, marks):
    story.given(JERKIN, TARGE, f"mark mira armor {marks}", *lines)
    assert story["Mira.armor"] == {"marked": marks, "max": 4}
