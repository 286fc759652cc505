"""The slash commands as Discord is told of them: a game's from its catalogue, and the bot's own."""

from collections.abc import Iterable, Sequence
from typing import Any

from ledger.bot.markup import label
from ledger.core.usage import PLAYERS, Field, fields_of
from ledger.kit.catalogue import Common, Verb
from ledger.kit.game import Game
from ledger.kit.lines import by_word

Json = dict[str, Any]

SUBCOMMAND, TEXT, NUMBER, FLAG, MEMBER = 1, 3, 4, 5, 6
MOST_COMMANDS, MOST_OPTIONS, DESCRIPTION = 100, 25, 100
IN_SERVERS = [0]
COMMON = ("note", "dry_run")


def _option(name: str, about: str, kind: int = TEXT, **more: bool) -> Json:
    return {"name": name, "description": label(about, DESCRIPTION), "type": kind, **more}


def _command(name: str, about: str, *options: Json) -> Json:
    return _option(name, about, SUBCOMMAND) | {"options": list(options)}


_SHARE = _option("share", "Show it to the channel, without the GM's secrets.", FLAG)
_NAME = _option("name", "Only this character.", autocomplete=True)
_SESSION = _option("session", "Only this session.", NUMBER)
_LINE = _option("line", "As in: roll mira agility --vs 14", required=True, autocomplete=True)
OWN = [
    each | {"contexts": IN_SERVERS}
    for each in (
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
        _command("do", "Give a command as one typed line.", _LINE),
        _command("status", "Show the table, or one whole sheet.", _NAME, _SHARE),
        _command(
            "audit",
            "Give the verdict on an entry, then its dice, its rule and its proof.",
            _option("entry", "Its number.", NUMBER, required=True),
            _SHARE,
        ),
        _command("disputes", "List the disputes, open ones first.", _SHARE),
        _command("odds", "Give the exact chances of a command that rolls.", _LINE, _SHARE),
        _command("luck", "Say who is luckiest, and judge the dice.", _NAME, _SESSION, _SHARE),
        _command("recap", "Tell the latest session, or another.", _SESSION, _SHARE),
        _command("receipt", "Post a receipt for everything so far."),
    )
]


def leaves(verbs: Sequence[Verb]) -> dict[str, Verb]:
    """A family's commands by their second word, which is empty where there is only the one."""
    if not verbs:
        return {}
    return by_word(verbs) if verbs[0].plain else {"": verbs[0]}


def options_of(verb: Verb) -> dict[str, Field]:
    """By the names that a typed line has for them. Those that have a place in it come first."""
    worded = [verb.places[at].field for at in verb.plain]
    placed = [place.field for place in verb.places if place.field]
    common = [fields_of(Common)[name] for name in COMMON]
    every = (*placed, *verb.fields.values(), *common)
    return {each.flags[0].lstrip("-"): each for each in every if each not in worded}


def is_own(verb: Verb, field: Field) -> bool:
    """Whether a player who leaves this out means their own character."""
    if verb.usage.by != PLAYERS or field.name != "who":
        return False
    return "by" not in verb.fields or field.named == "character"


def of_games(games: Iterable[Game[Any]]) -> list[Json]:
    """A server has one list for all its channels, so games that share a word share its command."""
    families: dict[str, dict[str, list[Verb]]] = {}
    for game in games:
        for family, verbs in game.catalogue.families.items():
            for word, verb in leaves(verbs).items():
                families.setdefault(family, {}).setdefault(word, []).append(verb)
    own = {each["name"] for each in OWN}
    # Whatever does not fit can still be given with /do.
    return [_family(*each) for each in families.items() if each[0] not in own][:MOST_COMMANDS]


def _family(name: str, words: dict[str, list[Verb]]) -> Json:
    if "" in words:
        return _leaf(name, words[""])
    some = [_leaf(*each) for each in words.items()][:MOST_OPTIONS]
    return _command(name, ", ".join(words), *some)


def _leaf(name: str, verbs: list[Verb]) -> Json:
    found: dict[str, list[tuple[Verb, Field]]] = {}
    # By turns, so that where games have too many between them, each keeps its first ones.
    ranked = (
        (field.name in COMMON, at, option, verb, field)
        for verb in verbs
        for at, (option, field) in enumerate(options_of(verb).items())
    )
    for *_, option, verb, field in sorted(ranked, key=lambda each: each[:2]):
        found.setdefault(option, []).append((verb, field))
    options = [
        _option(
            option,
            next((field.ask.help for _, field in uses if field.ask), "") or option,
            FLAG if all(field.kind == "flag" for _, field in uses) else TEXT,
            required=len(uses) == len(verbs) and all(_is_needed(*each) for each in uses),
            **({"autocomplete": True} if any(_has_names(field) for _, field in uses) else {}),
        )
        for option, uses in found.items()
    ]
    options.sort(key=lambda each: not each["required"])
    about = " ".join(verbs[0].help.partition("\n\n")[0].split()) or name
    lead = "" if any(verb.usage.by == PLAYERS for verb in verbs) else "GM: "
    return _command(name, lead + about, *options[:MOST_OPTIONS])


def _is_needed(verb: Verb, field: Field) -> bool:
    place = next((each for each in verb.places if each.field is field), None)
    return bool(place and not place.optional) and not is_own(verb, field)


def _has_names(field: Field) -> bool:
    return bool(field.named or field.choices or (field.ask and field.ask.names))
