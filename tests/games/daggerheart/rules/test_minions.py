"""Minions, and the others that fall with them."""

import pytest

from tests.games.daggerheart.support import fallen

RATS = "foe add Rat --count 4 --minion 3 --difficulty 10"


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
def test_a_minion_takes_one_more_with_it_for_each_full_x(story, words, numbers):
    assert fallen(story.given(RATS, f"damage rat3 {words}")) == [f"Rat{n}" for n in numbers]


def test_a_minion_falls_to_any_damage_whatever_its_hp(story):
    assert fallen(story.given("foe add Imp --hp 5 --minion 9", "damage imp 1")) == ["Imp"]


def test_a_minion_that_is_immune_takes_nobody_with_it(story):
    assert fallen(story.given(f"{RATS} --immune magic", "damage rat1 9 --type magic")) == []


def test_only_standing_minions_of_the_same_stat_block_fall_lowest_number_first(story):
    story.given("foe add Bat --minion 3", "foe add Rat --count 11 --minion 3", "damage rat1 1")
    assert fallen(story.given("damage rat11 6")) == ["Rat1", "Rat2", "Rat3", "Rat11"]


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
    assert cause in fight.given(RATS).refusal(line)


def test_the_ledgers_own_roll_fells_the_first_that_are_named_rather_than_refusing(story):
    assert fallen(story.given(RATS, "damage rat1 1d2+2 --spill rat4,rat2")) == ["Rat1", "Rat4"]
