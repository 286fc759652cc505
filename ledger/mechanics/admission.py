"""Checks a command as it comes in, and turns the names in it into those on record."""

import re
from collections.abc import Callable, Collection, Iterator
from functools import cache
from typing import Any, TypeVar, get_args

import msgspec
from msgspec.structs import replace

from ledger.core.refusals import Refusal
from ledger.core.text import shortened
from ledger.core.vocabulary import Command, Fresh, Named, Value
from ledger.mechanics import names

V = TypeVar("V", bound=Value)
Known = Callable[[Any, str, Command], Collection[str]]

BOUND = re.compile(r"Expected `\w+`( of length)? ([<>])= (-?\d+) - at `(?:key` in `)?\$\.(\w+)")


def checked(value: Value, kind: type[V]) -> V:
    """The value as it would be read back, so that nothing is stored that cannot be."""
    try:
        return msgspec.json.decode(msgspec.json.encode(value), type=kind)
    except UnicodeError:
        raise Refusal("some of that text is not valid Unicode.", "Type it again.") from None
    except (msgspec.ValidationError, TypeError) as error:
        raise _out_of_bounds(value, str(error)) from None


def _out_of_bounds(value: Value, message: str) -> Refusal:
    found = BOUND.match(message)
    if found is None:
        return Refusal(f"that is not a valid command: {message}.", "See the command's --help.")
    length, side, bound, field = found.groups()
    label, limit = (
        "entry" if field == "to" else field.replace("_", " "),
        f"at {'most' if side == '<' else 'least'} {int(bound):,}",
    )
    if length:
        return Refusal(f"the {label} is too long: {limit} characters or items.", "Shorten it.")
    given = getattr(value, field)
    instead = f", not {shortened(str(given), 24)}" if isinstance(given, int) else ""
    return Refusal(f"the {label} must be {limit}{instead}.", f"Give a number that is {limit}.")


@cache
def name_fields(command: type[Command]) -> tuple[tuple[str, str | None], ...]:
    """A command's fields that hold names, with the kind of each, or None for a new name."""
    hints: dict[str, Any] = {}
    for base in reversed(command.__mro__):
        hints |= getattr(base, "__annotations__", {})
    return tuple(
        (field, mark.kind if isinstance(mark, Named) else None)
        for field in command.__struct_fields__
        for mark in _marks(hints[field])
    )


def _marks(hint: Any) -> Iterator[Named | type[Fresh]]:
    for part in get_args(hint):
        if isinstance(part, Named) or part is Fresh:
            yield part
        else:
            yield from _marks(part)


def resolve(table: Any, command: Command, known: Known) -> Command:
    """The command with each name matched, in the order of its fields."""
    for field, kind in name_fields(type(command)):
        typed = getattr(command, field)
        if (typed or typed == "") and not isinstance(typed, int):
            found = _matched(typed, kind, known(table, kind, command) if kind else ())
            if found != typed:
                command = replace(command, **{field: found})
    return command


def _matched(typed: Any, kind: str | None, choices: Collection[str]) -> Any:
    if isinstance(typed, str):
        return names.match(typed, choices, kind) if kind else names.tidy(typed)
    names.require_room(len(typed), kind or "name")
    found = tuple(_matched(item, kind, choices) for item in typed)
    if isinstance(typed, dict):
        names.require_distinct([names.fold(name) for name in found])
        return dict(zip(found, typed.values(), strict=True))
    return found


def as_named_then(command: Command, old: Command, then: Any, today: Any) -> Command:
    """A correction may use a character's present name, or type a new name without its capitals."""
    earlier = {each.joined: name for name, each in then.characters.items()}
    for field, kind in name_fields(type(command)):
        typed, was = getattr(command, field), getattr(old, field, None)
        if not isinstance(typed, str):
            continue
        if kind is None and typed.islower() and isinstance(was, str):
            typed = names.same_as(typed, [was]) or typed
        elif field == "who" and (present := names.same_as(typed, today.characters)):
            named_then = names.same_as(typed, then.characters)
            typed = named_then or earlier.get(today.characters[present].joined, typed)
        command = replace(command, **{field: typed})
    return command


def require_known(table: Any, command: Command, known: Known) -> None:
    """Check a resolved command's names exactly: a struck Mira must not turn into Mirabel."""
    for field, kind in name_fields(type(command)):
        if kind and (value := getattr(command, field)) and type(value) is not int:
            choices = known(table, kind, command)
            for name in (value,) if type(value) is str else value:
                if name not in choices:
                    raise Refusal(f"there is no {kind} called {name!r}.")
