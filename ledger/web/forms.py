"""Describes the forms that a seat can open on the page, and the data that opens one."""

from typing import Any

from ledger import command_index
from ledger.core.refusals import Refusal
from ledger.kit.catalogue import Verb
from ledger.kit.forms import Draft
from ledger.kit.game import Game


class Tap(Draft):
    """The command that a button holds. The browser sends it back, to act or to get its form."""

    action: str  # The command's tag.
    title: str = ""
    detail: str = ""
    about: tuple[str, ...] = ()  # The listing, and any of its features, whose text the form shows.
    counts: bool = False  # A tap on a row of boxes gives `amount`, by which box it lands on.
    corrects: int = 0  # The entry that this command would replace.


def verbs_for(game: Game[Any], character: str | None) -> list[Verb]:
    """Return the commands and the queries that have a form for a player, or else for the GM."""
    verbs = command_index.verbs_for(game, players=bool(character))
    commands = filter(command_index.makes_an_entry, verbs)
    return [*commands, *filter(command_index.is_query, verbs)]


def verb_for(game: Game[Any], action: str) -> Verb:
    """Return the command or the query that a button names."""
    if action in game.catalogue.verbs:
        return game.catalogue.verbs[action]
    return command_index.queries_by_tag(game).get(action) or command_for(game, action)


def command_for(game: Game[Any], action: str) -> Verb:
    if action not in game.catalogue.verbs:
        raise Refusal("that is not open to you just now.", "The page shows what is.")
    return game.catalogue.verbs[action]


def is_grave(verb: Verb) -> bool:
    return command_index.makes_an_entry(verb) and verb.command.grave
