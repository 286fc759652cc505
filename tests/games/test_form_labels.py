"""The forms of the smaller games have labels that are written for a page."""

import re

import pytest

from ledger.kit.catalogue import verb_of
from ledger.kit.forms import Draft, draft_of_offer
from ledger.kit.inputs import inputs
from tests.support.rules import given

WIN = "--bet 2 --cards K,9 --dealer 9,9"
PASTS = {
    "fallen-empire": [
        "add Ash --coins 2 --path enchant",
        "item add ash rope",
        "harm ash lesser cut",
        "countdown add Map 4",
        "downtime start",
        "asset add traders",
        "activity ash work -a social",
        "activity ash enchant --item stone --path enchant -d 6",
    ],
    "freedom-fantasies": ["add Ash --hp 8 --ability fight=2", "damage ash 2", "rest long"],
    "jackrealms": [
        "add Ash --item torch",
        "injure ash eyes",
        "countdown add Raft 6 --kind project",
        "downtime start",
        f"activity ash plan {WIN}",
        "ask ash Where?",
        "action ash --bet 1",
    ],
    "other": ["add Ash", "rest add Long", "track add HP --for everyone --max 3", "foe add Rat"],
}
TERMINAL_HELP = re.compile(r"=|--|by default|^From |^An? .* to (start|restock)")


def check(story, verb, draft):
    labels = [each.label for each in inputs(story.game, story.table, verb, draft, None)]
    assert len(set(labels)) == len(labels), verb.name
    assert not any(map(TERMINAL_HELP.search, labels)), labels


@pytest.mark.parametrize("game", PASTS)
def test_no_label_of_an_offer_is_repeated_or_is_terminal_help(game):
    story = given(game)
    for line in PASTS[game]:
        story.when(line)
        for offer in (*story.offers("Ash").values(), *story.gm_offers().values()):
            verb = verb_of(offer.suggest.command)
            assert {*offer.more, *offer.required, *offer.current} <= verb.fields.keys()
            check(story, verb, draft_of_offer(offer))


@pytest.mark.parametrize("game", PASTS)
def test_no_label_of_a_general_form_is_repeated_or_is_terminal_help(game):
    story = given(game, *PASTS[game])
    for command in story.game.commands.values():
        if command.__module__.startswith("ledger.games") and command.usage:
            check(story, verb_of(command), Draft())
