"""Naming one target or several."""

import pytest

from tests.games.daggerheart.support import fallen, marked, sides


@pytest.mark.parametrize(
    ("typed", "name"),
    [("knife", "Knife"), ("knife l", "Knife Lackey"), ("LACKEY2", "Jagged Knife Lackey2")],
)
def test_a_whole_name_wins_then_its_start_then_the_starts_of_its_words(story, typed, name):
    for foe in ("Jagged Knife Lackey --count 2", "Knife Lackey", "Knife"):
        story.when(f"foe add {foe} --hp 1")
    assert fallen(story.given(f"damage '{typed}' 1")) == [name]


def test_someone_whose_name_reads_as_dice_is_a_target(fight):
    fight.given("foe add D4 --hp 3 --difficulty 5", "attack d4 9,4 --by mira")
    assert (sides(fight.when("damage d4").result), marked(fight, "D4")) == ([8], [1])


@pytest.mark.parametrize("who", ["mira,bram", "party", "PARTY", "'mi, br'", "bram, mira"])
def test_commas_and_party_name_several(fight, who):
    assert marked(fight.given(f"mark {who} hp 2"), "Mira", "Bram") == [2, 2]


@pytest.mark.parametrize(
    ("before", "line", "cause"),
    [
        ("spend bram hope 2", "spend party hope", "Bram has 0"),
        ("mark wolf hp 4", "damage ogre,wolf 5", "Wolf"),
        ("mark wolf hp 4", "attack ogre,wolf --by mira", "Wolf"),
        ("mark bram armor 3", "mark party armor", "Bram"),
        ("gain fear", "mark mira,tess hp", "tess"),
        ("gain fear", "mark mira,mi hp", "Mira"),
        ("gain fear", "roll party agility", "--reaction"),
        ("gain fear", "roll party 15 -r", "alone"),
        ("gain fear", "set party --name Twin", "Twin"),
        ("away party", "gain party hope", "nobody"),
    ],
)
def test_if_one_would_be_refused_all_are(fight, before, line, cause):
    assert cause in fight.given(before).refusal(line)


@pytest.mark.parametrize(
    "lines",
    [["away bram"], ["retire bram"], ["mark bram hp 7"], ["mark bram hp 7", "death bram avoid 12"]],
)
def test_the_party_is_those_who_are_active_and_present(fight, lines):
    fight.given("companion add mira Ash", *lines, "gain party hope")
    assert (fight["Mira.hope.value"], fight["Bram.hope.value"]) == (3, 2)


@pytest.mark.parametrize("name", ["Party", "Mira,Bram"])
def test_a_real_name_wins_over_either_form(fight, name):
    fight.given(f"foe add {name} --hp 3", f"mark {name.lower()} hp")
    assert marked(fight, name, "Mira", "Bram") == [1, 0, 0]


@pytest.mark.parametrize(
    ("group", "names"),
    [("rats", ["Sewer Rat1", "Sewer Rat3"]), ("foes", ["Bat", "Sewer Rat1", "Sewer Rat3"])],
)
def test_foes_and_a_plural_name_the_adversaries_who_still_stand(story, group, names):
    story.given("foe add Bat --hp 1", "foe add Sewer Rat --count 3 --hp 1", "damage rat2 1")
    assert set(fallen(story.given(f"damage {group} 1"))) == {*names, "Sewer Rat2"}


def test_both_sides_can_be_in_one_list(fight):
    fight.given("damage party,wolf 7", "foe remove ogre")
    assert marked(fight, "Mira", "Bram", "Wolf") == [2, 1, 2]


def test_a_name_that_fits_several_means_the_one_that_still_stands(story):
    story.given("foe add Rat --count 2 --hp 1", "damage rat1 1", "damage rat 1")
    assert fallen(story) == ["Rat1", "Rat2"]


def test_several_react_with_their_own_dice_and_traits(fight):
    events = fight.when("roll party agility 6,5,6,5 -r --vs 13").result["events"]
    assert [(e["who"], e["total"], e["outcome"]) for e in events] == [
        ("Mira", 13, "success"),
        ("Bram", 11, "failure"),
    ]


def test_a_roll_against_several_succeeds_if_it_reaches_any(fight):
    answer = fight.when("roll mira 9,4 --vs wolf,ogre").result
    assert answer["outcome"] == "success-hope"
    assert answer["hit"] == ["Ogre"]
    assert fight["damage_owed"] == {}
