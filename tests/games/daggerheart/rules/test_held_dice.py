"""Dice that a character holds and spends later."""

import pytest

from tests.games.daggerheart.support import marked, roll_summary


def held_faces(story, who="Mira"):
    return {name: sorted(held["faces"]) for name, held in story[f"{who}.dice"].items()}


def test_a_held_die_is_rolled_when_it_is_spent(fight):
    fight.given("hold party Rally d6")
    fight.when("attack ogre 5,4,2 --by mira --spend rally")
    assert roll_summary(fight.result) == (
        13,
        "success-hope",
        ["Ogre"],
    )
    assert (held_faces(fight), list(held_faces(fight, "Bram"))) == ({}, ["Rally"])


def test_rolled_dice_keep_their_faces_and_the_highest_goes_first(fight):
    assert held_faces(fight.given("hold mira Prayer 3d4 1,4,2 --rolled")) == {"Prayer": [1, 2, 4]}
    assert fight.when("roll mira 6,5 --spend prayer").result["total"] == 15
    assert "3" in fight.refusal("roll mira 6,5 --spend prayer=3")
    assert fight.when("roll bram 6,5 --spend mira:prayer=1").result["total"] == 12
    assert held_faces(fight) == {"Prayer": [2]}


def test_one_die_is_not_spent_twice(fight):
    assert "Rally" in fight.given("hold mira Rally d6").refusal("roll mira --spend rally,rally")


def test_a_die_that_two_others_hold_needs_a_name(fight):
    fight.given("hold party Rally d6", "add Tess --hp 6")
    assert "Mira:rally" in fight.refusal("roll tess --spend rally")


def test_holding_again_replaces_the_dice_of_that_name(fight):
    fight.given("hold mira Prayer 2d4 1,4 --rolled", "hold mira prayer d4 3 --rolled")
    assert held_faces(fight) == {"Prayer": [3]}


@pytest.mark.parametrize(
    ("until", "lines", "kept"),
    [
        ("", ["rest long", "rest finish"], True),
        ("", ["session end"], False),
        ("--until rest", ["rest short", "rest finish"], False),
        ("--until rest", ["rest short", "rest interrupt", "session end"], True),
        ("--until long-rest", ["rest short", "rest finish"], True),
        ("--until long-rest", ["rest long", "rest finish"], False),
    ],
)
def test_held_dice_go_in_their_time(fight, until, lines, kept):
    assert bool(held_faces(fight.given(f"hold mira Rally d6 {until}", *lines))) is kept


def test_a_critical_does_not_add_the_most_of_a_held_die(fight):
    fight.given("hold mira Rally d6", "attack ogre 4,4 --by mira")
    assert fight.when("damage 1,1 --spend rally").result["total"] == 8 + 1 + 3 + 1


def test_of_several_who_are_hit_a_die_shields_its_holder(fight):
    fight.given("hold mira Prayer d4 3 --rolled", "damage party 8 --spend prayer")
    assert marked(fight, "Mira", "Bram") == [1, 2]
    fight.given("add Tess --hp 6", "hold tess Prayer d4")
    assert "shield" in fight.refusal("damage mira,bram 8 --spend prayer")


@pytest.mark.parametrize(
    ("words", "path", "value"),
    [
        ("stress 3", "Mira.stress.marked", 1),
        ("hope 3", "Mira.hope.value", 5),
        ("hope 3 --on bram", "Bram.hope.value", 5),
        ("nothing", "Mira.stress.marked", 4),
    ],
)
def test_a_die_is_cashed(fight, words, path, value):
    fight.given("mark mira stress 4", "hold mira Rally d6", f"cash mira rally {words}")
    assert (fight[path], held_faces(fight)) == (value, {})


def test_a_rising_die_adds_to_each_damage_roll_and_goes_after_its_top_face(fight):
    fight.given("foe add Wall --hp 99 --difficulty 1", "hold mira Rage d4 --rising")
    totals = [
        fight.given("attack wall 2,1 --by mira").when("damage --dice 1").result["total"]
        for _ in range(5)
    ]
    assert (totals, held_faces(fight)) == ([5, 6, 7, 8, 4], {})
