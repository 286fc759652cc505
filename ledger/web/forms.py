"""Forms, made from the catalogue."""

import csv
import re
from collections.abc import Iterator, Mapping
from types import NoneType
from typing import Any, Literal, NamedTuple, get_args

from msgspec import Meta, Struct

from ledger.core.hints import Suggest
from ledger.core.refusals import Refusal
from ledger.core.usage import FURTHER, PLAYERS, Field, fields_of, options
from ledger.kit.catalogue import Verb
from ledger.kit.completion import choices
from ledger.kit.game import Game
from ledger.mechanics.library import Library
from ledger.mechanics.relative_numbers import RelativeNumber
from ledger.mechanics.values import repeated

MOST_UNFOLDED = 5
MOST_PAIRS = 8
# One KEY=VALUE ends where the next begins. A value may have commas, and a key may have spaces.
SPACED = re.compile(r"(=\s*[^\s=,]+)\s+(?=[^=,]+=)")
NEXT_PAIR = re.compile(r",(?=[^=,]+=)")

Words = dict[str, list[str]]
Kind = Literal["choice", "choices", "number", "count", "flag", "text", "pairs"]


class Tap(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A command as a button holds it, in the words of a form."""

    action: str
    values: Words = {}  # settled
    ask: Words = {}  # to ask for first, each with its choices, if they are not the usual ones
    filled: Words = {}  # open to change
    shown: dict[str, str] = {}
    title: str = ""
    detail: str = ""
    corrects: int = 0
    replaces: dict[str, str] = {}  # the label of each list that takes the place of a sheet's


class Input(NamedTuple):
    name: str
    label: str
    kind: Kind
    options: tuple[str, ...]
    required: bool
    filled: list[str]
    first: bool  # in sight, rather than among the further options
    bounds: dict[str, Any]
    example: str


def verbs_for(game: Game[Any], who: str | None) -> list[Verb]:
    """The commands that a character's seat may give or, with no character, the GM's."""
    return [verb for verb in game.catalogue.verbs.values() if not who or verb.usage.by == PLAYERS]


def verb_for(game: Game[Any], action: str) -> Verb:
    if action not in game.catalogue.verbs:
        raise Refusal("that is not open to you just now.", "The page shows what is.")
    return game.catalogue.verbs[action]


def whole_form(verb: Verb, who: str | None) -> Suggest:
    """A command with every field open, except a character's own name where only that would do."""
    extra = fields_of(verb.usage.extra) if verb.usage.extra else ()
    fields: dict[str, Any] = {name: ... for name in verb.fields if name not in extra}
    if who:
        # Only the GM keeps secrets, and gives the options that overrule the game.
        fields = {name: ... for name in fields if name != "secret" and not verb.fields[name].is_gms}
    if who and "who" in fields and verb.fields["who"].named is None:
        fields["who"] = who
    return Suggest(verb.command, **fields)


def needed(verb: Verb) -> set[str]:
    own = fields_of(verb.command).values()
    return {f.name for f in own if f.ask and f.required and NoneType not in get_args(f.hint)}


def inputs(
    game: Game[Any], table: Any, tap: Tap, who: str | None, library: Library | None = None
) -> Iterator[Input]:
    """What a tap leaves open, with what it asks for first."""
    verb = verb_for(game, tap.action)
    form, required, known = whole_form(verb, who), needed(verb), tap.filled | tap.values
    names = [n for n in form.fields if n not in form.given and n not in tap.values]
    actor = next(iter(known.get("by") or known.get("who") or ()), who)
    first = {*tap.ask, *tap.filled, *required, "dice"}
    if not (tap.ask or tap.values):
        placed = [place.field.name for place in verb.places if place.field]
        first.update(placed, ["by", "secret"], names if len(names) <= MOST_UNFOLDED else ())
    for name in dict.fromkeys([*(n for n in tap.ask if n in names), *names]):
        field, given = verb.fields[name], tap.ask.get(name)
        try:
            offered = tuple(given or choices(game, table, field, actor, library))
        except AttributeError:  # its choices depend on another field, so it is typed
            offered = ()
        if library and field.named and "who" not in verb.fields:  # not one from someone's sheet
            offered += tuple(n for n in library.names(field.named) if n.lower() not in offered)
        kind = _kind(verb, field, offered, closed=bool(given or (field.named and actor)))
        filled = tap.filled.get(name, [])
        if kind in ("choice", "choices"):
            filled = filled[0].split(",") if filled and _is_several(verb, field) else filled
            offered = tuple(dict.fromkeys((*offered, *filled)))
            is_own = who in offered and name == ("by" if "by" in verb.fields else "who")
            if not filled and who and is_own:
                filled = [who]
            elif not filled and name in required and len(offered) == 1:
                filled = list(offered)
        elif field.kind == "many" and field.repeats and not field.named:
            filled = list(map(_as_one_item, filled))
        label = tap.replaces.get(name) or _label(field)
        example = field.shape if field.kind in ("pairs", "parts") else ""
        bounds = _bounds(field.hint)
        yield Input(
            name, label, kind, offered, name in required, filled, name in first, bounds, example
        )


def _as_one_item(item: str) -> str:
    """A list is one box with commas in it, so an item that has a comma goes in quotes."""
    if "," in item or item.startswith('"'):
        return '"' + item.replace('"', '""') + '"'
    return item


def _label(field: Field) -> str:
    """Its help, after its name if the help opens with a range and relies on the name."""
    text = field.ask.help if field.ask else field.label
    return f"{field.label.capitalize()}: f{text[1:]}" if text.startswith("From ") else text


def _kind(verb: Verb, field: Field, offered: tuple[str, ...], *, closed: bool) -> Kind:
    if not field.takes_a_value:
        return "count" if field.repeats else "flag"
    if field.kind in ("text", "many") and (closed or field.choices or (offered and field.named)):
        return "choices" if field.kind == "many" or _is_several(verb, field) else "choice"
    if field.kind == "pairs" and 0 < len(offered) <= MOST_PAIRS:
        return "pairs"
    # A number box would drop the sign that makes +1 a change.
    is_plain = not (
        offered or (field.ask and field.ask.read) or RelativeNumber in options(field.hint)
    )
    return "number" if field.kind == "number" and is_plain else "text"


def _is_several(verb: Verb, field: Field) -> bool:
    return FURTHER.get(field.name) in fields_of(verb.command)


def _bounds(hint: Any) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for part in get_args(hint):
        found |= {"min": part.ge, "max": part.le} if isinstance(part, Meta) else _bounds(part)
    return found


def words(verb: Verb, suggest: Suggest, values: Mapping[str, list[str]]) -> Words:
    """What was filled in, as the words that a typed line would give for each field."""
    if values.keys() - (suggest.fields.keys() - suggest.given.keys()):
        raise Refusal("that is not open to you just now.", "The page shows what is.")
    typed = {name: [each.strip() for each in values[name] if each.strip()] for name in values}
    found = {name: _words(verb, verb.fields[name], each) for name, each in typed.items() if each}
    return {name: each for name, each in found.items() if each}


def _words(verb: Verb, field: Field, typed: list[str]) -> list[str]:
    if field.repeats and not field.takes_a_value:
        return repeated(field, typed[0])
    if field.kind == "pairs":
        return [
            pair.strip() for each in typed for pair in NEXT_PAIR.split(SPACED.sub(r"\1,", each))
        ]
    if field.repeats and not field.named:
        rows = csv.reader((" ".join(box.splitlines()) for box in typed), skipinitialspace=True)
        return [item.strip() for row in rows for item in row if item.strip()]
    return [",".join(typed)] if _is_several(verb, field) else typed
