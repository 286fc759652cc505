"""Gear, and the sums that a sheet does for itself."""

import pytest

from tests.games.daggerheart.support import marked, reminders, result, sides
from tests.support.driver import read, thawed, write

MAIL = "equip mira Mail --thresholds 5/11 --score 4"


def limits(table, who="Mira"):
    return tuple(table[f"{who}.thresholds"].values())


def test_a_weapon_rolls_a_die_for_each_proficiency_and_adds_its_bonus_once(fight):
    axe = fight["Bram.weapons.Axe"]
    assert (axe["trait"], axe["damage"], axe["types"]) == ("strength", "2d10+1", ["physical"])
    assert fight.given("attack ogre 9,4 --by bram").json("damage 5,6")["total"] == 12


def test_a_new_weapon_replaces_the_one_in_its_place(fight):
    fight.given("equip mira Dirk --trait finesse --damage d6 --secondary")
    assert set(fight["Mira.weapons"]) == {"Longbow", "Dirk"}
    fight.given("equip mira Sling --trait finesse --damage 1d4")
    assert set(fight["Mira.weapons"]) == {"Sling", "Dirk"}
    fight.given("equip mira Whip --trait presence --damage d6 --secondary")
    assert set(fight["Mira.weapons"]) == {"Sling", "Whip"}


def test_a_weapon_that_changes_hands_is_held_once(fight):
    fight.given("equip mira longbow --trait agility --damage d8 --secondary")
    assert [each["secondary"] for each in fight["Mira.weapons"].values()] == [True]


def test_armor_gives_its_thresholds_plus_the_level_and_its_score_in_slots(fight):
    fight.given("equip party Mail --thresholds 5/11 --score 4")
    assert (limits(fight), limits(fight, "Bram")) == ((6, 12), (7, 13))
    assert (fight["Mira.armor.max"], fight["Mira.worn"]) == (4, "Mail")
    assert limits(fight.given("level-up mira")) == (7, 13)


def test_new_armor_replaces_the_old_with_its_bonuses(fight):
    fight.given(f"{MAIL} --evasion -1", "equip mira Hide --thresholds 4/8 --score 1")
    assert (limits(fight), fight["Mira.armor.max"], fight["Mira.evasion"]) == ((5, 9), 1, 11)


def test_with_armor_off_a_character_is_unarmored(fight):
    fight.given(MAIL, "unequip mira mail")
    assert (limits(fight), fight["Mira.armor.max"], fight["Mira.worn"]) == ((1, 2), 0, None)
    assert limits(fight.given("set mira --level 3")) == (3, 6)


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
    assert fight.json("roll mira agility 9,4")["total"] == 14
    assert fight.json("attack mira 5 --by ogre")["hit"] == ["Mira"]
    fight.given("mark mira armor 6", "unequip mira shield")
    assert [fight[path] for path in paths] == [9, 1, 4]
    assert fight["Mira.armor.marked"] == 4


def test_armor_score_stops_at_twelve(fight):
    assert fight.given(MAIL, "effect add mira Stone --armor +11")["Mira.armor.max"] == 12


def test_a_weapons_bonus_to_attack_is_for_its_own_attacks(fight):
    fight.given("equip mira Dirk --trait agility --damage d6 --secondary --attack +1")
    lines = "attack ogre 9,4 --by mira -w dirk", "attack ogre 9,4 --by mira", "roll mira agi 9,4"
    assert [fight.json(line)["total"] for line in lines] == [16, 15, 15]


@pytest.mark.parametrize(("faces", "total"), [("9,4", 7 + 9 + 2), ("4,4", 20 + 7 + 9 + 2)])
def test_a_powerful_weapon_drops_the_lowest_of_one_more_die(fight, faces, total):
    fight.given("equip bram Maul --trait strength --damage d10+2 --powerful")
    assert fight["Bram.weapons.Maul.damage"] == "2d10+2"
    assert fight.given(f"attack ogre {faces} --by bram").json("damage 7,2,9")["total"] == total


@pytest.mark.parametrize(
    ("level", "proficiency"), [(1, 1), (2, 2), (4, 2), (5, 3), (7, 3), (8, 4), (10, 4)]
)
def test_proficiency_starts_at_the_tier(table, level, proficiency):
    assert table.given(f"add Tess --hp 6 --level {level}")["Tess.proficiency"] == proficiency


def test_proficiency_that_was_set_still_rises_at_levels_two_five_and_eight(fight):
    fight.given("set mira --proficiency 2")
    risen = [fight.given("level-up mira")["Mira.proficiency"] for _ in range(2, 11)]
    assert risen == [3, 3, 3, 4, 4, 4, 5, 5, 5]
    assert fight["Mira.weapons.Longbow.damage"] == "5d8+3"


def test_a_chosen_rise_of_proficiency_comes_on_top_of_the_tiers(fight):
    assert fight.given("level-up mira --proficiency +1")["Mira.proficiency"] == 3


def test_unarmed_is_a_d4_with_the_better_of_strength_and_finesse(fight):
    fight.given("unequip bram axe", "set bram --trait finesse=3")
    assert result(fight, "attack ogre 9,4 --by bram") == (16, "success-hope", ["Ogre"])
    assert sides(fight.json("damage")) == [4, 4]


def test_characters_of_the_first_release_have_their_tier_and_take_up_gear():
    table = thawed("daggerheart")
    table.when(["sync", next(iter(table["characters"])), "state=active"])
    characters = table["characters"]
    assert all(each["proficiency"] == each["tier"] for each in characters.values())
    who = next(name for name, each in characters.items() if each["state"] == "active")
    table.when(["equip", who, "Pike", "--trait", "strength", "--damage", "d8"])
    assert table["characters"][who]["weapons"]["Pike"]["damage"] == f"{characters[who]['tier']}d8"
    assert table.json("verify")["ok"] is True


def test_levelling_the_party_is_one_entry_and_lists_what_each_still_chooses(fight):
    answer = fight.json("level-up party")
    mira, bram = (each["text"] for each in answer["reminders"])
    assert (answer["entry"], fight["Mira.level"], fight["Bram.level"]) == (9, 2, 3)
    assert all(word in mira for word in ("Mira", "Experience", "advancements", "card"))
    assert ("Bram" in bram, "Experience" in bram) == (True, False)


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
    assert [fight.json(line)["total"] for line in lines] == [17, 8]
    assert fight.json("roll mira agility 9,4")["total"] == 15
    fight.given("effect end mira fury")
    assert [fight.json(line)["total"] for line in lines] == [15, 4]


def test_the_same_effect_again_takes_the_new_numbers(fight):
    fight.given("effect add mira Dodge --evasion +2", "effect add mira dodge --evasion +3")
    assert (fight["Mira.evasion"], fight["Mira.effects"]) == (14, ["Dodge"])
    assert fight.given("effect add mira Dodge")["Mira.evasion"] == 11


def test_damage_is_judged_by_the_thresholds_in_play(fight):
    assert marked(fight.given("effect add mira Bark -t 2/2", "damage mira 8"), "Mira") == [1]


def test_set_changes_the_number_under_a_bonus_and_says_what_is_in_play(fight):
    fight.given("effect add mira Dodge --evasion +2")
    assert "14" in fight.json("set mira --evasion 12")["text"]
    assert fight.given("effect end mira dodge")["Mira.evasion"] == 12


def test_why_follows_a_bonus(fight):
    fight.given("effect add mira Dodge --evasion +2", "effect end mira dodge")
    assert all(step in fight.when("why mira evasion") for step in ("11 → 13", "13 → 11"))


def test_an_audit_names_the_source_of_each_term(fight):
    fight.given("effect add mira Fury --attack +2 --damage +4", "attack ogre 9,4 --by mira")
    assert "Fury" in fight.when("audit 10")
    told = fight.given("damage").when("audit 11")
    assert all(word in told for word in ("Longbow", "1d8+3", "Fury"))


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
    assert cause in fight.refused(line)


def test_a_bonus_needs_a_number_to_add_to(table):
    assert "set Bram --evasion" in table.refused("effect add bram Dodge --evasion +2")


# From a library


def test_a_name_stands_for_a_weapon_or_armor_with_its_bonuses(stocked):
    stocked.given("equip mira sabre", "equip mira TURTLE", "equip mira 'bar lid'")
    mira = stocked["Mira"]
    assert {name: each["damage"] for name, each in mira["weapons"].items()} == {
        "Ferry Sabre": "1d8+1",
        "Barrel Lid": "1d4",
    }
    assert (mira["evasion"], mira["traits"]["agility"], mira["armor"]["max"]) == (10, 1, 5)
    assert limits(stocked) == (9, 17)
    assert stocked.json("attack ogre 9,4 --by mira")["total"] == 13 + 1 + 1


@pytest.mark.parametrize(("weapon", "total"), [("sabre", 4 + 1 + 1), ("knife", 4), ("unarmed", 4)])
def test_a_secondary_weapons_bonus_is_to_the_primarys_damage(stocked, weapon, total):
    stocked.given(
        "equip mira sabre", "equip mira oyster", f"attack ogre 12,4 --by mira -w {weapon}"
    )
    assert stocked.json("damage --dice 4")["total"] == total


def test_options_override_the_library(stocked):
    stocked.given("equip mira heron --trait instinct --type magic", "equip mira eelhide --score 5")
    bow = stocked["Mira.weapons.Heron Bow"]
    assert (bow["trait"], bow["damage"], bow["types"]) == ("instinct", "1d6+3", ["magic"])
    assert (limits(stocked), stocked["Mira.armor.max"]) == ((7, 13), 5)


def test_gear_by_hand_is_not_taken_for_something_that_starts_alike(stocked):
    stocked.given("equip mira Boat --trait strength --damage d4")
    assert list(stocked["Mira.weapons"]) == ["Boat"]


def test_too_many_hands_or_too_high_a_tier_is_only_a_reminder(stocked):
    assert reminders(stocked, "equip mira boathook") == ""
    assert "hands" in reminders(stocked, "equip mira lid")
    write("own.toml", '[[armor]]\nname = "Star Mail"\nthresholds = "9/20"\nscore = 5\ntier = 3\n')
    assert "tier 3" in reminders(stocked.given("library add own.toml"), "equip mira star")
    assert (len(stocked["Mira.weapons"]), stocked["Mira.worn"]) == (2, "Star Mail")


def test_a_change_of_armor_points_out_thresholds_that_were_raised_by_hand(fight):
    fight.given(MAIL, "set mira -t +1/+2")
    assert "1/2" in reminders(fight, "unequip mira mail")


def test_a_class_fills_in_hp_evasion_and_its_hope_feature(stocked):
    tess = stocked.given("add Tess --class ferry", "gain tess hope 2")["Tess"]
    assert (tess["class"], tess["hp"]["max"], tess["evasion"]) == ("ferryman", 6, 10)
    assert "bring an ally" in reminders(stocked, "use tess safe")
    assert stocked["Tess.hope.value"] == 1


def test_a_card_has_its_recall_cost_from_the_library(stocked):
    assert "level 2" in reminders(stocked, "card add mira dawn")
    stocked.given("card vault mira false", "card swap mira false")
    assert (stocked["Mira.loadout"], stocked["Mira.stress.marked"]) == (["False Dawn"], 2)


def test_a_features_text_is_a_reminder_and_never_enters_the_log(stocked):
    assert "sheds light" in reminders(stocked, "equip mira rod")
    assert "sheds light" in reminders(stocked, "attack ogre 12,4 --by mira")
    assert "swing at everyone" in reminders(stocked.given("foe add troll"), "use toll sweep")
    stocked.given("export all.jsonl --gm")
    log = read("all.jsonl")
    assert [text in log for text in ("Lantern Rod", "sheds", "swing")] == [True, False, False]


def test_a_change_of_library_leaves_the_past_as_it_was(stocked):
    stocked.given("equip mira heron", "foe add troll", "attack toll 12,4 --by mira", "damage")
    before = stocked["characters"], stocked["foes"]
    write("own.toml", '[[weapon]]\nname = "Heron Bow"\ntrait = "agility"\ndamage = "d12"\n')
    for change in ("library add own.toml", "library remove --all"):
        stocked.given(change, "strike 5", "undo")
        assert (stocked["characters"], stocked["foes"]) == before
        assert stocked.json("verify")["ok"] is True


def test_a_zero_outranks_the_library(table):
    table.given("library add --sample", "foe add troll --stress 0", "set mira --evasion 10")
    table.given("equip mira turtle --evasion 0", 'card add mira "False Dawn" --recall 0')
    table.given("card vault mira false", "card swap mira false")
    assert table["foes.Toll Troll.stress.max"] == 0
    assert (table["Mira.evasion"], table["Mira.stress.marked"]) == (10, 0)


def test_the_party_levels_with_those_who_are_away(table):
    table.given("away bram", "level-up party")
    assert table["Bram.level"] > 1 < table["Mira.level"]


TARGE = "equip mira Targe --trait strength --damage d4 --secondary --score 1"
JERKIN = "equip mira Jerkin --thresholds 6/13 --score 3"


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
def test_no_change_of_gear_repairs_a_shield_or_marks_more(table, lines, marks):
    table.given(JERKIN, TARGE, f"mark mira armor {marks}", *lines)
    assert table["Mira.armor"] == {"marked": marks, "max": 4}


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
def test_an_entry_tells_a_number_as_it_is_in_play(table, line, in_play, base):
    table.given("effect add mira Rune -t 2/2 --evasion -1 --trait agility=+1 --proficiency +1")
    text = table.json(line)["text"]
    assert (in_play in text, "with gear and effects" in text, base in text) == (True, True, False)


@pytest.mark.parametrize(
    ("options", "shown", "faces", "dealt"),
    [
        ("--damage 3d6+2", "3d6+2", "1,2,3", 8),
        ("--damage 1d8", "1d8", "5", 5),
        ("--damage d8+1d4", "2d8+1d4", "5,6,2", 13),
        ("--damage 3d6+2 --powerful", "3d6+2", "1,2,3,4", 11),
    ],
)
def test_fixed_dice_are_rolled_whatever_the_proficiency(table, options, shown, faces, dealt):
    table.given(
        "add Oda --hp 6 --level 2",
        f"equip oda Keg --trait agility --fixed {options}",
        "foe add Door --hp 9 --difficulty 2",
        "attack door --by oda --dice 9,4",
    )
    assert table["Oda.weapons.Keg.damage"] == shown
    assert f"takes {dealt} " in table.when(f"damage --by oda --dice {faces}")


def test_several_dice_need_to_be_marked_as_fixed(table):
    assert "--fixed" in table.refused("equip mira Keg --trait agility --damage 3d6+2")
    table.refused("equip mira Keg --trait agility --damage 3d6! --fixed")
