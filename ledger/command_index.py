"""Finds what a typed line asks for: a command that makes an entry, a query, or a library change.

A query's module is loaded only when its word is typed, so that each command starts quickly.

A `Verb` describes the syntax and the fields of any one of these. A family is all the verbs that
share a first word, such as `rest`. A verb's `places` are its positional arguments, and its
`fixed_places` are the indexes of those that are literal words, such as `short` in `rest short`.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Annotated, Any

from ledger import queries
from ledger.core.refusals import Refusal
from ledger.core.usage import PLAYERS, Ask
from ledger.core.vocabulary import Command, Value, declared
from ledger.kit.catalogue import Common, Verb, flags_of, normalized, verb_of
from ledger.kit.game import Game
from ledger.kit.option_parsing import separate_options
from ledger.kit.query import Query
from ledger.mechanics.names import prefix_matches

# These words come first in their sections of the help, in this order.
LISTED_FIRST = ("status", "log", "replay", "recap", "diff", "audit", "why", "disputes")


class QueryOptions(Value):
    """The options that a line may give to any query."""

    json: Annotated[bool, Ask("Answer in JSON.")]
    players: Annotated[bool, Ask("Leave out the GM's secrets.")]
    help: Annotated[bool, Ask("Show this help.", "-h")]


class LibraryChangeOptions(Value):
    """The options that a line may give to any change to the library."""

    json: Annotated[bool, Ask("Answer in JSON.")]
    help: Annotated[bool, Ask("Show this help.", "-h")]


def is_query(verb: Verb) -> bool:
    return issubclass(verb.command, Query)


def makes_an_entry(verb: Verb) -> bool:
    return issubclass(verb.command, Command)


def common_options(verb: Verb) -> type[Value]:
    """Return the struct that declares the options which this verb shares with others."""
    if makes_an_entry(verb):
        return Common
    return QueryOptions if is_query(verb) else LibraryChangeOptions


def family(game: Game[Any], word: str) -> list[Verb]:
    """Return every verb that starts with this word."""
    return [*game.catalogue.family(word), *_queries_and_library_changes(game, normalized(word))]


def families(game: Game[Any]) -> dict[str, list[Verb]]:
    """Return first word -> verbs, for everything that can be typed. This loads every query."""
    words = [*shared_queries(), *map(_first_word, _queries_in(game.modules))]
    words += _words_in(game.queries) if game.queries else []
    return {
        word: verbs for word in (*game.catalogue.families, *words) if (verbs := family(game, word))
    }


def help_order(word: str) -> int:
    """Return the key that sorts the first words of commands within a section of the help."""
    return LISTED_FIRST.index(word) if word in LISTED_FIRST else len(LISTED_FIRST)


def verbs_for(game: Game[Any], *, players: bool) -> list[Verb]:
    """Return the verbs that a player may use if `players`, and otherwise all verbs."""
    every = (verb for verbs in families(game).values() for verb in verbs)
    return [verb for verb in every if not players or verb.usage.by == PLAYERS]


@cache
def shared_queries() -> dict[str, list[Verb]]:
    """Return the queries that every game has, by their first word."""
    package = queries.__name__
    return {word: verbs for word in _words_in(package) if (verbs := _queries_for(word, package))}


def _words_in(package: str) -> list[str]:
    from pkgutil import iter_modules

    return [module.name for module in iter_modules(import_module(package).__path__)]


def named_by(game: Game[Any], words: Sequence[str]) -> list[Verb]:
    """Return what a line's first words name, for its help: one verb, or else their whole family."""
    verbs = family(game, words[0])
    typed = [word.lower() for word in words[1:]]
    named = [
        verb for verb in verbs if any(prefix_matches(word, second_words(verb)) for word in typed)
    ]
    return named if len(named) == 1 else verbs


def second_words(verb: Verb) -> list[str]:
    """Return the words that tell a verb from the rest of its family, as in `rest short|long`."""
    return verb.places[verb.fixed_places[0]].shape.split("|") if verb.fixed_places else []


def queries_by_tag(game: Game[Any]) -> dict[str, Verb]:
    return {verb.tag: verb for verbs in families(game).values() for verb in verbs if is_query(verb)}


def find(game: Game[Any], words: Sequence[str]) -> Verb | None:
    """Return the query or the library change that a line asks for, if it asks for one."""
    verbs = _queries_and_library_changes(game, normalized(words[0])) if words else ()
    if not verbs:
        return None
    commands = game.catalogue.family(words[0])
    if len(verbs) == 1 and not verbs[0].fixed_places and not commands:
        return verbs[0]
    arguments = positional_words([*commands, *verbs], words[1:])
    for verb in verbs:
        if arguments and arguments[0].lower() in second_words(verb):
            return verb
    query = next((verb for verb in verbs if not verb.fixed_places), None)
    if query and commands and arguments:
        # A query and a command can share a name, as `settings` does. It is the command if the line
        # has more words than the query takes, or the command's own second word.
        is_second_word = any(arguments[0].lower() in second_words(verb) for verb in commands)
        if is_second_word or len(arguments) > len(query.places):
            return None
    return query


def positional_words(verbs: Sequence[Verb], words: Sequence[str]) -> list[str]:
    """Return the words that are neither options of these verbs nor the values of options."""
    try:
        return separate_options(words, flags_of(*verbs)).positional
    except Refusal:
        # An option is invalid. Ignore it while choosing the verb, and the parser will report it.
        return [word for word in words if not word.startswith("-")]


@lru_cache(maxsize=256)
def _queries_and_library_changes(game: Game[Any], word: str) -> tuple[Verb, ...]:
    """Return the queries and the library changes that start with this word."""
    verbs = [verb for verb in _queries_in(game.modules) if _first_word(verb) == word]
    for package in filter(None, (game.queries, queries.__name__)):
        verbs += _queries_for(word, package)
    if word == "library":
        from ledger.library_changes import CHANGES

        verbs += map(verb_of, CHANGES)
    return tuple(verbs)


def _queries_for(word: str, package: str) -> list[Verb]:
    module = f"{package}.{word}"
    if not (word.isascii() and word.isalpha() and find_spec(module)):
        return []
    return [verb for verb in _queries_in([import_module(module)]) if _first_word(verb) == word]


def _queries_in(modules: Sequence[ModuleType]) -> list[Verb]:
    return [verb_of(query) for query in declared(Query, modules).values()]


def _first_word(verb: Verb) -> str:
    return verb.usage.syntax.partition(" ")[0]
