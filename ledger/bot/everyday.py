"""Chooses the few commands that Discord lists, and the few options that each of them has.

Everything else is given with `/do`. The tables here are written as `Game.everyday` is.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from ledger import command_index
from ledger.core.refusals import Refusal
from ledger.core.usage import Field, fields_of
from ledger.kit.catalogue import CommonInForms, Verb
from ledger.kit.game import Game

GM = "gm"
SHARE = "share"  # the bot's own option for a query
IN_EVERY_GAME = {
    "status": "name share",
    "log": "find who session last share",
    "dice": "expression dice",
    "note": "text",
    "undo": "",
    "gm session start": "title",
    "gm session end": "",
    "gm countdown add": "name start kind secret",
    "gm countdown tick": "countdown amount",
    "gm note": "text secret",
    "gm dice": "expression secret",
    "gm redo": "",
    "gm correct": "entry instead dry-run",
    "gm strike": "entry dry-run",
    "gm reveal": "entry",
    "gm recap": "session share",
}
WITH_A_LIBRARY = {"lookup": "name kind share"}
# The slash commands that have a shorter name than their line.
LINES = {"lookup": ("library", "show")}


class Option(NamedTuple):
    name: str
    flag: str  # its name on a line, without the dashes
    required: bool  # even if a line may leave it out


class Everyday(NamedTuple):
    """One slash command of one game."""

    verb: Verb
    options: tuple[Option, ...]


@cache
def of_game(game: Game[Any]) -> dict[tuple[str, ...], Everyday]:
    """Return a game's slash commands by their paths, such as ("gm", "rest", "short")."""
    declared = {**IN_EVERY_GAME, **(WITH_A_LIBRARY if game.shelves else {}), **game.everyday}
    commands = {}
    for name, options in declared.items():
        path = tuple(name.split())
        words = words_for(path)
        verb = leaves(command_index.family(game, words[0])).get("".join(words[1:]))
        listed = tuple(map(_option, options.split()))
        if verb is None or {each.flag for each in listed} - {*fields_by_flag(verb), SHARE}:
            raise Refusal(
                f"{game.title} has no command {name!r} with the options {options!r}.",
                "Mend the game's `everyday`.",
            )
        commands[path] = Everyday(verb, listed)
    return commands


def words_for(path: Sequence[str]) -> tuple[str, ...]:
    """Return the words that start the line for which a slash command stands."""
    return tuple(path[1:]) if path[0] == GM else LINES.get(path[0], tuple(path))


def flags_for(game: Game[Any], path: Sequence[str]) -> Mapping[str, str]:
    """Return a slash command's option -> the name that a line has for that option."""
    command = of_game(game).get(tuple(path))
    return {option.name: option.flag for option in command.options} if command else {}


def leaves(verbs: Sequence[Verb]) -> dict[str, Verb]:
    """Return a family's commands by their second word, which is "" for a family of one."""
    by_word = {word: verb for verb in verbs for word in command_index.second_words(verb)}
    return by_word if by_word or not verbs else {"": verbs[0]}


def fields_by_flag(verb: Verb) -> dict[str, Field]:
    """Return all of a verb's fields by their flags, except one that its second word gives."""
    fields = list(verb.fields.values())
    if command_index.makes_an_entry(verb):
        fields += fields_of(CommonInForms).values()
    in_the_name = [verb.places[index].field for index in verb.fixed_places]
    return {field.flags[0].lstrip("-"): field for field in fields if field not in in_the_name}


def _option(text: str) -> Option:
    name, _, flag = text.removesuffix("*").partition("=")
    return Option(name, flag or name, required=text.endswith("*"))
