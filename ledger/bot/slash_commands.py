"""Describes the slash commands to Discord: the bot's own, the queries, and a game's commands.

A `Verb` describes the syntax and the fields of one command. A family is all the verbs that share a
first word. It becomes one slash command, with a subcommand for each second word.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from ledger import command_index, games
from ledger.bot.markup import plain_label
from ledger.core.usage import PLAYERS, Field, fields_of
from ledger.kit.catalogue import CommonInForms, Verb
from ledger.kit.forms import is_own_name
from ledger.kit.game import Game

Json = dict[str, Any]

# Discord's numbers for the types of option.
SUBCOMMAND, TEXT, NUMBER, FLAG, MEMBER = 1, 3, 4, 5, 6
# Discord's limits.
MOST_COMMANDS, MOST_OPTIONS, LONGEST_DESCRIPTION = 100, 25, 100
ONLY_IN_SERVERS = {"contexts": [0]}


def _option(name: str, about: str, kind: int = TEXT, **more: bool) -> Json:
    return {
        "name": name,
        "description": plain_label(about, LONGEST_DESCRIPTION),
        "type": kind,
        **more,
    }


def _command(name: str, about: str, *options: Json) -> Json:
    return _option(name, about, SUBCOMMAND) | {"options": list(options)}


SHARE = _option("share", "Show it to the channel, without the GM's secrets.", FLAG)
BOTS_OWN = (
    _command(
        "bind",
        "For the bot's owner: play a campaign in this channel.",
        _option("campaign", "Which one.", required=True, autocomplete=True),
        _option("gm", "Who runs it, and sees its secrets.", MEMBER, required=True),
    ),
    _command("unbind", "For the bot's owner: stop playing in this channel."),
    _command(
        "seat",
        "For the GM: give a member a character.",
        _option("member", "Who plays.", MEMBER, required=True),
        _option("name", "Their character.", required=True, autocomplete=True),
    ),
    _command(
        "unseat",
        "For the GM: take a member's character away.",
        _option("member", "Who no longer plays.", MEMBER, required=True),
    ),
    _command(
        "do",
        "Give a command as one typed line.",
        _option("line", "As in: roll mira agility --vs 14", required=True, autocomplete=True),
    ),
)


@cache
def for_every_server() -> list[Json]:
    """Return the commands that do not depend on a game: the bot's own, and the shared queries."""
    # A query that shares its name with a command, as `settings` does, is registered per game.
    commands = games.load(games.DEFAULT).catalogue.families
    queries = [
        _family(word, {second: [verb] for second, verb in leaves(verbs).items()})
        for word, verbs in command_index.shared_queries().items()
        if word not in commands
    ]
    return [command | ONLY_IN_SERVERS for command in (*BOTS_OWN, *queries)]


def of_games(played: Iterable[Game[Any]]) -> list[Json]:
    """Return these games' slash commands, merging any that have the same name.

    Discord keeps one list of commands for all the channels of a server.
    """
    everywhere = {command["name"] for command in for_every_server()}
    families: dict[str, dict[str, list[Verb]]] = {}
    for game in played:
        for word, verbs in command_index.families(game).items():
            for verb in () if word in everywhere else verbs:
                for second in command_index.second_words(verb) or [""]:
                    families.setdefault(word, {}).setdefault(second, []).append(verb)
    # Whatever does not fit can still be given with /do.
    return [_family(word, family) for word, family in families.items()][:MOST_COMMANDS]


def is_public(word: str) -> bool:
    """Return whether the answer to this slash command always goes to the whole channel."""
    return any(verb.command.public for verb in command_index.shared_queries().get(word, ()))


def leaves(verbs: Sequence[Verb]) -> dict[str, Verb]:
    """Return a family's commands by their second word, which is "" for a family of one.

    Discord cannot run a parent command without a subcommand, so bare `library` is left out.
    """
    by_word = {word: verb for verb in verbs for word in command_index.second_words(verb)}
    return by_word if by_word or not verbs else {"": verbs[0]}


def options_of(verb: Verb) -> dict[str, Field]:
    """Return option name -> field for a verb, with the positional fields first."""
    subcommand = [verb.places[index].field for index in verb.fixed_places]
    fields = [place.field for place in verb.places if place.field]
    others = list(verb.fields.values())
    if len(others) > MOST_OPTIONS:
        # Some will be cut, and those with a short flag or with no value are typed most.
        others.sort(key=lambda field: len(field.flags) == 1 and field.takes_a_value)
    fields += others
    if command_index.makes_an_entry(verb):
        fields += fields_of(CommonInForms).values()
    return {field.flags[0].lstrip("-"): field for field in fields if field not in subcommand}


def _family(name: str, by_second_word: dict[str, list[Verb]]) -> Json:
    if by_second_word.keys() == {""}:
        return _leaf(name, by_second_word[""])
    # Discord cannot run a command that has subcommands without one. /do can.
    by_second_word = {word: verbs for word, verbs in by_second_word.items() if word}
    subcommands = [_leaf(word, verbs) for word, verbs in by_second_word.items()]
    return _command(name, ", ".join(by_second_word), *subcommands[:MOST_OPTIONS])


def _leaf(name: str, verbs: list[Verb]) -> Json:
    """Describe one slash command. It has the options of all the verbs that share its words."""
    options = [
        _merged_option(option, uses, verbs) for option, uses in _uses_by_option(verbs).items()
    ]
    options.sort(key=lambda option: not option["required"])
    if any(command_index.is_query(verb) and not verb.command.public for verb in verbs):
        options.append(SHARE)
    about = " ".join(verbs[0].help.partition("\n\n")[0].split()) or name
    if not any(verb.usage.by == PLAYERS for verb in verbs):
        about = f"GM: {about}"
    return _command(name, about, *options[:MOST_OPTIONS])


def _uses_by_option(verbs: list[Verb]) -> dict[str, list[tuple[Verb, Field]]]:
    """Return option name -> each (verb, field) that uses it.

    The verbs' options are taken round-robin, and the common options come last. So if the list is
    cut to Discord's limit, each game keeps its first options.
    """
    ranked = [
        ((field.name in fields_of(CommonInForms), position), option, verb, field)
        for verb in verbs
        for position, (option, field) in enumerate(options_of(verb).items())
    ]
    uses: dict[str, list[tuple[Verb, Field]]] = {}
    for _, option, verb, field in sorted(ranked, key=lambda use: use[0]):
        uses.setdefault(option, []).append((verb, field))
    return uses


def _merged_option(name: str, uses: list[tuple[Verb, Field]], verbs: list[Verb]) -> Json:
    about = next((field.ask.help for _, field in uses if field.ask), "") or name
    kind = _option_type(uses)
    required = len(uses) == len(verbs) and all(_is_required(*use) for use in uses)
    if any(_has_suggestions(*use) for use in uses):
        return _option(name, about, kind, required=required, autocomplete=True)
    return _option(name, about, kind, required=required)


def _option_type(uses: list[tuple[Verb, Field]]) -> int:
    if all(field.kind == "flag" for _, field in uses):
        return FLAG
    # Outside queries a number is sent as text, or Discord would turn +2 (add two) into 2.
    if all(field.kind == "number" and command_index.is_query(verb) for verb, field in uses):
        return NUMBER
    return TEXT


def _is_required(verb: Verb, field: Field) -> bool:
    place = next((place for place in verb.places if place.field is field), None)
    return bool(place and not place.optional) and not is_own_name(verb, field)


def _has_suggestions(verb: Verb, field: Field) -> bool:
    if command_index.is_query(verb) and field.kind == "text" and field not in verb.options:
        return True
    return bool(field.named or field.choices or (field.ask and field.ask.names))
