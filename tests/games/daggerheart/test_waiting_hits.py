"""A hit waits for its damage until it is dealt, dropped or named as lapsed."""

import pytest

from tests.games.daggerheart.support import marked

OGRE_HITS_MIRA = "attack mira 15 --by ogre"
MIRA_HITS_OGRE = "attack ogre 9,4 --by mira"
MIRA_HITS_BOTH = "attack ogre,wolf 12,4 --by mira"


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
    assert "Bram takes 13 damage" in fight.when("damage --dice 1")
    assert "Ogre takes 4 damage" in fight.when("damage --dice 1")
    assert "Mira takes 3 damage" in fight.when("damage --dice 1")
    assert fight["damage_owed"] == {}


def test_an_earlier_hit_by_the_same_attacker_can_be_chosen(fight):
    fight.given("attack mira 20 --by ogre", OGRE_HITS_MIRA)
    assert "ledger damage --by Ogre --hit 1" in fight.when("status")
    assert fight.json("damage --by ogre --hit 1 --dice 1")["total"] == 13
    assert "for hit 2" in fight.refused("damage mira 3 --hit 2")
    assert fight.json("damage --dice 1")["total"] == 3


@pytest.mark.parametrize(
    "line",
    [
        "rest short",
        "session end",
        "session start",
        "foe remove ogre",
        "foe clear",
        "mark ogre hp 8",
    ],
)
def test_a_hit_that_lapses_is_named_in_the_answer_and_the_log(fight, line):
    assert "Mira's hit on Ogre lapses" in fight.given(MIRA_HITS_OGRE).when(line)
    assert "Mira's hit on Ogre lapses" in fight.when("log --players")


def test_a_hit_does_not_come_back_with_a_target_who_fell(fight):
    fight.given(MIRA_HITS_OGRE, OGRE_HITS_MIRA, "mark ogre hp 8", "clear ogre hp")
    fight.given("mark mira hp 6", "death mira avoid 12", "clear mira hp")
    assert fight["damage_owed"] == {}


def test_a_hit_by_and_on_a_companion_who_leaves_is_named(fight):
    fight.given("companion add mira Ash", "attack ash 15 --by ogre")
    assert "Ogre's hit on Ash lapses" in fight.when("companion remove ash")


@pytest.mark.parametrize(
    ("then", "owed"),
    [("armor mira", {"Wolf": ["Mira"]}), ("death mira risk 6,6", {}), ("death mira spare", {})],
)
def test_a_second_hit_waits_only_while_armor_can_undo_the_fall(fight, then, owed):
    fight.given("mark mira hp 5", "attack mira 19 --by wolf", OGRE_HITS_MIRA)
    assert "Wolf's other hit on Mira lapses, unless armor" in fight.when("damage --dice 1")
    assert fight["damage_owed"] == {}
    assert fight.given(then)["damage_owed"] == owed


def test_a_fallen_attackers_hit_still_waits_and_can_be_dropped(fight):
    assert "ledger drop --by Ogre" in fight.given(OGRE_HITS_MIRA).when("mark ogre hp 8")
    assert "Ogre's hit on Mira is dropped" in fight.when("drop")
    assert (fight["damage_owed"], marked(fight, "Mira")) == ({}, [0])
    assert "no damage is owed" in fight.refused("drop")


def test_a_hit_is_dropped_for_one_of_its_targets(fight):
    fight.given("attack party 15 --by ogre", MIRA_HITS_OGRE, "drop bram")
    assert fight["damage_owed"] == {"Ogre": ["Mira"], "Mira": ["Ogre"]}


# One roll for all targets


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
    said = fight.given(MIRA_HITS_BOTH, first).json(second)
    assert (said["total"], said["dice"]) == (total, [])
    assert f"halved to {-(-total // 2)}" in said["text"]


def test_the_ledgers_own_roll_is_kept_for_the_others_with_its_critical(fight):
    first = fight.given("attack party 20 --by ogre").json("damage bram --type magic")
    second = fight.json("damage mira")
    assert (second["total"], second["dice"]) == (first["total"], [])
    assert "magic damage" in second["text"]
    assert fight.json("verify")["other_rules"] == 0


@pytest.mark.parametrize("line", ["damage wolf --dice 2", "damage --total 5", "damage 2d6"])
def test_a_second_roll_for_one_attack_is_refused(fight, line):
    said = fight.given(MIRA_HITS_BOTH, "damage ogre --dice 8").refused(line)
    assert "one damage roll, and this one's came to 11" in said


def test_a_rising_die_counts_for_all_targets_and_turns_once(fight):
    fight.given("hold mira Rage d4 --rising", MIRA_HITS_BOTH, "damage ogre --dice 1")
    assert (fight.json("damage")["total"], fight["Mira.dice.Rage.faces"]) == (5, [2])


def test_a_correction_of_the_roll_reaches_the_other_target(fight):
    fight.given(MIRA_HITS_BOTH, "damage ogre --dice 1", "damage wolf", "correct 10 --dice 8")
    assert marked(fight, "Ogre", "Wolf") == [2, 3]


# An amount for a target


def test_an_amount_takes_the_type_of_the_hit_that_it_settles(fight):
    fight.given("effect add bram Hide --resists physical", "attack bram 15 --by ogre")
    assert "halved to 5" in fight.when("damage bram 9")
    assert "halved" not in fight.given("undo").when("damage bram 9 --type magic")
    assert "halved" not in fight.given("undo").when("damage bram 9 --other")
    assert fight["damage_owed"] == {"Ogre": ["Bram"]}
    assert "halved" not in fight.given("drop").when("damage bram 9")


def test_each_target_takes_the_type_of_its_own_hit(fight):
    fight.given(OGRE_HITS_MIRA, "attack bram 15 --by wolf --type magic")
    said = fight.when("damage party 3")
    assert "Mira takes 3 damage" in said
    assert "Bram takes 3 magic damage" in said
    assert fight["damage_owed"] == {}


@pytest.mark.parametrize("line", ["damage --other", "damage 5 --other", "damage 3 --total 4"])
def test_damage_that_says_two_things_is_refused(fight, line):
    assert "Leave out" in fight.given(MIRA_HITS_OGRE).refused(line)


# A lone number


def test_a_lone_number_that_could_be_a_face_or_a_total_is_refused(fight):
    said = fight.given(MIRA_HITS_OGRE).refused("damage 6")
    assert "ledger damage --dice 6" in said
    assert "ledger damage --total 6" in said
    assert fight.json("damage --dice 6")["total"] == 9
    assert fight.given("undo").json("damage --total 6")["total"] == 6
    assert fight.json("audit 12")["line"] == "damage --by Mira --total 6"
    assert "takes 8 damage" in fight.when("correct 12 +2")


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
    assert fight.given(*lines).json(f"damage {number}")["total"] == number


def test_a_critical_gives_a_lone_number_two_readings(fight):
    assert "makes 14" in fight.given("attack ogre 9,9 --by mira --damage d8").refused("damage 6")


def test_damage_to_a_sheet_without_thresholds_offers_armor_and_none(table):
    said = table.given("add Nix --class guardian").refused("damage nix 9")
    assert "ledger equip Nix THING" in said
    assert "ledger set Nix --unarmored" in said
