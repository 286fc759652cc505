"""A hit waits until its damage is dealt, it is dropped, or it lapses."""

import pytest

from tests.games.daggerheart.support import marked, sides

HIT = "attack ogre 9,4 --by mira"
OGRE_HITS_MIRA = "attack mira 15 --by ogre"
MIRA_HITS_OGRE = "attack ogre 9,4 --by mira"


def test_owed_damage_blocks_nothing(fight):
    fight.given(HIT, "roll mira", "attack bram 1 --by ogre", "gain fear", "level-up mira")
    assert sides(fight.when("damage").result) == [8]


@pytest.mark.parametrize(
    "lines",
    [
        ["rest short", "rest interrupt"],
        ["session end"],
        ["foe remove ogre", "foe add Ogre --hp 8"],
        ["mark ogre hp 8"],
        ["damage ogre 3"],
    ],
)
def test_a_waiting_hit_lapses(fight, lines):
    assert fight.given(HIT, *lines)["damage_owed"] == {}
    assert "no hit is waiting for damage" in fight.refusal("damage")


def test_an_amount_settles_only_what_was_owed_to_its_target(fight):
    fight.given("attack foes 12,4 --by mira", "damage wolf 1")
    assert fight["damage_owed"] == {"Mira": ["Ogre"]}
    assert marked(fight.given("damage --total 8"), "Ogre", "Wolf") == [2, 1]


def test_an_amount_settles_the_latest_of_two_hits(fight):
    fight.given(HIT, "attack ogre 9,4 --by bram", "damage ogre 1")
    assert fight["damage_owed"] == {"Mira": ["Ogre"]}


def test_owed_damage_can_be_taken_one_target_at_a_time(fight):
    fight.given("attack party 15 --by ogre", "damage bram --dice 6 --armor")
    assert (fight["damage_owed"], marked(fight, "Mira", "Bram")) == ({"Ogre": ["Mira"]}, [0, 1])


def test_owed_damage_passes_over_someone_who_has_fallen_since(fight):
    fight.given("attack foes 12,4 --by mira", "mark ogre hp 8", "damage --total 5")
    assert marked(fight, "Ogre", "Wolf") == [8, 2]


def test_owed_damage_follows_a_new_name(fight):
    fight.given(HIT, "attack mira 20 --by ogre", "set mira --name Mara")
    assert fight["damage_owed"] == {"Mara": ["Ogre"], "Ogre": ["Mara"]}
    assert fight.when("damage --dice 1").result["total"] == 13


def test_only_those_who_were_hit_take_an_amount_from_the_attacker(fight):
    fight.given("attack mira 18 --by wolf").when("damage party 3")
    assert "Mira takes 3 damage from Wolf" in fight.told
    assert "Bram takes 3 damage:" in fight.told


@pytest.mark.parametrize(
    ("lines", "owed"),
    [
        ([OGRE_HITS_MIRA, "attack bram 1 --by ogre"], {"Ogre": ["Mira"]}),
        ([OGRE_HITS_MIRA, "attack bram 15 --by ogre"], {"Ogre": ["Mira", "Bram"]}),
        ([OGRE_HITS_MIRA, OGRE_HITS_MIRA], {"Ogre": ["Mira", "Mira"]}),
        ([MIRA_HITS_OGRE, "attack wolf 1,2 --by mira"], {"Mira": ["Ogre"]}),
        (
            [MIRA_HITS_OGRE, "mark mira hp 6", "death mira blaze --at wolf"],
            {"Mira": ["Ogre", "Wolf"]},
        ),
    ],
)
def test_a_hit_outlasts_its_attackers_next_attack(fight, lines, owed):
    assert fight.given(*lines)["damage_owed"] == owed


def test_bare_damage_goes_back_through_the_hits_whoever_made_them(fight):
    fight.given(OGRE_HITS_MIRA, MIRA_HITS_OGRE, "attack bram 20 --by ogre")
    assert "Bram takes 13 damage" in fight.when("damage --dice 1").told
    assert "Ogre takes 4 damage" in fight.when("damage --dice 1").told
    assert "Mira takes 3 damage" in fight.when("damage --dice 1").told
    assert fight["damage_owed"] == {}


def test_a_hit_does_not_come_back_with_a_target_who_fell(fight):
    fight.given(MIRA_HITS_OGRE, OGRE_HITS_MIRA, "mark ogre hp 8", "clear ogre hp")
    fight.given("mark mira hp 6", "death mira avoid 12", "clear mira hp")
    assert fight["damage_owed"] == {}


def test_a_hit_by_and_on_a_companion_who_leaves_is_named(fight):
    fight.given("companion add mira Ash", "attack ash 15 --by ogre")
    assert "Ogre's hit on Ash lapses" in fight.when("companion remove ash").told


@pytest.mark.parametrize(
    ("then", "owed"),
    [("armor mira", {"Wolf": ["Mira"]}), ("death mira risk 6,6", {}), ("death mira spare", {})],
)
def test_a_second_hit_waits_only_while_armor_can_undo_the_fall(fight, then, owed):
    fight.given("mark mira hp 5", "attack mira 19 --by wolf", OGRE_HITS_MIRA)
    assert "Wolf's other hit on Mira lapses, unless armor" in fight.when("damage --dice 1").answer
    assert fight["damage_owed"] == {}
    assert fight.given(then)["damage_owed"] == owed


def test_a_fallen_attackers_hit_still_waits_and_can_be_dropped(fight):
    assert "ledger drop --by Ogre" in fight.given(OGRE_HITS_MIRA).when("mark ogre hp 8").answer
    assert "Ogre's hit on Mira is dropped" in fight.when("drop").told
    assert (fight["damage_owed"], marked(fight, "Mira")) == ({}, [0])
    assert "no hit is waiting for damage" in fight.refusal("drop")


def test_a_hit_is_dropped_for_one_of_its_targets(fight):
    fight.given("attack party 15 --by ogre", MIRA_HITS_OGRE, "drop bram")
    assert fight["damage_owed"] == {"Ogre": ["Mira"], "Mira": ["Ogre"]}


def test_each_target_takes_the_type_of_its_own_hit(fight):
    fight.given(OGRE_HITS_MIRA, "attack bram 15 --by wolf --type magic")
    said = fight.when("damage party 3").told
    assert "Mira takes 3 damage" in said
    assert "Bram takes 3 magic damage" in said
    assert fight["damage_owed"] == {}
