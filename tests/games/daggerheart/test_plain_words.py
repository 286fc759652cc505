"""Buttons, cards and recaps speak as a player would."""

import pytest

from ledger.games.daggerheart import descriptions, step_words
from ledger.games.daggerheart.steps import FeatureStep
from projections.result_card import result_card


@pytest.mark.parametrize(
    ("terms", "words"),
    [
        (["2d6kh1"], "best of 2d6"),
        (["3d8kh2+1", "+2"], "best 2 of 3d8 + 3"),
        (["1d4", "2d6kh1-1"], "1d4 + best of 2d6 - 1"),
        (["1d8+1", "+2"], "1d8+3"),
    ],
)
def test_dice_that_drop_the_lowest_are_put_in_words(terms, words):
    assert descriptions.as_one_roll(("", term) for term in terms) == words


def test_a_steps_recipients_are_part_of_its_phrase():
    assert step_words.step(FeatureStep(end="Focus", to="enemies")) == "end Focus on all enemies"
    assert (
        step_words.step(FeatureStep(clear="hp", amount=2, to="allies")) == "clear 2 HP for allies"
    )


@pytest.mark.parametrize(
    ("move", "outcome"),
    [("avoid 9", "No scar"), ("risk 9,4", "Hope is higher"), ("blaze", "Critical success")],
)
def test_every_death_move_has_a_result_card(table, move, outcome):
    table.given("mark mira hp 6", f"death mira {move}")
    with table.open() as campaign:
        history = campaign.history()
        [score] = result_card(history, history.newest).scores
    assert (score.title[:4], score.outcome) == ("Mira", outcome)


def test_a_recap_names_an_effect_without_its_numbers(table):
    table.given("session start", "effect add mira Shield --evasion 2")
    assert "Effects (Shield)" in table.when("recap")
