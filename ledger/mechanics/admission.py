"""Checks a command as it comes in, and turns the names in it into those on record."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from itertools import repeat
from operator import gt, lt
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from ledger.core.refusals import Refusal
from ledger.core.text import shortened
from ledger.core.usage import FURTHER, fields_of
from ledger.core.vocabulary import Command, Value
from ledger.mechanics import names, targets
from ledger.mechanics.table import Table

C = TypeVar("C", bound=Command)
V = TypeVar("V", bound=Value)
Known = Callable[[Any, str, Command], Collection[str]]


def checked(value: Value, kind: type[V]) -> V:
    """The value as it would be read back, so that nothing is stored that cannot be."""
    try:
        return msgspec.json.decode(msgspec.json.encode(value), type=kind)
    except UnicodeError:
        raise Refusal("some of that text is not valid Unicode.", "Type it again.") from None
    except (msgspec.ValidationError, TypeError) as error:
        refusals = _out_of_bounds(value, kind)
        invalid = Refusal(f"that is not a valid command: {error}.", "Check the type of each field.")
        raise next(refusals, invalid) from None


def _out_of_bounds(value: Value, kind: type[Value]) -> Iterator[Refusal]:
    from msgspec import inspect

    def faults(given: Any, info: Any, label: str) -> Iterator[Refusal]:
        if isinstance(info, inspect.IntType) and type(given) is int:
            for side, bound, past in (("least", info.ge, lt), ("most", info.le, gt)):
                if bound is not None and past(given, bound):
                    limit = f"at {side} {bound:,}"
                    cause = f"the {label} must be {limit}, not {shortened(str(given), 24)}."
                    yield Refusal(cause, f"Give a number that is {limit}.")
        most = getattr(info, "max_length", None)
        if most is not None and isinstance(given, str | tuple) and len(given) > most:
            unit = "characters" if isinstance(given, str) else "items"
            yield Refusal(f"the {label} is too long: at most {most:,} {unit}.", "Shorten it.")
        within: Iterable[tuple[Any, Any]] = [(given, each) for each in getattr(info, "types", ())]
        if isinstance(given, tuple) and isinstance(info, inspect.TupleType | inspect.VarTupleType):
            types = (
                info.item_types if isinstance(info, inspect.TupleType) else repeat(info.item_type)
            )
            within = zip(given, types, strict=False)
        elif isinstance(given, dict) and isinstance(info, inspect.DictType):
            within = [
                *zip(given, repeat(info.key_type)),
                *zip(given.values(), repeat(info.value_type)),
            ]
        elif isinstance(given, Value) and isinstance(info, inspect.StructType):
            within = [(getattr(given, each.name, None), each.type) for each in info.fields]
        for part, its_type in within:
            yield from faults(part, its_type, label)

    struct: Any = inspect.type_info(kind)
    for field in struct.fields:
        yield from faults(
            getattr(value, field.name, None), field.type, fields_of(kind)[field.name].label
        )


@cache
def name_fields(command: type[Command]) -> tuple[tuple[str, str | None], ...]:
    """A command's fields that hold names, with the kind of each, or None for a new name."""
    return tuple((f.name, f.named) for f in fields_of(command).values() if f.named or f.fresh)


class TableMatcher:
    """The `Matcher` that a command is given, for the names in one state."""

    def __init__(self, table: Table, known: Known) -> None:
        self._table = table
        self._known = known

    def known(self, kind: str, command: Command) -> Collection[str]:
        return self._known(self._table, kind, command)

    def match(self, command: C, prefer: Collection[str] = ()) -> C:
        expanded = targets.spread(
            command, lambda kind: self.known(kind, command), self._table.groups, prefer
        )
        return _with_full_names(self._table, expanded, self._known)


def _with_full_names(table: Table, command: C, known: Known) -> C:
    """Return the command with each name matched, in the order of its fields."""
    for field, kind in name_fields(type(command)):
        typed = getattr(command, field)
        if isinstance(typed, int) or not (typed or typed == ""):
            continue
        choices = known(table, kind, command) if kind else ()
        if isinstance(typed, str) and typed in choices:
            continue
        matched = _matched(typed, kind, choices)
        if matched != typed:
            command = replace(command, **{field: matched})
    return command


def _matched(typed: Any, kind: str | None, choices: Collection[str]) -> Any:
    if isinstance(typed, str):
        return names.match(typed, choices, kind) if kind else names.tidy(typed)
    if kind and isinstance(typed, tuple):
        # Several may be given as A,B. A real name wins over that.
        parts = (
            [item] if names.candidates(item, choices) else re.split(",(?! )", item)
            for item in typed
        )
        typed = [part for each in parts for part in each]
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
            further = getattr(command, FURTHER.get(field, ""), ())
            for name in (value, *further) if type(value) is str else value:
                if name not in choices:
                    who = getattr(command, "who", None) if field != "who" else None
                    raise Refusal(
                        f"there is no {kind} called {name!r}{f' for {who}' * bool(who)}.",
                        "Check the names.",
                    )
