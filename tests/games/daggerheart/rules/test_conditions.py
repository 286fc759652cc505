"""Vulnerable and Hidden, on characters and on adversaries."""

import pytest

from tests.games.daggerheart.support import marked, roll_summary, sides

ROLLS = ["attack ogre {} --by mira", "roll mira agility {} --vs ogre"]


@pytest.mark.parametrize("line", ROLLS)
@pytest.mark.parametrize(
    ("before", "total"),
    [
        ("effect add ogre Vulnerable", 17),
        ("effect add ogre vuln", 17),
        ("mark ogre stress 2", 17),
        ("effect add ogre HIDDEN", 9),
    ],
)
def test_a_condition_adds_or_takes_a_d6(fight, line, before, total):
    assert fight.given(before).when(line.format("6,5,4")).result["total"] == total


@pytest.mark.parametrize(
    ("before", "total"),
    [("effect add mira Vulnerable", 18), ("mark mira stress 6", 18), ("effect add mira Hidden", 7)],
)
def test_the_gm_keeps_the_better_or_the_worse_of_two(fight, before, total):
    assert fight.given(before).when("attack mira 4,15 --by ogre").result["total"] == total


def test_a_roll_against_a_character_counts_their_conditions(fight):
    fight.given("effect add bram Hidden")
    fight.when("roll mira 6,5,4 --vs bram")
    assert fight.result["total"] == 7


@pytest.mark.parametrize(
    ("conditions", "options", "swing"),
    [
        (["Restrained"], "", 0),
        (["Vulnerable"], "--adv", 1),
        (["Vulnerable"], "--dis", 0),
        (["Vulnerable"], "--adv --dis", 1),
        (["Vulnerable"], "--dis --dis", -1),
        (["Vulnerable"], "--plain", 0),
        (["Vulnerable", "Hidden"], "", 0),
        (["Vulnerable", "Hidden"], "--adv", 1),
        (["Hidden"], "--dis --dis", -1),
        ([], "--adv --adv --dis", 1),
    ],
)
def test_sources_cancel_one_for_one_and_leave_one_die_at_most(fight, conditions, options, swing):
    fight.given(*(f"effect add ogre,bram {condition}" for condition in conditions))
    theirs, gms = ("6,5,4", "10,14") if swing else ("6,5", "12")
    assert fight.when(f"attack ogre {theirs} --by mira {options}").result["total"] == 13 + 4 * swing
    assert fight.when(f"attack bram {gms} --by wolf {options}").result["total"] == 11 + 2 * swing


def test_vulnerable_twice_over_is_one_source(fight):
    fight.given("effect add ogre Vulnerable", "mark ogre stress 2")
    assert sides(fight.when("attack ogre --by mira --dis").result) == [12, 12]


@pytest.mark.parametrize(("condition", "total"), [("Vulnerable", 13 + 5), ("Hidden", 13 + 5 - 2)])
def test_a_helpers_die_is_not_a_source(fight, condition, total):
    fight.given(f"effect add ogre {condition}")
    assert fight.when("attack ogre 6,5,2,5 --by mira --helper bram").result["total"] == total


def test_a_called_result_has_the_extra_die_in_it(fight):
    fight.given("effect add ogre Hidden")
    fight.when("attack ogre 13h --by mira")
    assert fight.result["hit"] == ["Ogre"]


@pytest.mark.parametrize(
    ("conditions", "faces", "hit"),
    [
        (["wolf Vulnerable"], "6,4,4", ["Wolf"]),
        (["ogre Hidden"], "10,4,4", ["Wolf"]),
        (["ogre Hidden", "wolf Vulnerable"], "8,4,2", ["Wolf"]),
        (["foes Vulnerable"], "6,4,4", ["Ogre", "Wolf"]),
        (["foes Hidden"], "2,2,6", ["Ogre", "Wolf"]),
    ],
)
def test_the_extra_die_counts_only_against_those_it_applies_to(fight, conditions, faces, hit):
    fight.given(*(f"effect add {condition}" for condition in conditions))
    assert fight.when(f"attack foes {faces} --by mira").result["hit"] == hit


@pytest.mark.parametrize(
    ("condition", "faces", "hit"),
    [("Vulnerable", "2,15", ["Mira"]), ("Hidden", "15,2", ["Bram"]), ("Hidden", "2,15", [])],
)
def test_the_gms_first_d20_stands_for_the_others(fight, condition, faces, hit):
    fight.given(f"effect add mira {condition}")
    assert fight.when(f"attack party {faces} --by ogre").result["hit"] == hit


def test_a_twenty_on_the_extra_die_is_a_critical_only_where_it_counts(fight):
    fight.given("effect add mira Vulnerable", "attack party 15,20 --by ogre", "damage --dice 2")
    assert marked(fight, "Mira", "Bram") == [3, 1]


def test_full_stress_makes_an_adversary_vulnerable_until_some_clears(fight):
    assert fight.given("mark ogre stress")["foes.Ogre.vulnerable"] is False
    assert fight.given("mark ogre stress 4")["foes.Ogre.vulnerable"] is True
    assert marked(fight.given("mark ogre stress"), "Ogre") == [2]
    assert fight.given("clear ogre stress")["foes.Ogre.vulnerable"] is False
    assert fight.given("sync ogre stress=2")["foes.Ogre.vulnerable"] is True


def test_someone_with_no_stress_slots_is_not_vulnerable_for_it(fight):
    fight.given("mark wolf stress", "set mira --stress 0")
    assert (fight["foes.Wolf.vulnerable"], fight["Mira.vulnerable"]) == (False, False)
    assert marked(fight, "Wolf") == [1]


def test_attacking_ends_hidden_even_on_a_miss(fight):
    fight.given("effect add mira,wolf Hidden", "roll mira", "attack mira 1,1 --by ogre")
    assert (fight["Mira.effects"], fight["foes.Wolf.conditions"]) == (["Hidden"], ["Hidden"])
    fight.given("attack ogre 1,2 --by mira", "attack bram 1 --by wolf")
    assert (fight["Mira.effects"], fight["foes.Wolf.conditions"]) == ([], [])


def test_a_secret_condition_can_be_brought_into_the_open(fight):
    fight.given("effect add ogre Hidden --secret", "effect add ogre Hidden")
    assert roll_summary(fight.when("attack ogre 6,5,4 --by mira").result) == (9, "failure-hope", [])
    assert fight.given("effect end ogre hidden")["foes.Ogre"].get("effects", {}) == {}


def test_an_adversarys_condition_ends_in_its_time(fight):
    fight.given("effect add ogre Vulnerable --until rest", "rest short", "rest finish")
    assert fight["foes.Ogre.vulnerable"] is False


@pytest.mark.parametrize(
    ("line", "few", "enough"),
    [
        ("attack ogre {} --by mira", "6,5", "6,5,4"),
        ("attack bram {} --by wolf", "6", "6,5"),
        ("attack bram {}", "6", "6,5"),
    ],
)
def test_an_answer_or_a_refusal_says_where_the_extra_die_came_from(fight, line, few, enough):
    fight.given("effect add ogre,bram Vulnerable")
    assert "is Vulnerable" in fight.refusal(line.format(few))
    assert "is Vulnerable" in fight.when(line.format(enough)).answer
