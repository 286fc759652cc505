"""Damage against thresholds, resistance and armor."""

import pytest

from ledger.games.daggerheart.character import DamageJustTaken
from ledger.games.daggerheart.events.tracks import DamageTaken, HitPointsMarked
from tests.games.daggerheart.support import marked


@pytest.mark.parametrize(
    ("amount", "marked"),
    [("6", 1), ("7", 2), ("13", 2), ("14", 3), ("99", 3), ("13 --resist", 2), ("14 --reduce 8", 1)],
)
def test_damage_marks_hp_by_the_thresholds(story, amount, marked):
    story.when(f"damage mira {amount}")
    story.then(DamageTaken, HitPointsMarked("Mira", marked, DamageJustTaken(marked, marked)))


def test_critical_damage_adds_the_dices_maximum(story):
    story.when("damage mira 2d4+1 --crit", rolls=[1, 2])
    assert story.event(DamageTaken).dealt == 12


def test_the_ledgers_own_roll_of_no_damage_keeps_the_armor_slot(story):
    story.refused("damage mira 1d4-1 --armor --dice 1", "no damage for armor to stop")
    assert story.when("damage mira 1d4-1 --armor", rolls=[1]).table.characters["Mira"].armor == 0


@pytest.mark.parametrize(("before", "state"), [(4, "active"), (5, "dying")])
def test_armor_after_a_last_hit_saves_only_hp_that_were_marked(story, before, state):
    story.given(HitPointsMarked("Mira", before), f"damage mira {7 * (before - 3)}")
    assert story.when("armor mira").table.characters["Mira"].state == state


@pytest.mark.parametrize(
    ("past", "line", "cause"),
    [
        ((), "damage mira 5 --crit", "needs dice"),
        ((), "damage mira 5 --armor --direct", "direct damage"),
        (("damage mira 5 --direct",), "armor mira", "direct damage"),
        ((), "armor mira", "no fresh hit"),
    ],
)
def test_damage_or_armor_that_the_rules_forbid_is_refused(story, past, line, cause):
    story.given(*past).refused(line, cause)


@pytest.mark.parametrize(
    ("guard", "kind", "hp"),
    [
        ("--resists physical", "physical", 2),
        ("--resists physical", "magic", 3),
        ("--resists physical", "", 3),
        ("--resists physical", "both", 3),
        ("--resists physical --resists magic", "both", 2),
        ("--resists physical --immune magic", "both", 2),
        ("--immune magic", "magic", 0),
        ("--immune magic", "both", 3),
        ("--immune both", "both", 0),
        ("--immune both", "", 3),
    ],
)
def test_resistance_halves_and_immunity_stops_damage_of_their_type(fight, guard, kind, hp):
    fight.given(f"foe add Ghost --hp 8 -t 8/15 {guard}", f"effect add mira Ward {guard} -t 1/1")
    answer = fight.when(f"damage ghost,mira 15 {kind and '--type'} {kind}").result
    assert (answer["total"], marked(fight, "Ghost", "Mira")) == (15, [hp, hp])


def test_resistance_counts_once(fight):
    fight.given("foe add Ghost --hp 8 -t 8/15 --resists magic")
    assert marked(fight.given("damage ghost 16 --type magic --resist"), "Ghost") == [2]


@pytest.mark.parametrize(
    ("lines", "hp"),
    [
        (["attack ghost 9,4 --by mira"], 0),
        (["attack ghost 9,4 --by mira --type magic"], 1),
        (["equip mira Rod --trait agility --damage d6 --type magic", "attack gh 9,4 --by mira"], 1),
        (["set mira --spellcast agility", "attack ghost 9,4 --by mira -w spell --damage d6"], 1),
    ],
)
def test_a_weapon_is_physical_unless_it_says_otherwise(fight, lines, hp):
    fight.given("foe add Ghost --hp 8 --difficulty 5 --immune physical", *lines, "damage")
    assert marked(fight, "Ghost") == [hp]


@pytest.mark.parametrize(("kind", "hp"), [("", 1), ("--type magic", 2)])
def test_a_stat_block_is_physical_unless_it_says_otherwise(fight, kind, hp):
    fight.given(f"foe add Imp --hp 1 --damage 8 {kind}", "effect add mira Iron --resists physical")
    assert marked(fight.given("attack mira 15 --by imp", "damage"), "Mira") == [hp]


@pytest.mark.parametrize(("words", "hp"), [("14", 2), ("3", 0), ("14 --armor", 1)])
def test_less_marks_one_hp_less(fight, words, hp):
    assert marked(fight.given(f"damage mira {words} --less 1"), "Mira") == [hp]


def test_armor_may_follow_less_and_save_the_last_hp(fight):
    fight.given("mark mira hp 4", "damage mira 14 --less 1", "armor mira")
    assert (marked(fight, "Mira"), fight["Mira.state"]) == ([5], "active")


@pytest.mark.parametrize(
    ("words", "hp", "armor"),
    [
        ("0", 0, 0),
        ("6", 1, 0),
        ("7", 2, 0),
        ("13", 2, 0),
        ("14", 3, 0),
        ("99", 3, 0),
        ("13 --resist", 2, 0),
        ("12 --resist", 1, 0),
        ("14 --armor", 2, 1),
        ("3 --armor", 0, 1),
        ("14 --armor --armor", 1, 2),
        ("16 --resist --reduce 2", 1, 0),
        ("2d8+3 --dice 5,6", 3, 0),
        ("1d6 --crit --dice 1", 2, 0),
    ],
)
def test_damage_marks_by_the_thresholds(story, words, hp, armor):
    story.when(f"damage mira {words}")
    assert (story["Mira.hp.marked"], story["Mira.armor.marked"]) == (hp, armor)


@pytest.mark.parametrize(("amount", "hp"), [(27, 3), (28, 4)])
def test_massive_damage_is_a_house_rule(story, amount, hp):
    story.given("settings massive-damage=true", f"damage mira {amount}")
    assert story["Mira.hp.marked"] == hp


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("damage mira 9 --armor --direct", "direct"),
        ("damage mira 0 --armor", "no damage"),
        ("damage mira 99 -aaa", "2 free Armor Slots"),
        ("damage mira 9 -aaa", "3 Armor Slots are too many"),
        ("damage mira -3", "negative"),
        ("mark mira armor 3", "2 free Armor Slots"),
        ("mark mira hp -1", "at least 1"),
        ("armor mira", "no fresh hit"),
    ],
)
def test_impossible_damage_is_refused(story, line, cause):
    assert cause in story.refusal(line)


def test_damage_needs_thresholds(story):
    assert "ledger set Tess --thresholds" in story.given("add Tess --hp 6").refusal("damage tess 5")


def test_the_ledgers_own_roll_of_no_damage_keeps_the_armor_rather_than_refusing(story):
    assert story.given("damage mira 1d1-1 --armor")["Mira.armor.marked"] == 0


def test_armor_after_the_hit_gives_back_one_hp(story):
    story.given("damage mira 14", "armor mira")
    assert (story["Mira.hp.marked"], story["Mira.armor.marked"]) == (2, 1)


@pytest.mark.parametrize(("marked", "state"), [(3, "active"), (4, "dying")])
def test_armor_after_the_hit_saves_a_life_only_if_it_would_have_beforehand(story, marked, state):
    story.given(f"mark mira hp {marked}", "damage mira 14", "armor mira")
    assert story["Mira.state"] == state


@pytest.mark.parametrize(
    "between", ["clear mira hp", "mark mira hp", "rest short", "damage mira 9 --direct"]
)
def test_armor_is_only_for_a_fresh_hit_that_is_not_direct(story, between):
    assert "armor" in story.given("damage mira 9", between).refusal("armor mira")


def test_damage_to_a_sheet_without_thresholds_offers_armor_and_none(story):
    said = story.given("add Nix --class guardian").refusal("damage nix 9")
    assert "ledger equip Nix THING" in said
    assert "ledger set Nix --unarmored" in said
