"""Forms, made from the catalogue."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

from ledger.core.advice import Suggest
from ledger.core.refusals import Refusal
from ledger.core.usage import PLAYERS, Field, fields_of
from ledger.core.vocabulary import tag_of
from ledger.kit.catalogue import Verb
from ledger.kit.completion import choices
from ledger.kit.game import Game
from ledger.mechanics.panel import Offer
from ledger.mechanics.values import whole

MOST_REPEATS = 100
# One KEY=VALUE ends where the next begins. A value may have commas, and a key may have spaces.
SPACED = re.compile(r"(=\s*[^\s=,]+)\s+(?=[^=,]+=)")
NEXT_PAIR = re.compile(r",(?=[^=,]+=)")


class Input(NamedTuple):
    name: str
    label: str
    kind: Literal["choice", "choices", "number", "flag", "text"]
    options: tuple[str, ...]
    required: bool


def verbs_for(game: Game[Any], who: str | None) -> list[Verb]:
    """The commands that a character's seat may give or, with no character, the GM's."""
    return [verb for verb in game.catalogue.verbs.values() if not who or verb.usage.by == PLAYERS]


def whole_form(verb: Verb, who: str | None) -> Offer:
    """A command with every field open, except a character's own name where only that would do."""
    extra = fields_of(verb.usage.extra) if verb.usage.extra else ()
    fields: dict[str, Any] = {name: ... for name in verb.fields if name not in extra}
    if who:
        fields.pop("secret", None)  # only the GM keeps secrets
    if who and "who" in fields and verb.fields["who"].named is None:
        fields["who"] = who
    return Offer(verb.usage.section, verb.name.capitalize(), Suggest(verb.command, **fields))


def inputs(game: Game[Any], table: Any, suggest: Suggest, who: str | None) -> Iterator[Input]:
    for name, value in suggest.fields.items():
        if name in suggest.given:
            continue
        field = verb_of(game, suggest).fields[name]
        options = tuple(choices(game, table, field, who) if value is ... else value)
        closed = (
            value is not ... or field.choices or (field.named and field.kind != "number" and who)
        )
        kind: Any = "number" if field.ask and field.ask.counted else field.kind
        if field.kind in ("text", "many") and (closed or (options and field.named)):
            kind = "choices" if field.kind == "many" else "choice"
        elif kind != "flag" and (kind != "number" or options or (field.ask and field.ask.read)):
            kind = "text"
        yield Input(name, field.ask.help if field.ask else name, kind, options, field.required)


def words(verb: Verb, suggest: Suggest, values: Mapping[str, list[str]]) -> dict[str, list[str]]:
    """What was filled in, as the words that a typed line would give for each field."""
    if values.keys() - (suggest.fields.keys() - suggest.given.keys()):
        raise Refusal("that is not open to you just now.", "The page shows what is.")
    typed = {name: [each.strip() for each in values[name] if each.strip()] for name in values}
    found = {name: _words(verb.fields[name], each) for name, each in typed.items() if each}
    return {name: each for name, each in found.items() if each}


def _words(field: Field, typed: list[str]) -> list[str]:
    if field.repeats and not field.takes_a_value:
        if (count := whole(typed[0])) < 0:
            raise Refusal(f"the {field.label} is a whole number from 0 up.", "Leave out the sign.")
        return [""] * min(count, MOST_REPEATS)
    if field.kind == "pairs":
        return [
            pair.strip() for each in typed for pair in NEXT_PAIR.split(SPACED.sub(r"\1,", each))
        ]
    if field.repeats and not field.named:
        return [part.strip() for each in typed for part in each.split(",") if part.strip()]
    return typed


def verb_of(game: Game[Any], suggest: Suggest) -> Verb:
    return game.catalogue.verbs[tag_of(suggest.command)]
