"""Adversaries: stat blocks, Hordes, Momentum and reactions."""

import pytest

from tests.games.daggerheart.support import fallen, marked, sides

FOE = ("foe add Rat --hp 1",)


@pytest.mark.parametrize(
    ("past", "line", "cause"),
    [
        (FOE, "mark rat armor", "no Armor Slots"),
        ((*FOE, "mark rat hp"), "damage rat 1", "defeated already"),
    ],
)
def test_harm_to_an_adversary_that_the_rules_forbid_is_refused(story, past, line, cause):
    story.given(*past).refused(line, cause)


def test_a_stat_block_comes_from_the_library(stocked):
    assert "Sweep" in stocked.when("foe add troll --count 2").reminders
    troll = stocked["foes.Toll Troll2"]
    assert (troll["hp"]["max"], troll["stress"]["max"], troll["difficulty"]) == (6, 3, 13)
    assert troll["thresholds"] == {"major": 8, "severe": 16}
    assert stocked.when("attack mira 10 --by troll2").result["total"] == 11
    assert (stocked.when("damage --dice 4").result["total"], stocked["fear"]) == (7, 3)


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
    ("limits", "amount", "hp"), [("4/None", 3, 1), ("4/None", 99, 2), ("None", 99, 1)]
)
def test_a_threshold_that_is_none_is_never_reached(story, limits, amount, hp):
    story.given(f"foe add Ooze --hp 9 -t {limits}", "settings massive-damage=true")
    assert marked(story.given(f"damage ooze {amount}"), "Ooze") == [hp]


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
def test_an_adversary_that_cannot_be_is_refused(story, line, cause):
    assert cause in story.refusal(line)


@pytest.mark.parametrize(("hp", "hurt", "die"), [(4, 1, 8), (4, 2, 4), (5, 2, 8), (5, 3, 4)])
def test_a_horde_deals_less_once_half_of_its_hp_is_marked(fight, hp, hurt, die):
    fight.given(f"foe add Swarm --hp {hp} --damage 1d8+2 --horde 1d4+1")
    assert ("1d4+1" in fight.when(f"mark swarm hp {hurt}").reminders) == (die == 4)
    assert sides(fight.given("attack mira 15 --by swarm").when("damage").result) == [die]


def test_a_horde_that_heals_deals_its_full_damage_again(stocked):
    stocked.given("foe add moths", "mark moths hp 2", "clear moths hp", "attack mira 15 --by moths")
    assert sides(stocked.when("damage").result) == [8]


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
    answer = fight.when(f"react ogre {words} --vs 13").result
    assert (answer["total"], answer["outcome"], fight["fear"]) == (total, outcome, 2)


def test_several_adversaries_react_with_a_die_each(fight):
    events = fight.when("react foes 15,4 --vs 13").result["events"]
    assert [(e["who"], e["outcome"]) for e in events] == [("Ogre", "success"), ("Wolf", "failure")]
    assert "defeated" in fight.given("mark wolf hp 4").refusal("react wolf --vs 13")


def test_an_adversary_whose_hp_is_cleared_is_back_in_the_fight(fight):
    assert fallen(fight.given("mark wolf hp 4", "clear wolf hp")) == []
    assert fight.when("attack mira 15 --by wolf").result["hit"] == ["Mira"]


def test_adversaries_are_numbered_hurt_and_defeated(story):
    story.given(
        "foe add Rat --count 2 --hp 3 --stress 1 --thresholds 4/8 --difficulty 12",
        "foe add rat --hp 1",
    )
    assert list(story["foes"]) == ["Rat1", "Rat2", "rat3"]
    assert story.when("roll mira 8,4 --vs rat2").result["outcome"] == "success-hope"
    story.given("damage rat1 4", "mark rat2 stress 2")
    assert (story["foes.Rat1.hp.marked"], story["foes.Rat2.hp.marked"]) == (2, 1)
    assert "Rat1 is defeated" in story.when("damage rat1 1").told
    assert "defeated already" in story.refusal("damage rat1 1")
    assert story.given("foe clear")["foes"] == {}


def test_adversaries_are_never_in_the_party(story):
    assert story.given("foe add Rat --hp 3", "rest long", "rest finish 1")["fear"] == 2 + 1 + 2


@pytest.mark.parametrize("line", ["companion add mira Bear", "set mira --name Bear"])
def test_a_name_that_a_player_took_does_not_block_an_encounter(fight, line):
    fight.given("foe add Bear --hp 5 --in Cave", line)
    assert "starts, with Bear2" in fight.when("encounter start cave").told
