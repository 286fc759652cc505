"""The words on the panel: what play is waiting for, and the readings on the cards."""

import re

import pytest

from ledger import games
from tests.games.daggerheart.support import FIGHT
from tests.support.rules import given


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        (["attack ogre 9,4 --by mira"], "Roll damage for Mira's hit on Ogre (1d8+3)"),
        (["attack ogre 9,9 --by mira"], "Roll damage for Mira's hit on Ogre (1d8+3 critical)"),
        (["attack mira,bram 15 --by ogre"], "Roll damage for Ogre's hit on Mira and Bram"),
        (
            ["attack mira,bram 15 --by ogre", "damage mira --dice 3"],
            "Deal the same damage for Ogre's hit on Bram (5)",
        ),
    ],
)
def test_a_waiting_hit_says_what_to_do(lines, text):
    story = given("daggerheart", *FIGHT, *lines)
    assert [waiting.text for waiting in story.game.panel(story.table).owed] == [text]


def test_no_help_text_speaks_of_owing():
    texts = []
    for verb in games.load("daggerheart").catalogue.verbs.values():
        texts += [verb.help, *(field.ask.help for field in verb.fields.values() if field.ask)]
    assert [text for text in texts if re.search(r"(?i)\bow(es?|ed|ing)\b", text)] == []


def test_a_companions_stress_reads_well_after_its_owners_name(fight):
    fight.given("companion add mira Ash")
    assert "Mira's Ash (Stress) 0 → 1 of 3 marked" in fight.when("mark ash stress")
    assert "Companion: Ash (Stress) 1/3" in fight.when("status mira")
    assert "Ash (Stress): 1 of 3 marked" in fight.when("why mira ash")
    assert "Ash" not in fight.when("why mira stress")


@pytest.mark.parametrize(("who", "number"), [("Ogre", "Difficulty"), ("Mira", "Evasion")])
def test_an_effect_on_a_card_names_the_number_that_its_holder_has(who, number):
    effect = f"effect add {who} Shield --difficulty +2 --attack +1 --resists magic --until rest"
    story = given("daggerheart", *FIGHT, effect)
    panel = story.game.panel(story.table)
    (card,) = (card for card in (*panel.party, *panel.foes) if card.name == who)
    values = {reading.label: reading.value for reading in card.readings}
    assert values["Effects"] == f"Shield (+2 {number}, +1 attack, resists magic) until a rest"
