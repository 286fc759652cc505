"""Stat blocks, Minions, Hordes, Momentum, reactions and encounters."""

import pytest

from tests.games.daggerheart.support import fallen, marked, reminders, sides
from tests.support.driver import write

RATS = "foe add Rat --count 4 --minion 3 --difficulty 10"


def test_a_stat_block_comes_from_the_library(stocked):
    assert "Sweep" in reminders(stocked, "foe add troll --count 2")
    troll = stocked["foes.Toll Troll2"]
    assert (troll["hp"]["max"], troll["stress"]["max"], troll["difficulty"]) == (6, 3, 13)
    assert troll["thresholds"] == {"major": 8, "severe": 16}
    assert stocked.json("attack mira 10 --by troll2")["total"] == 11
    assert (stocked.json("damage --dice 4")["total"], stocked["fear"]) == (7, 3)


def test_options_override_a_stat_block(stocked):
    stocked.given("foe add queen --difficulty 17 -t 9/None --attack 5 --as Ilsa")
    ilsa = stocked["foes.Ilsa"]
    assert (ilsa["hp"]["max"], ilsa["difficulty"], ilsa["tactics"]["attack"]) == (6, 17, "+5")
    assert ilsa["thresholds"] == {"major": 9, "severe": None}


def test_with_hp_only_a_whole_name_uses_the_library(stocked):
    stocked.given("foe add Troll --hp 2", "foe add toll troll --hp 9")
    own, listed = stocked["foes.Troll"], stocked["foes.Toll Troll"]
    assert (own["hp"]["max"], own["thresholds"]) == (2, None)
    assert (listed["hp"]["max"], listed["difficulty"]) == (9, 13)


@pytest.mark.parametrize(
    ("typed", "name"),
    [("knife", "Knife"), ("knife l", "Knife Lackey"), ("LACKEY2", "Jagged Knife Lackey2")],
)
def test_a_whole_name_wins_then_its_start_then_the_starts_of_its_words(table, typed, name):
    for each in ("Jagged Knife Lackey --count 2", "Knife Lackey", "Knife"):
        table.when(f"foe add {each} --hp 1")
    assert fallen(table.given(f"damage '{typed}' 1")) == [name]


@pytest.mark.parametrize(
    ("limits", "amount", "hp"), [("4/None", 3, 1), ("4/None", 99, 2), ("None", 99, 1)]
)
def test_a_threshold_that_is_none_is_never_reached(table, limits, amount, hp):
    table.given(f"foe add Ooze --hp 9 -t {limits}", "settings massive-damage=true")
    assert marked(table.given(f"damage ooze {amount}"), "Ooze") == [hp]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("foe add Dragon", "--hp"),
        ("foe add Imp --hp 1 -t None/4", "4/None"),
        ("foe add Imp --hp 1 --damage lots", "lots"),
        ("foe add Imp --hp 1 --role boss", "boss"),
        ("foe add Mira --hp 1", "Mira"),
        ("foe add Mira --hp 1 --in Ambush", "Mira"),
        ("encounter start ambush", "encounter"),
    ],
)
def test_an_adversary_that_cannot_be_is_refused(table, line, cause):
    assert cause in table.refused(line)


@pytest.mark.parametrize(
    ("words", "numbers"),
    [
        ("0", ""),
        ("2", "3"),
        ("3", "13"),
        ("5", "13"),
        ("6", "123"),
        ("99", "1234"),
        ("6 --resist", "13"),
        ("6 --spill rat4,rat2", "234"),
        ("6 --spill rat4", "34"),
        ("6 --spill none", "3"),
    ],
)
def test_a_minion_takes_one_more_with_it_for_each_full_x(table, words, numbers):
    assert fallen(table.given(RATS, f"damage rat3 {words}")) == [f"Rat{n}" for n in numbers]


def test_a_minion_falls_to_any_damage_whatever_its_hp(table):
    assert fallen(table.given("foe add Imp --hp 5 --minion 9", "damage imp 1")) == ["Imp"]


def test_a_minion_that_is_immune_takes_nobody_with_it(table):
    assert fallen(table.given(f"{RATS} --immune magic", "damage rat1 9 --type magic")) == []


def test_only_standing_minions_of_the_same_stat_block_fall_lowest_number_first(table):
    table.given("foe add Bat --minion 3", "foe add Rat --count 11 --minion 3", "damage rat1 1")
    assert fallen(table.given("damage rat11 6")) == ["Rat1", "Rat2", "Rat3", "Rat11"]


def test_minions_of_one_stat_block_fall_together_under_any_name(stocked):
    stocked.given("foe add mudling --as Clod", "foe add mudling", "damage clod 4")
    assert fallen(stocked) == ["Clod", "Mudling"]


def test_each_minion_that_one_attack_hits_takes_its_own_share(fight):
    fight.given(
        "foe add Rat --count 5 --minion 3 --difficulty 10", "attack rat1,rat2 9,4 --by mira"
    )
    assert fallen(fight.given("damage --dice 1")) == ["Rat1", "Rat2", "Rat3", "Rat4"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("damage rat1 3 --spill rat2,rat3", "only 1"),
        ("damage rat1 3 --spill ogre", "Rat2"),
        ("damage rat1 3 --spill rat1", "Rat2"),
        ("damage ogre 3 --spill rat1", "--spill"),
    ],
)
def test_a_spill_that_does_not_fit_is_refused(fight, line, cause):
    assert cause in fight.given(RATS).refused(line)


def test_the_ledgers_own_roll_fells_the_first_that_are_named_rather_than_refusing(table):
    assert fallen(table.given(RATS, "damage rat1 1d2+2 --spill rat4,rat2")) == ["Rat1", "Rat4"]


@pytest.mark.parametrize(("hp", "hurt", "die"), [(4, 1, 8), (4, 2, 4), (5, 2, 8), (5, 3, 4)])
def test_a_horde_deals_less_once_half_of_its_hp_is_marked(fight, hp, hurt, die):
    fight.given(f"foe add Swarm --hp {hp} --damage 1d8+2 --horde 1d4+1")
    assert ("1d4+1" in reminders(fight, f"mark swarm hp {hurt}")) == (die == 4)
    assert sides(fight.given("attack mira 15 --by swarm").json("damage")) == [die]


def test_a_horde_that_heals_deals_its_full_damage_again(stocked):
    stocked.given("foe add moths", "mark moths hp 2", "clear moths hp", "attack mira 15 --by moths")
    assert sides(stocked.json("damage")) == [8]


@pytest.mark.parametrize(
    ("words", "fear"), [("party 15", 3), ("party 2", 2), ("mira 15 --fear 2", 1)]
)
def test_momentum_gives_one_fear_for_an_attack_that_hits(fight, words, fear):
    fight.given("foe add Bull --hp 5 --momentum", f"attack {words} --by bull")
    assert fight["fear"] == fear


@pytest.mark.parametrize(
    ("words", "total", "outcome"),
    [
        ("13", 13, "success"),
        ("12", 12, "failure"),
        ("12 -m 1", 13, "success"),
        ("20 -m -9", 11, "success"),
        ("4,15 --adv", 15, "success"),
        ("15,4 --dis", 4, "failure"),
        ("4 --adv --dis", 4, "failure"),
    ],
)
def test_an_adversary_reacts_with_a_plain_d20(fight, words, total, outcome):
    answer = fight.json(f"react ogre {words} --vs 13")
    assert (answer["total"], answer["outcome"], fight["fear"]) == (total, outcome, 2)


def test_several_adversaries_react_with_a_die_each(fight):
    events = fight.json("react foes 15,4 --vs 13")["events"]
    assert [(e["who"], e["outcome"]) for e in events] == [("Ogre", "success"), ("Wolf", "failure")]
    assert "defeated" in fight.given("mark wolf hp 4").refused("react wolf --vs 13")


# Encounters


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
    assert [each["name"] for each in left["Pit"]["adversaries"]] == ["Hag"]
    assert table.given("encounter remove pit").json("encounter list")["encounters"] == {}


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


def test_a_homebrew_adversary_fights_as_it_was_written(fight):
    write(
        "own.toml",
        '[[adversary]]\nname = "Eel"\nhp = 3\ndifficulty = 9\nattack = "+1d4"\n'
        'damage = "1d6 mag"\nimmune = "physical"\n'
        'actions.Shock = { text = "Made up.", fear = 2 }\n',
    )
    fight.given("library add own.toml", "foe add eel", "use eel shock")
    assert fight.json("attack mira 8,3 --by eel")["hit"] == ["Mira"]
    fight.given("attack eel 9,4 --by mira", "damage")
    assert (marked(fight, "Eel"), fight["fear"]) == ([0], 0)


def test_an_adversary_whose_hp_is_cleared_is_back_in_the_fight(fight):
    assert fallen(fight.given("mark wolf hp 4", "clear wolf hp")) == []
    assert fight.json("attack mira 15 --by wolf")["hit"] == ["Mira"]
