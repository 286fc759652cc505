"""A `Suggest` as a button. It carries its whole command, and the seat decides what may be given."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import msgspec

from ledger.core.commands import Request, Reveal, Rewind, Ruling
from ledger.core.hints import Suggest, with_targets_joined
from ledger.core.usage import PLAYERS, Field, fields_of
from ledger.core.vocabulary import Command, tag_of
from ledger.kit.catalogue import Verb, verb_of
from ledger.mechanics.panel import Offer
from ledger.mechanics.replacing import Replaces
from ledger.web import forms
from ledger.web.forms import Tap

# These rewrite or publish the record, so their forms show a dry run first.
PREVIEWED = (Ruling, Rewind, Reveal)
MOST_TITLE = 24


class Button(NamedTuple):
    label: str
    detail: str
    tap: str  # as JSON
    asks: bool  # it opens a form, rather than acting at once
    rolls: bool  # it acts at once with the ledger's dice, so real ones need a way to its form


def button(offer: Offer) -> Button:
    command, made = offer.suggest.command, tap(offer)
    grave = command.grave or issubclass(command, PREVIEWED)
    missing = forms.needed(verb_of(command)) - made.values.keys()
    asks = bool(made.ask or missing or grave)
    # What a grave step does is too long for a button, and is told when it asks.
    detail = "" if grave else offer.detail
    text = msgspec.json.encode(made).decode()
    return Button(offer.label, detail, text, asks, command.usage.rolls and not asks)


def tap(offer: Offer) -> Tap:
    suggest = offer.suggest
    known = verb_of(suggest.command).fields
    given = with_targets_joined(suggest.given)
    values, filled, replaces = {}, {}, {}
    ask: forms.Words = {}
    for name, value in suggest.fields.items():
        if name not in known or value is None or value == []:
            continue
        if isinstance(value, Replaces):
            ask[name], filled[name], replaces[name] = [], list(value), value.label
        elif name not in given:
            ask[name] = [] if value is ... else value
        elif isinstance(value, dict) and ... in value.values():
            ask[name], filled[name] = [], [", ".join(f"{key}=" for key in value)]
        else:
            values[name] = words_of(known[name], given[name])
    if note := given.get("note"):
        values["note"] = [note]
    # On a sheet, a trait's name is enough. Its form has to say that it is a roll.
    is_bare = offer.place == "roll" and offer.card and not offer.label.startswith(offer.group)
    label = f"{offer.group}: {offer.label}" if is_bare else offer.label
    action = tag_of(suggest.command)
    return Tap(action, values, ask, filled, offer.shown, label, offer.detail, replaces=replaces)


def correcting(entry: int, command: Command) -> Button:
    """Opens the command's own form, filled in as it was given."""
    command = command.as_given()
    given = {name: getattr(command, name) for name in fields_of(type(command))}
    kept, filled = msgspec.to_builtins(command).keys(), {}
    for name, value in with_targets_joined(given).items():
        field = fields_of(type(command))[name]
        if not field.ask or name not in kept:
            continue
        if value is not None:
            filled[name] = words_of(field, value)
        elif field.kind == "number" and not field.required:
            filled[name] = ["0"]  # where 0 stands for "not given", a typed 0 is kept as None
    made = Tap(tag_of(command), filled=filled, title=f"Correct #{entry}", corrects=entry)
    return Button("Correct", "", msgspec.json.encode(made).decode(), True, False)


def words_of(field: Field, value: Any) -> list[str]:
    """What someone would put in a form's input to give this value."""
    if not field.takes_a_value:
        return [str(int(value)) if field.repeats else "yes"] * bool(value)
    if isinstance(value, dict):
        return [f"{name}={each}" for name, each in value.items()]
    if field.kind == "parts":
        return ["/".join(map(str, value))]
    if isinstance(value, tuple):
        parts = [":".join(each) if isinstance(each, tuple) else str(each) for each in value]
        return parts if field.repeats else [",".join(parts)]
    return [str(value)]


def title(verb: Verb) -> str:
    """A command's name in the game, where its help opens with that."""
    name, colon, _ = verb.help.partition(":")
    is_name = colon and len(name) <= MOST_TITLE and name.split()[-1].istitle()
    return name if is_name else verb.name.replace("-", " ").replace("|", " or ").capitalize()


def suggested(suggests: Iterable[Suggest], *, gm: bool) -> list[Button]:
    """Buttons for advice, as far as the seat could follow it."""
    found = []
    for each in suggests:
        usage = each.command.usage
        if issubclass(each.command, Command) and (gm or usage.by == PLAYERS):
            verb = verb_of(each.command)
            values = (str(v) for v in each.given.values() if isinstance(v, str) and v)
            name = each.given["line"] if each.command is Request and each.given else title(verb)
            label, detail = (each.why, name) if each.why else (name, ", ".join(values))
            found.append(button(Offer("", label, each, detail=detail)))
    return found
