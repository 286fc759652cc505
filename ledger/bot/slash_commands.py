"""Describes the slash commands to Discord: the bot's own, and the games' everyday commands."""

from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest
from typing import Any, NamedTuple

import discord

from ledger import command_index
from ledger.bot import everyday
from ledger.bot.everyday import GM, Everyday
from ledger.bot.markup import plain_label
from ledger.core.usage import FACES, Field
from ledger.kit.catalogue import Verb
from ledger.kit.fields import is_notation
from ledger.kit.forms import is_own_name
from ledger.kit.game import Game

Json = dict[str, Any]

# Discord's numbers for the types of option.
SUBCOMMAND, GROUP, TEXT, NUMBER, FLAG, MEMBER = 1, 2, 3, 4, 5, 6
# Discord's limits.
MOST_OPTIONS, LONGEST_DESCRIPTION, LONGEST_COMMAND = 25, 100, 8000
# A longer list is slow to pick from.
MOST_FOR_PLAYERS = 15

ONLY_IN_SERVERS = {"contexts": [0]}
# Discord lists each subcommand as an entry, and can hide a command only by a permission. This
# keeps the players' list short. It grants nothing, since the seat decides what a member may do.
HOST_PERMISSION = discord.Permissions(manage_messages=True)
HIDDEN_FROM_PLAYERS = {"default_member_permissions": str(HOST_PERMISSION.value)}


def _option(name: str, about: str, kind: int = TEXT, **more: bool) -> Json:
    description = plain_label(about, LONGEST_DESCRIPTION)
    return {"name": name, "description": description, "type": kind, **more}


def _command(name: str, about: str, *options: Json, kind: int = SUBCOMMAND) -> Json:
    return _option(name, about, kind) | {"options": list(options)}


SHARE = _option(everyday.SHARE, "Show it to the channel, without the GM's secrets.", FLAG)
FOR_OWNERS = (
    _command(
        "bind",
        "For the bot's owner: play a campaign in this channel.",
        _option("campaign", "Which one.", required=True, autocomplete=True),
        _option("gm", "Who runs it, and sees its secrets.", MEMBER, required=True),
    ),
    _command("unbind", "For the bot's owner: stop playing in this channel."),
)
FOR_EVERYONE = (
    _command(
        "play",
        "Show all that you can do now, as buttons.",
        _option("name", "For the GM: a character or an adversary.", autocomplete=True),
    ),
    _command(
        "do",
        "Give any command as one typed line. help lists them.",
        _option("line", "As in: roll agility --vs 14", required=True, autocomplete=True),
    ),
)
SEATING = (
    _command(
        "seat",
        "Give a member a character.",
        _option("member", "Who plays.", MEMBER, required=True),
        _option("name", "Their character.", required=True, autocomplete=True),
    ),
    _command(
        "unseat",
        "Take a member's character away.",
        _option("member", "Who no longer plays.", MEMBER, required=True),
    ),
)


class _Use(NamedTuple):
    """What an option means in one game."""

    verb: Verb
    field: Field
    required: bool


def for_every_server() -> list[Json]:
    """Return the commands that do not depend on a game."""
    hidden = (command | HIDDEN_FROM_PLAYERS for command in FOR_OWNERS)
    return [command | ONLY_IN_SERVERS for command in (*hidden, *FOR_EVERYONE)]


def of_games(played: Iterable[Game[Any]]) -> list[Json]:
    """Return these games' slash commands, merging any that have the same name.

    Discord keeps one list of commands for all the channels of a server. The games take turns to
    add to it, and whatever does not fit can still be given with /do.
    """
    in_turn = zip_longest(*(everyday.of_game(game).items() for game in played))
    by_path: dict[tuple[str, ...], list[Everyday]] = {}
    for path, command in filter(None, chain.from_iterable(in_turn)):
        by_path.setdefault(path, []).append(command)

    for_players = []
    for_gm = _command(GM, "The GM's everyday commands.", *SEATING) | HIDDEN_FROM_PLAYERS
    for path, commands in by_path.items():
        leaf = _leaf(path[-1], commands)
        if path[0] != GM:
            for_players.append(leaf)
        elif _fits(grown := _with_subcommand(for_gm, path[1:-1], leaf)):
            for_gm = grown
    return [*for_players[: MOST_FOR_PLAYERS - len(FOR_EVERYONE)], for_gm]


def _with_subcommand(parent: Json, groups: Sequence[str], leaf: Json) -> Json:
    """Return a copy of a command with one more subcommand, inside any group that is named."""
    options = {option["name"]: option for option in parent["options"]}
    if groups:
        name = groups[0]
        group = options.get(name) or _command(name, name.capitalize(), kind=GROUP)
        leaf = _with_subcommand(group, (), leaf)
    return parent | {"options": list((options | {leaf["name"]: leaf}).values())}


def _fits(command: Json) -> bool:
    return len(command["options"]) <= MOST_OPTIONS and _characters(command) <= LONGEST_COMMAND


def _characters(item: Json) -> int:
    return len(item["name"] + item["description"]) + sum(map(_characters, item.get("options", ())))


def _leaf(name: str, commands: list[Everyday]) -> Json:
    """Describe one slash command. It has the options of each game that has the command."""
    uses: dict[str, list[_Use]] = {}
    shares = False
    for verb, declared in commands:
        fields = everyday.fields_by_flag(verb)
        for option in declared:
            if option.name == everyday.SHARE:
                shares = True
                continue
            field = fields[option.flag]
            required = option.required or _is_required(verb, field)
            uses.setdefault(option.name, []).append(_Use(verb, field, required))
    options = [_merged_option(option, each, len(commands)) for option, each in uses.items()]
    options.sort(key=lambda option: not option["required"])
    if shares:
        options.append(SHARE)
    about = " ".join(commands[0].verb.help.partition("\n\n")[0].split()) or name
    return _command(name, about, *options[:MOST_OPTIONS])


def _merged_option(name: str, uses: list[_Use], games: int) -> Json:
    verb, field, _ = uses[0]
    about = field.ask.help if field.ask else name
    required = len(uses) == games and all(use.required for use in uses)
    if name == "who" and is_own_name(verb, field) and not required:
        about = "Who, if not your own character."
    kind = _option_type(uses)
    if kind == TEXT and any(_has_suggestions(use.verb, use.field) for use in uses):
        return _option(name, about, required=required, autocomplete=True)
    return _option(name, about, kind, required=required)


def _option_type(uses: list[_Use]) -> int:
    if not any(use.field.takes_a_value for use in uses):
        return FLAG
    # Outside queries a number is sent as text, or Discord would turn +2 (add two) into 2.
    if all(use.field.kind == "number" and command_index.is_query(use.verb) for use in uses):
        return NUMBER
    return TEXT


def _is_required(verb: Verb, field: Field) -> bool:
    place = next((place for place in verb.places if place.field is field), None)
    return bool(place and not place.optional) and not is_own_name(verb, field)


def _has_suggestions(verb: Verb, field: Field) -> bool:
    """Return whether a field holds a name, which the game's state or its offers may know."""
    if field.named or field.choices or (field.ask and field.ask.names):
        return True
    is_own_option = field in verb.options and field.shape != FACES and not is_notation(field)
    return is_own_option and field.kind in ("text", "many") and command_index.makes_an_entry(verb)
