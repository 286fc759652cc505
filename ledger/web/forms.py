"""Describes the forms that a seat can open on the page, and the data that opens one."""

from typing import Any

from ledger.core.refusals import Refusal
from ledger.core.usage import PLAYERS
from ledger.kit.catalogue import Verb
from ledger.kit.forms import Draft
from ledger.kit.game import Game


class Tap(Draft):
    """The command that a button holds. The browser sends it back, to act or to get its form."""

    action: str  # The command's tag.
    shown: dict[str, str] = {}  # Other labels for some choices. "" is the choice of none.
    title: str = ""
    detail: str = ""
    corrects: int = 0  # The entry that this command would replace.


def verbs_for(game: Game[Any], character: str | None) -> list[Verb]:
    """Return the commands that a character's player may give or, with no character, the GM."""
    verbs = game.catalogue.verbs.values()
    return [verb for verb in verbs if not character or verb.usage.by == PLAYERS]


def verb_for(game: Game[Any], action: str) -> Verb:
    """Return the command that a button or a form names."""
    if action not in game.catalogue.verbs:
        raise Refusal("that is not open to you just now.", "The page shows what is.")
    return game.catalogue.verbs[action]
