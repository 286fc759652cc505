"""Adding characters, changing their sheets, and levelling up."""

import pytest


@pytest.mark.parametrize("others", [[], ["mark bram hp 7", "death bram blaze"]])
def test_a_new_character_has_the_partys_level_even_if_nobody_is_left(mira_dying, others):
    assert mira_dying.given("death mira blaze", *others, "add Tess --hp 6")["Tess.level"] == 2


@pytest.mark.parametrize(
    ("level", "proficiency"), [(1, 1), (2, 2), (4, 2), (5, 3), (7, 3), (8, 4), (10, 4)]
)
def test_proficiency_starts_at_the_tier(story, level, proficiency):
    assert story.given(f"add Tess --hp 6 --level {level}")["Tess.proficiency"] == proficiency


def test_proficiency_that_was_set_still_rises_at_levels_two_five_and_eight(fight):
    fight.given("set mira --proficiency 2")
    risen = [fight.given("level-up mira")["Mira.proficiency"] for _ in range(2, 11)]
    assert risen == [3, 3, 3, 4, 4, 4, 5, 5, 5]
    assert fight["Mira.weapons.Longbow.damage"] == "5d8+3"


def test_a_chosen_rise_of_proficiency_comes_on_top_of_the_tiers(fight):
    assert fight.given("level-up mira --proficiency +1")["Mira.proficiency"] == 3


def test_a_class_fills_in_hp_evasion_and_its_hope_feature(stocked):
    tess = stocked.given("add Tess --class ferry", "gain tess hope 2")["Tess"]
    assert (tess["class"], tess["hp"]["max"], tess["evasion"]) == ("ferryman", 6, 10)
    assert "bring an ally" in stocked.when("use tess safe").reminders
    assert stocked["Tess.hope.value"] == 1


def test_the_party_levels_with_those_who_are_away(story):
    story.given("away bram", "level-up party")
    assert story["Bram.level"] > 1 < story["Mira.level"]


@pytest.mark.parametrize(
    ("first", "fear"),
    [("note hello", 3), ("roll mira 9,4 -r", 3), ("roll mira 9,4", 2), ("rest short", 2)],
)
def test_a_character_gives_fear_only_before_the_first_action_roll_or_rest(story, first, fear):
    assert story.given(first, "add Tess --hp 6")["fear"] == fear


def test_a_new_character_joins_at_the_partys_highest_level(story):
    assert story.given("add Tess --hp 6")["Tess.level"] == 2
    assert story.given("retire bram", "retire tess", "add Odo --hp 6")["Odo.level"] == 1


@pytest.mark.parametrize(
    ("level", "tier"), [(1, 1), (2, 2), (4, 2), (5, 3), (7, 3), (8, 4), (10, 4)]
)
def test_a_level_sets_the_tier_and_moves_the_thresholds(story, level, tier):
    story.when(f"set mira --level {level}")
    assert story["Mira.tier"] == tier
    assert story["Mira.thresholds"] == {"major": 6 + level, "severe": 13 + level}


def test_without_armor_the_thresholds_follow_the_level(story):
    story.given("set bram --unarmored", "level-up bram")
    assert story["Bram.thresholds"] == {
        "major": 3,
        "severe": 6,
    }


def test_a_class_fills_in_hp_and_evasion(story):
    story.given("add Tess --class GUARD", "add Odo --class wizard --hp 6")
    assert story["Tess.hp.max"] == 7
    assert story["Tess.evasion"] == 9
    assert story["Odo.hp.max"] == 6
    assert story["Odo.evasion"] == 11


def test_set_changes_only_what_it_is_given_and_says_that_these_are_sizes(story):
    before = story.given("mark mira hp 5")["Mira"]
    assert "4 HP slots" in story.when("set mira --hp 4").told
    sources = before["sources"] | {"hp": {"set by hand": 4}}
    assert story["Mira"] == before | {"hp": {"marked": 4, "max": 4}, "sources": sources}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("add Giant --hp 13", "at most 12"),
        ("add Tess", "needs a number of HP"),
        ("add MIRA --hp 6", "taken already"),
        ("add Tess --hp 6 --thresholds 14/7", "cannot be above"),
        ("set mira --level 11", "at most 10"),
        ("set mira", "nothing was given"),
        ("set mira --name bram", "taken already"),
        ("spend mira hope 3", "sync Mira hope"),
        ("spend fear 3", "sync fear"),
        ("gain mira fear", "no one character"),
        ("gain hope", "whose hope"),
        ("sync mira hope=7", "from 0 to 6"),
    ],
)
def test_a_sheet_that_cannot_be_is_refused(story, line, cause):
    assert cause in story.refusal(line)
