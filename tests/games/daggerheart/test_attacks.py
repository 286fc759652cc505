"""Attacks on both sides, and the damage that they leave owed."""

import pytest

from tests.games.daggerheart.support import marked, reminders, result, sides
from tests.support.driver import write

HIT = "attack ogre 9,4 --by mira"


@pytest.mark.parametrize(
    ("words", "total", "outcome", "hit"),
    [
        ("ogre 7,4", 13, "success-hope", ["Ogre"]),
        ("ogre 4,7", 13, "success-fear", ["Ogre"]),
        ("ogre 6,4", 12, "failure-hope", []),
        ("ogre 1,1", 4, "critical", ["Ogre"]),
        ("ogre strength 7,4", 11, "failure-hope", []),
        ("ogre 6,4 +1", 13, "success-hope", ["Ogre"]),
        ("ogre 6,4 -x sailor", 14, "success-hope", ["Ogre"]),
        ("ogre 6,4,3 --helper bram", 15, "success-hope", ["Ogre"]),
        ("ogre 6,4,2 --bonus d4", 14, "success-hope", ["Ogre"]),
        ("ogre 6,4 --vs 12", 12, "success-hope", ["Ogre"]),
        ("ogre 13f", 13, "success-fear", ["Ogre"]),
        ("wolf,ogre 9,4", 15, "success-hope", ["Ogre"]),
        ("wolf,ogre 10,4", 16, "success-hope", ["Wolf", "Ogre"]),
        ("wolf,ogre 2,4", 8, "failure-fear", []),
        ("bram 3,4", 9, "success-fear", ["Bram"]),
    ],
)
def test_a_characters_attack_is_an_action_roll(fight, words, total, outcome, hit):
    assert result(fight, f"attack {words} --by mira") == (total, outcome, hit)
    assert fight["damage_owed"] == ({"Mira": hit} if hit else {})


def test_an_attack_on_several_gives_hope_and_ticks_once(fight):
    fight.given("countdown add Torch 5 --kind standard", "countdown add Rout 5 --kind progress")
    fight.given("attack foes 12,4 --by mira --for rout")
    paths = "Mira.hope.value", "fear", "countdowns.Torch.value", "countdowns.Rout.value"
    assert [fight[path] for path in paths] == [3, 2, 4, 3]


def test_the_primary_weapon_is_the_default_whichever_came_first(fight):
    fight.given("equip mira Dirk --trait finesse --damage d6 --secondary")
    fight.given("equip mira Spear --trait agility --damage d10")
    assert (fight.json(HIT)["total"], sides(fight.json("damage"))) == (15, [10])
    assert (fight.json(f"{HIT} -w dirk")["total"], sides(fight.json("damage"))) == (13, [6])


def test_a_spell_uses_the_spellcast_trait_and_the_damage_that_it_is_given(fight):
    line = "attack ogre 9,4 --by bram --with spell"
    assert "--spellcast" in fight.refused(line)
    fight.given("set bram --class wizard --trait knowledge=3")
    assert "damage Ogre" in reminders(fight, line)
    assert fight["damage_owed"] == {}
    assert fight.json(f"{line} --damage d6+1")["total"] == 16
    assert sides(fight.json("damage")) == [6, 6]
    assert sides(fight.given(f"{line} --damage 1d20").json("damage")) == [20]


@pytest.mark.parametrize(
    ("words", "total", "outcome", "hit"),
    [
        ("mira 8", 11, "hit", ["Mira"]),
        ("mira 7", 10, "miss", []),
        ("mira 7 --mod 1", 11, "hit", ["Mira"]),
        ("mira 7 --vs 10", 10, "hit", ["Mira"]),
        ("mira 20 --vs 30", 23, "critical", ["Mira"]),
        ("party 7", 10, "hit", ["Bram"]),
        ("party 5", 8, "miss", []),
    ],
)
def test_an_adversarys_attack_is_a_d20_and_its_modifier(fight, words, total, outcome, hit):
    assert result(fight, f"attack {words} --by ogre") == (total, outcome, hit)
    assert (fight["damage_owed"], fight["fear"]) == ({"Ogre": hit} if hit else {}, 2)


def test_an_attack_modifier_may_be_dice_or_below_zero(fight):
    fight.given("foe add Shade --hp 2 --attack 2d4")
    assert result(fight, "attack mira 5,2,4 --by shade") == (11, "hit", ["Mira"])
    assert fight["damage_owed"] == {}
    assert result(fight, "attack mira 11 --by wolf") == (10, "miss", [])


def test_an_adversary_with_no_modifier_on_record_gets_a_reminder(fight):
    assert "+0" in reminders(fight.given("foe add Rat --hp 1"), "attack mira 9 --by rat")
    assert reminders(fight, "attack mira 9 --by rat -m 2") == ""


def test_fear_is_spent_in_the_attacks_own_entry(fight):
    assert (fight.json("attack mira 2 --by ogre --fear 2")["entry"], fight["fear"]) == (9, 0)
    assert fight.given("undo")["fear"] == 2


def test_an_effect_changes_an_adversarys_numbers(fight):
    fight.given("effect add ogre Rage --attack +2 --damage +3 --difficulty +3 -t 2/2")
    assert result(fight, "attack mira 6 --by ogre") == (11, "hit", ["Mira"])
    assert fight.json("damage --dice 4")["total"] == 9
    assert fight.json(HIT)["hit"] == []
    assert marked(fight.given("damage ogre 9"), "Ogre") == [1]
    ogre = fight.given("effect end ogre rage")["foes.Ogre"]
    assert (ogre["difficulty"], ogre["thresholds"]) == (13, {"major": 8, "severe": 15})


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("attack ogre", "--by"),
        ("attack ogre --by wolf", "--by"),
        ("attack mira --by mira", "attacker"),
        ("attack ogre --by mira --fear 1", "--fear"),
        ("attack ogre --by mira --with axe", "Longbow"),
        ("attack ogre --by mira --damage lots", "lots"),
        ("attack ogre 15h --by mira +1", "final total"),
        ("attack mira --by ogre --fear 3", "2 Fear"),
        ("attack mira --by ogre --helper bram", "--helper"),
        ("attack mira --damage d6", "--by"),
        ("damage", "owed"),
        ("damage ogre", "owed"),
        ("damage ogre 5 --armor", "Armor"),
        ("damage party 9 --armor", "--armor"),
        ("damage ogre 5 --crit", "dice"),
    ],
)
def test_an_attack_that_cannot_be_is_refused(fight, line, cause):
    assert cause in fight.refused(line)


@pytest.mark.parametrize(
    ("before", "line", "cause"),
    [
        ("mark ogre hp 8", HIT, "defeated"),
        ("mark ogre hp 8", "attack mira --by ogre", "defeated"),
        ("mark mira hp 6", HIT, "dying"),
        ("away mira", HIT, "away"),
        ("group bram", HIT, "group action"),
        ("foe add Rat --hp 1", "attack rat --by mira", "--vs"),
    ],
)
def test_an_attack_needs_both_sides_ready(fight, before, line, cause):
    assert cause in fight.given(before).refused(line)


# Damage that is owed


@pytest.mark.parametrize(
    ("words", "total", "hp"),
    [
        ("--dice 4", 7, 1),
        ("--dice 5", 8, 2),
        ("13", 13, 2),
        ("ogre --dice 5", 8, 2),
        ("8,2,3 --bonus 2d6", 16, 3),
        ("--dice 4 --bonus 2", 9, 2),
        ("3d4 --dice 1,2,3", 6, 1),
        ("--dice 8 --resist", 11, 1),
        ("--dice 8 --less 1", 11, 1),
    ],
)
def test_bare_damage_rolls_what_is_owed(fight, words, total, hp):
    assert fight.given(HIT).json(f"damage {words}")["total"] == total
    assert (marked(fight, "Ogre"), fight["damage_owed"]) == ([hp], {})


def test_nothing_adds_to_a_called_total(fight):
    assert "--bonus" in fight.given(HIT).refused("damage 13 --bonus d6")


def test_damage_is_rolled_once_for_all_who_were_hit(fight):
    answer = fight.given("attack foes 12,4 --by mira").json("damage --dice 7")
    assert (sides(answer), marked(fight, "Ogre", "Wolf")) == ([8], [2, 3])
    assert marked(fight.given("undo"), "Ogre", "Wolf") == [0, 0]


def test_the_latest_owed_is_rolled_first_unless_by_says_whose(fight):
    fight.given(HIT, "attack ogre 12,4 --by bram", "attack mira 15 --by wolf")
    rolled = [sides(fight.json(line)) for line in ("damage --by bram", "damage", "damage")]
    assert rolled == [[10, 10], [6, 6], [8]]


@pytest.mark.parametrize(
    ("attack", "damage", "total"),
    [
        ("ogre 3,3 --by mira", "--dice 2", 8 + 2 + 3),
        ("ogre crit --by bram", "1,2", 20 + 3 + 1),
        ("ogre 3,3 --by mira", "2,1,1 --bonus 2d6", 8 + 12 + 4 + 3),
        ("ogre 3,3 --by mira", "13", 13),
        ("mira 20 --by ogre", "--dice 1", 10 + 1 + 2),
        ("mira 19 --by ogre", "--dice 1", 1 + 2),
        ("mira 20 --by ogre --damage 2d4", "1,1", 8 + 2),
    ],
)
def test_a_critical_adds_the_most_that_its_dice_can_show(fight, attack, damage, total):
    assert fight.given(f"attack {attack}").json(f"damage {damage}")["total"] == total


def test_armor_works_on_owed_damage_to_one_character(fight):
    fight.given("attack party 7 --by ogre", "damage --dice 6 --armor")
    assert (marked(fight, "Mira", "Bram"), fight["Bram.armor.marked"]) == ([0, 1], 1)


def test_each_of_several_who_were_hit_may_mark_armor_afterwards(fight):
    fight.given("attack party 15 --by ogre")
    assert "armor" in fight.refused("damage --armor")
    assert marked(fight.given("damage --dice 6", "armor mira,bram"), "Mira", "Bram") == [1, 1]


def test_owed_damage_blocks_nothing(fight):
    fight.given(HIT, "roll mira", "attack bram 1 --by ogre", "gain fear", "level-up mira")
    assert sides(fight.json("damage")) == [8]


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
def test_owed_damage_lapses(fight, lines):
    assert fight.given(HIT, *lines)["damage_owed"] == {}
    assert "owed" in fight.refused("damage")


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
    assert fight.json("damage --dice 1")["total"] == 13


# Types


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
    answer = fight.json(f"damage ghost,mira 15 {kind and '--type'} {kind}")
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


def test_a_stat_blocks_direct_damage_is_for_its_standard_attack(fight):
    write(
        "own.toml",
        '[[adversary]]\nname = "Leech"\nhp = 3\ndifficulty = 9\ndamage = "8"\ndirect = true\n',
    )
    fight.given("library add own.toml", "foe add leech", "attack mira 15 --by leech")
    assert "direct" in fight.refused("damage --armor")
    fight.given("attack mira 15 --by leech --damage 8", "damage --armor")
    assert marked(fight, "Mira") == [1]


@pytest.mark.parametrize(("words", "hp"), [("14", 2), ("3", 0), ("14 --armor", 1)])
def test_less_marks_one_hp_less(fight, words, hp):
    assert marked(fight.given(f"damage mira {words} --less 1"), "Mira") == [hp]


def test_armor_may_follow_less_and_save_the_last_hp(fight):
    fight.given("mark mira hp 4", "damage mira 14 --less 1", "armor mira")
    assert (marked(fight, "Mira"), fight["Mira.state"]) == ([5], "active")


# Together

TEAM = "gain mira hope", "tag-team mira bram", HIT


def test_a_tag_team_attack_adds_both_weapons_into_one_blow(fight):
    assert fight.given(*TEAM, "attack ogre 1,2 --by bram")["damage_owed"] == {}
    answer = fight.given("keep mira").json("damage 4,3,4")
    assert (answer["total"], sides(answer), marked(fight, "Ogre")) == (15, [8, 10, 10], [3])
    assert (fight["Mira.hope.value"], fight["Bram.hope.value"]) == (1, 3)


def test_a_tag_team_that_keeps_a_miss_owes_nothing(fight):
    fight.given(*TEAM, "attack ogre 1,2 --by bram", "keep bram")
    assert (fight["damage_owed"], fight["fear"]) == ({}, 4)


def test_a_tag_team_that_keeps_a_critical_adds_the_most_of_all_its_dice(fight):
    fight.given(*TEAM, "attack ogre 2,2 --by bram", "keep bram")
    assert fight.json("damage 1,1,1")["total"] == 28 + 3 + 4


def test_a_group_actions_leader_may_attack(fight):
    fight.given("group mira", "roll bram 9,4 --vs 10")
    assert result(fight, "attack ogre 6,4 --by mira") == (13, "success-hope", ["Ogre"])
    assert fight["group"] is None


@pytest.mark.parametrize(
    ("lines", "line", "cause"),
    [
        ([], "keep mira", "tag-team"),
        (TEAM, HIT, "keep"),
        (TEAM, "keep mira", "Bram"),
        (TEAM, "attack ogre --by bram --for rout", "keep"),
        (TEAM, "group bram", "call-off"),
        ([HIT], "damage --bonus 600d6 --bonus 600d6", "dice"),
        ([], "attack ogre --by mira --bonus 600d6 --bonus 600d6", "dice"),
        (["mark mira armor 2", "attack mira 15 --by ogre", "damage"], "armor mira", "free"),
    ],
)
def test_a_step_out_of_turn_or_past_a_limit_is_refused(fight, lines, line, cause):
    assert cause in fight.given("countdown add Rout 5 --kind progress", *lines).refused(line)


@pytest.mark.parametrize("end", ["call-off", "rest short", "session end"])
def test_a_tag_team_attack_that_is_never_kept_owes_nothing(fight, end):
    fight.given(*TEAM, end)
    assert (fight["tag_team"], fight["damage_owed"]) == (None, {})


def test_someone_whose_name_reads_as_dice_is_a_target(fight):
    fight.given("foe add D4 --hp 3 --difficulty 5", "attack d4 9,4 --by mira")
    assert (sides(fight.json("damage d4")), marked(fight, "D4")) == ([8], [1])


@pytest.mark.parametrize("second", ["attack ogre 10,6 --by bram", "roll bram 10,6 --vs ogre"])
def test_a_tag_team_attack_asks_for_an_attack_and_deals_both_weapons_damage(fight, second):
    fight.given("gain mira hope", "tag-team mira bram")
    assert "ledger attack Ogre|Wolf --by Bram" in fight.when("attack ogre 3,6 --by mira")
    assert "both attack" in fight.refused("roll bram 10,6 --vs 12")
    assert sides(fight.given(second, "keep bram").json("damage")) == [8, 10, 10]


def test_an_attack_cannot_join_a_tag_team_roll_that_was_none(fight):
    fight.given("gain mira hope", "tag-team mira bram", "roll mira 9,4 --vs ogre")
    assert "was no attack" in fight.refused("attack ogre --by bram")
