"""What was filled in for a slash command, as a command; and the names to offer meanwhile."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from ledger.bot import slash_commands
from ledger.bot.binding import MemberSeat
from ledger.bot.markup import size
from ledger.core.refusals import BadUsage, Refusal
from ledger.core.text import quoted
from ledger.core.usage import PLAYERS, Field
from ledger.kit.catalogue import Verb
from ledger.kit.completion import choices, next_words
from ledger.kit.lines import Given, Parsed, build
from ledger.kit.split import split
from ledger.mechanics.names import fold, match
from ledger.mechanics.values import repeated

MOST_CHOICES, CHOICE = 25, 100
# One KEY=VALUE ends at a comma or a space, if another follows it.
PAIR = re.compile(r"[^=]+=\s*[^\s=,]+(?=\s+[^=,]+=)|[^=]+=[^=]*(?=,[^=,]+=)|.+")


def verb_for(seat: MemberSeat, path: Sequence[str]) -> Verb:
    game = seat.view.game
    verb = slash_commands.leaves(game.catalogue.family(path[0])).get("".join(path[1:]))
    if verb is None:
        raise BadUsage(f"/{' '.join(path)} is for another game than this channel's.")
    return verb


def command(seat: MemberSeat, path: Sequence[str], filled: Mapping[str, Any]) -> Parsed:
    """It comes out as the same words would in a typed line."""
    verb = verb_for(seat, path)
    fields = slash_commands.options_of(verb)
    if foreign := filled.keys() - fields.keys():
        raise BadUsage(f"{min(foreign)} is for another game than this channel's.", "Leave it out.")
    given = for_fields((fields[name], value) for name, value in filled.items())
    if seat.who and "who" in verb.fields and slash_commands.is_own(verb, verb.fields["who"]):
        given.setdefault("who", [seat.who])
    loose: list[str] = []
    for at, (_, field, *_) in enumerate(verb.places):
        if at in verb.plain and field:
            given[field.name] = [path[1]]
        if verb.usage.shorthand and at in verb.plain and not field:
            loose.append(path[1])
        elif verb.usage.shorthand and field and field.name != "dice":
            loose += given.pop(field.name, ())
    if verb.usage.shorthand:
        for name, word in list(verb.usage.shorthand(loose, given, seat.view)):
            given.setdefault(name, []).append(word)
    return build(seat.view.game.catalogue, verb, given, seat.view)


def for_fields(filled: Iterable[tuple[Field, Any]]) -> Given:
    found = {field.name: _words(field, str(value).strip()) for field, value in filled}
    return {name: words for name, words in found.items() if words}


def _words(field: Field, typed: str) -> list[str]:
    if not typed:
        return []
    if field.kind == "flag":
        return [""] * (match(typed, ("true", "yes", "false", "no"), "answer") in ("true", "yes"))
    if not field.takes_a_value:
        return repeated(field, typed)
    if field.repeats:
        parts = PAIR.findall(typed) if field.kind == "pairs" else typed.split(",")
        return [word for part in parts if (word := part.strip(" ,"))]
    return [typed]


def names(
    seat: MemberSeat, path: Sequence[str], filled: Mapping[str, Any], option: str
) -> list[str]:
    """Like all that a seat is told, they come from its own view."""
    view, typed = seat.view, str(filled[option])
    table = view.history().table()
    if option == "line" and path[0] in ("do", "odds"):
        return _lines(seat, table, typed)
    if not view.game.catalogue.family(path[0]):
        return fitting(table.characters, typed)
    verb = verb_for(seat, path)
    if (field := slash_commands.options_of(verb).get(option)) is None:
        return []
    who = filled.get("by") or (seat.who if "by" in verb.fields else filled.get("who", seat.who))
    found = choices(view.game, table, field, None if field.name == "who" else who, view.library())
    done, comma, last = typed.rpartition(",") if field.repeats else ("", "", typed)
    return fitting(found, last, f"{done}{comma} ".lstrip())


def _lines(seat: MemberSeat, table: Any, typed: str) -> list[str]:
    game, (done, space, last) = seat.view.game, typed.rpartition(" ")
    found: Iterable[str] = ()
    with suppress(Refusal):
        if not (words := split(done)):
            found = (
                family
                for family, verbs in game.catalogue.families.items()
                if not seat.who or any(verb.usage.by == PLAYERS for verb in verbs)
            )
        elif verbs := game.catalogue.family(words[0]):
            found = map(quoted, next_words(game, table, verbs, words[1:], seat.view.library()))
    # Enter picks the first choice, so that has to be the line as it stands.
    as_typed = fitting([typed.strip()], "")
    return list(dict.fromkeys([*as_typed, *fitting(found, last, done + space)]))[:MOST_CHOICES]


def fitting(found: Iterable[str], typed: str, lead: str = "") -> list[str]:
    """Those that start with what was typed, and then those that only hold it."""
    sought = fold(typed)
    held = (each for each in dict.fromkeys(found) if each and sought in fold(each))
    ranked = sorted(held, key=lambda each: not fold(each).startswith(sought))
    return [lead + each for each in ranked if size(lead + each) <= CHOICE][:MOST_CHOICES]
