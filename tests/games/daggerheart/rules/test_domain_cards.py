"""Domain cards in the loadout and the vault."""

import pytest

from ledger.games.daggerheart.events.features import CardRecalled
from ledger.games.daggerheart.events.tracks import StressMarked

VAULTED = "card add mira Frost --recall 2", "card vault mira frost", "card add mira Gust"


def test_a_card_costs_its_recall_except_in_a_rest(story):
    story.given("card add mira Gust --recall 2", "card vault mira gust").when("card swap mira gust")
    story.then(CardRecalled("Mira", "Gust"), StressMarked("Mira", 2))
    story.given("card vault mira gust", "rest short").when("card swap mira gust")
    story.then(CardRecalled("Mira", "Gust", free=True))


@pytest.mark.parametrize(
    ("past", "line", "cause"),
    [
        (("card add mira Gust",), "card swap mira gust", "loadout already"),
        (("card add mira Gust", "card vault mira gust"), "card vault mira gust", "vault already"),
    ],
)
def test_a_swap_that_the_rules_forbid_is_refused(story, past, line, cause):
    story.given(*past).refused(line, cause)


def test_a_broken_short_rest_takes_back_its_swaps(story):
    story.given(*VAULTED, "rest short", "card swap mira frost gust", "rest interrupt")
    assert (story["Mira.loadout"], story["Mira.vault"]) == (["Gust"], ["Frost"])


def test_a_broken_long_rest_keeps_its_swaps(story):
    story.given(*VAULTED, "rest long", "card swap mira frost gust", "rest interrupt", "rest finish")
    assert story["Mira.loadout"] == ["Frost"]


@pytest.mark.parametrize("length", ["short", "long"])
def test_cards_are_swapped_for_free_in_a_rest(story, length):
    story.given(*VAULTED, f"rest {length}", "card swap mira frost gust", "rest finish")
    assert (story["Mira.loadout"], story["Mira.stress.marked"]) == (["Frost"], 0)


def test_a_card_has_its_recall_cost_from_the_library(stocked):
    assert "level 2" in stocked.when("card add mira dawn").reminders
    stocked.given("card vault mira false", "card swap mira false")
    assert (stocked["Mira.loadout"], stocked["Mira.stress.marked"]) == (["False Dawn"], 2)


def test_a_sixth_card_goes_to_the_vault_and_costs_stress_to_recall_outside_a_rest(story):
    story.given(*(f"card add mira {name} --recall 4" for name in "ABCDEF"))
    assert "loadout is full" in story.refusal("card swap mira f")
    story.given("card swap mira f a")
    assert story["Mira.vault"] == ["A"]
    assert story["Mira.stress.marked"] == 4
    assert "2 free slots" in story.refusal("card swap mira a b")
    story.given("rest short", "card swap mira a b")
    assert story["Mira.vault"] == ["B"]
    assert story["Mira.stress.marked"] == 4


@pytest.mark.parametrize(
    ("name", "hint"),
    [('"slak water"', 'ledger card add mira "Slack Water"'), ("'sea legs,false dawn'", "one card")],
)
def test_a_card_that_the_library_lacks_needs_its_recall_cost(stocked, name, hint):
    said = stocked.refusal(f"card add mira {name}")
    assert (hint in said, "--recall" in said) == (True, True)
    assert len(stocked.given(f"card add mira {name} --recall 0")["Mira.loadout"]) == 1


def test_any_card_can_be_added_while_the_library_has_none(story):
    assert story.given("card add mira Gust")["Mira.loadout"] == ["Gust"]
