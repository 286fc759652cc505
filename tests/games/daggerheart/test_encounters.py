"""Preparing encounters, and their Battle Points."""

import pytest


def test_an_encounter_waits_until_it_starts(fight):
    fight.given("foe add Wolf --count 2 --hp 3 --in Pack", "foe add Hag --hp 5 --in pack")
    assert list(fight["foes"]) == ["Ogre", "Wolf"]
    assert fight.json("encounter list")["encounters"]["Pack"]["adversaries"] == [
        {"name": "Wolf", "count": 2, "role": "standard"},
        {"name": "Hag", "count": 1, "role": "standard"},
    ]
    foes = fight.given("encounter start pa")["foes"]
    assert {name: foe["hp"]["max"] for name, foe in foes.items()} == {
        "Ogre": 8,
        "Wolf": 4,
        "Wolf2": 3,
        "Wolf3": 3,
        "Hag": 5,
    }
    assert fight.json("encounter list")["encounters"] == {}
    assert list(fight.given("undo").json("encounter list")["encounters"]) == ["Pack"]


def test_an_encounter_or_a_part_of_it_can_be_dropped(table):
    table.given("foe add Imp --hp 1 --in Pit", "foe add Hag --hp 5 --in Pit")
    left = table.given("encounter remove pit imp").json("encounter list")["encounters"]
    assert [adversary["name"] for adversary in left["Pit"]["adversaries"]] == ["Hag"]
    assert table.given("encounter remove pit").json("encounter list")["encounters"] == {}


@pytest.mark.parametrize(("count", "hp"), [(1, [3]), (2, [3, 3]), (4, [3, 3, 9, 9])])
def test_a_new_count_grows_or_shrinks_the_latest_group_of_that_name(table, count, hp):
    table.given(
        "foe add Imp --count 2 --hp 3 --in Pit",
        "foe add Hag --hp 5 --in Pit",
        "foe add Imp --hp 9 --in Pit",
    )
    assert f"Pit now has {count} × Imp." in table.when(f"encounter count pit imp {count}")
    foes = table.given("encounter start pit")["foes"]
    assert foes.pop("Hag")["hp"]["max"] == 5
    assert [foe["hp"]["max"] for foe in foes.values()] == hp


def test_a_renamed_encounter_keeps_its_place_and_takes_no_others_name(table):
    table.given("foe add Imp --hp 1 --in Pit", "foe add Hag --hp 5 --in Hut")
    table.given("encounter rename pit Deep Pit")
    assert list(table.json("encounter list")["encounters"]) == ["Deep Pit", "Hut"]
    assert "the name Hut is taken" in table.refused("encounter rename deep hut")


def test_players_learn_nothing_from_a_new_count_or_a_new_name(table):
    table.given("foe add Zzyzx --hp 1 --in Pit", "encounter count pit zzyzx 3")
    table.given("encounter rename pit Zzyzx Lair")
    assert "zzyzx" not in table.when("log --players").lower()
    assert table.json("verify --players")["ok"]


@pytest.mark.parametrize(
    ("options", "points", "budget"),
    [
        ("", 2, 9),
        ("--role social", 1, 9),
        ("--role support", 1, 9),
        ("--role ranged", 2, 9),
        ("--role skulk --count 3", 6, 9),
        ("--horde 1d4", 2, 8),
        ("--role leader", 3, 8),
        ("--role bruiser", 4, 8),
        ("--role solo", 5, 8),
        ("--role solo --count 2", 10, 6),
        ("--minion 3 --count 2", 1, 9),
        ("--minion 3 --count 5", 3, 9),
    ],
)
def test_battle_points_stand_against_three_for_each_character_and_two(
    table, options, points, budget
):
    table.given(f"foe add Imp --hp 1 {options} --in Pit")
    pit = table.json("encounter list")["encounters"]["Pit"]
    assert (pit["battle_points"], pit["budget"]) == (points, budget)


def test_the_budget_counts_who_is_present_and_a_lower_tier(stocked):
    def budget():
        return stocked.json("encounter list")["encounters"]["Toll"]["budget"]

    stocked.given("foe add troll --in Toll")
    assert budget() == 3 * 2 + 2 + 1
    stocked.given("away bram")
    assert budget() == 3 * 1 + 2


def test_an_adversary_does_not_take_the_name_of_the_scene_in_play(table):
    table.given("scene start Marsh --difficulty 12", "foe add The Scene --hp 6")
    assert table["foes.The Scene2.hp.max"] == 6
