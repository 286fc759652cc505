"""Rerolls and boosts, which change a roll that is already in the log."""

import pytest

from tests.games.daggerheart.support import marked, roll_summary, state
from tests.support import stranger
from tests.support.driver import read
from tests.support.forgery import exported, verdict

HIT = "attack ogre 9,4 --by mira"


def held_faces(table, who="Mira"):
    return {name: sorted(held["faces"]) for name, held in table[f"{who}.dice"].items()}


def require_sound(table):
    assert table.json("verify")["other_rules"] == 0
    lines = exported(table)
    assert verdict(lines).code == 0, verdict(lines).said
    assert stranger.first_bad_entry(read("players.jsonl")) is None


def test_a_reroll_takes_back_the_first_result_and_keeps_the_other_dice(table):
    table.given("roll mira --dis 5,8,4", "note thinks", "mark mira stress")
    assert table.json("reroll hope --dice 9")["total"] == 13
    assert (table["fear"], table["Mira.hope.value"], table["Mira.stress.marked"]) == (2, 3, 1)
    assert "Hope 5 + Fear 8" in table.when("audit 5")
    assert "rerolled by #8" in table.when("log")


def test_what_was_paid_since_a_rerolled_roll_stays_paid(table):
    table.given("roll mira 9,4", "spend mira hope 3", "reroll both 2,7")
    assert (table["Mira.hope.value"], table["fear"]) == (0, 3)
    assert "forgiven" in table.when("audit 6")


def test_a_reroll_is_only_for_the_latest_roll(table):
    assert "#6" in table.given("roll mira 9,4", "gain fear").refused("reroll hope")
    table.given("roll mira 17h")
    assert "not a single roll of the Duality Dice" in table.refused("reroll hope")


def test_a_feature_or_a_token_can_pay_for_a_reroll(table):
    table.given("feature add mira Luck --per session", "count mira tokens 1", "roll mira 9,4")
    table.given("use mira luck", "count mira tokens -1", "reroll both --dice 3,8")
    assert (table["fear"], table["Mira.hope.value"]) == (3, 2)
    assert "no character called" in table.refused("log --who Zed")


def test_a_boost_turns_the_miss_just_made_into_a_hit(fight):
    fight.given("hold bram Prayer 2d4 1,3 --rolled", "attack ogre 4,5 --by mira", "note phew")
    assert roll_summary(fight.json("boost bram prayer")) == (14, "success-fear", ["Ogre"])
    assert (fight["damage_owed"], fight["fear"]) == ({"Mira": ["Ogre"]}, 3)
    assert fight.json("boost bram prayer")["total"] == 15
    assert held_faces(fight, "Bram") == {}


def test_a_boost_keeps_the_dice_that_the_ledger_rolled(fight):
    first = fight.given("hold mira Rally d6").json("roll mira --adv")
    second = fight.json("boost mira rally")
    assert second["dice"][:3] == first["dice"]
    assert second["total"] == first["total"] + second["dice"][3]["face"]


def test_a_second_die_of_one_name_leaves_the_first_as_it_fell(fight):
    fight.given("hold mira Rally 2d6", "roll mira 6,5,1 --spend rally")
    assert fight.json("boost mira rally 4")["total"] == 16


def test_a_boost_adds_to_a_called_result(fight):
    fight.given("hold mira Rally d6", "attack ogre 11h --by mira")
    assert roll_summary(fight.json("boost mira rally 2")) == (13, "success-hope", ["Ogre"])


@pytest.mark.parametrize(
    "lines", [["damage 4,3 --spend rally"], ["damage --dice 4", "boost mira rally 3"]]
)
def test_a_die_adds_to_its_holders_damage(fight, lines):
    fight.given("hold mira Rally d6", HIT, *lines[:-1])
    assert fight.json(lines[-1])["total"] == 10
    assert marked(fight, "Ogre") == [2]
    assert held_faces(fight) == {}


@pytest.mark.parametrize("holder", ["mira", "bram"])
@pytest.mark.parametrize(
    "lines", [["damage --total 9 --spend prayer"], ["damage --total 9", "boost {} prayer"]]
)
def test_a_die_is_spent_against_damage_to_its_holder_or_an_ally(fight, holder, lines):
    fight.given(f"hold {holder} Prayer d4 3 --rolled", "attack mira 15 --by ogre")
    assert marked(fight.given(*(line.format(holder) for line in lines)), "Mira") == [1]


def test_a_boost_against_damage_can_save_a_life(fight):
    fight.given("hold bram Prayer d4 3 --rolled", "mark mira hp 4", "damage mira 9")
    assert fight.given("boost bram prayer")["Mira.state"] == "active"


def test_a_boost_may_follow_armor(fight):
    fight.given("hold mira Prayer d4 3 --rolled", "damage mira 15", "armor mira")
    assert marked(fight.given("boost mira prayer"), "Mira") == [1]


@pytest.mark.parametrize("latest", ["gain fear", "attack mira --by ogre", "roll party -r"])
def test_a_boost_is_only_for_one_characters_latest_roll_or_damage(fight, latest):
    assert "#11" in fight.given("hold mira Rally d6", HIT, latest).refused("boost mira rally")


def test_a_reroll_takes_back_a_hit_with_its_damage(fight):
    assert roll_summary(fight.given(HIT).json("reroll hope 1")) == (7, "failure-fear", [])
    assert (fight["damage_owed"], fight["Mira.hope.value"], fight["fear"]) == ({}, 2, 3)
    assert roll_summary(fight.json("reroll hope 4")) == (10, "critical", ["Ogre"])
    assert fight.json("damage --dice 1")["total"] == 12
    require_sound(fight)


def test_a_reroll_keeps_the_extra_die_and_the_die_that_was_spent(fight):
    fight.given("effect add ogre Vulnerable", "hold mira Rally d6", "attack ogre 1,2,3 --by mira")
    fight.given("boost mira rally 4")
    assert roll_summary(fight.json("reroll fear 5")) == (
        1 + 5 + 2 + 3 + 4,
        "success-fear",
        ["Ogre"],
    )
    assert fight["Mira.dice"] == {}


def test_an_undone_boost_gives_the_die_back(fight):
    before = state(fight.given("hold mira Rally d6", "attack ogre 5,4 --by mira"))
    assert state(fight.given("boost mira rally 6", "undo")) == before
