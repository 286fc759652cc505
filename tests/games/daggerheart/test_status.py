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
