"""A ranger's animal companion."""

import pytest

from tests.games.daggerheart.support import marked, roll_summary, sides


@pytest.fixture
def ranger(fight):
    return fight.given("set bram --class ranger --trait agility=3", "companion add bram Ash")


@pytest.mark.parametrize(("amount", "stress"), [(0, 0), (1, 1), (99, 1)])
def test_any_damage_marks_one_stress_on_a_companion(ranger, amount, stress):
    assert marked(ranger.given(f"damage ash {amount}"), "Ash", track="stress") == [stress]


def test_a_companion_is_attacked_against_its_evasion(ranger):
    assert ranger.when("attack ash 6 --by ogre").result["hit"] == []
    ranger.given("attack ash,mira 7 --by ogre", "damage")
    assert (marked(ranger, "Ash", track="stress"), marked(ranger, "Mira")) == ([1], [0])


@pytest.mark.parametrize("by", ["--by ash", "--by bram --with ash"])
def test_a_companions_attack_is_its_owners_spellcast_roll_and_proficiency(ranger, by):
    ranger.when(f"attack ogre 6,4 {by}")
    assert roll_summary(ranger.result) == (
        13,
        "success-hope",
        ["Ogre"],
    )
    assert (ranger["Bram.hope.value"], sides(ranger.when("damage --by ash").result)) == (3, [6, 6])


def test_a_companion_gives_no_fear_and_makes_no_moves(ranger):
    assert ranger["fear"] == 2
    ranger.given("rest long")
    assert set(ranger["rest.moves_left"]) == {"Mira", "Bram"}
    assert "ash" in ranger.refusal("move ash prepare")
    assert ranger.given("rest finish 1")["fear"] == 2 + 1 + 2


def test_a_companion_is_out_at_its_last_stress_until_a_long_rest(ranger):
    ranger.given("mark ash stress 5")
    for line in ("attack ogre --by ash", "attack ash --by ogre", "damage ash 1"):
        assert "Ash" in ranger.refusal(line)
    assert marked(ranger.given("rest short", "rest finish"), "Ash", track="stress") == [3]
    assert marked(ranger.given("rest long"), "Ash", track="stress") == [2]


def test_a_companion_clears_stress_with_its_owner(ranger):
    ranger.given("companion add bram ash --stress 5", "mark ash stress 4", "rest short")
    ranger.given("move bram clear-stress 1", "move mira clear-stress 4", "rest finish")
    assert marked(ranger, "Ash", track="stress") == [1]


def test_adding_a_companion_again_changes_only_what_is_given(ranger):
    ranger.given("damage ash 1", "companion add bram ash --evasion 12 --damage d8+1")
    ash = ranger["companions.Ash"]
    assert (ash["evasion"], ash["damage"], ash["stress"]) == (12, "d8+1", {"marked": 1, "max": 3})


def test_a_companion_follows_its_owners_new_name_and_can_leave(ranger):
    assert ranger.given("set bram --name Bran")["companions.Ash.owner"] == "Bran"
    ranger.given("attack ash 15 --by ogre", "companion remove ash")
    assert (ranger["companions"], ranger["damage_owed"]) == ({}, {})


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("mark ash hp", "Stress"),
        ("companion add mira Ash", "Ash"),
        ("companion add mira Ogre", "Ogre"),
        ("add Ash --hp 6", "Ash"),
        ("foe add Ash --hp 6", "Ash"),
        ("attack ogre --by mira --with ash", "ash"),
    ],
)
def test_what_a_companion_cannot_be_is_refused(ranger, line, cause):
    assert cause in ranger.refusal(line)


def test_clearing_its_stress_brings_a_companion_back(ranger):
    ranger.given("mark ash stress 3", "clear ash stress")
    assert ranger.when("attack ogre 9,4 --by ash").result["hit"] == ["Ogre"]
