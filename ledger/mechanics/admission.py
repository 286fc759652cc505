"""Validates a new command's fields, and turns the names typed in it into the full, stored names."""

import re
from collections.abc import Callable, Collection
from functools import cache
from itertools import compress
from typing import Any, TypeVar

import msgspec
from msgspec.structs import astuple, replace

from ledger.core.refusals import Refusal
from ledger.core.usage import OTHER_TARGETS, fields_of
from ledger.core.vocabulary import Command, Value
from ledger.mechanics import names, targets
from ledger.mechanics.table import Table

C = TypeVar("C", bound=Command)
V = TypeVar("V", bound=Value)
# Given the state, a kind of name and a command, this returns the names that exist.
Known = Callable[[Any, str, Command], Collection[str]]


def validated(value: Value, struct_type: type[V]) -> V:
    """Encode and decode a value, so that nothing is stored that could not be read back."""
    try:
        return msgspec.json.decode(msgspec.json.encode(value), type=struct_type)
    except UnicodeError:
        raise Refusal("some of that text is not valid Unicode.", "Type it again.") from None
    except (msgspec.ValidationError, TypeError) as error:
        from ledger.mechanics.bounds import out_of_bounds

        invalid = Refusal(f"that is not a valid command: {error}.", "Check the type of each field.")
        raise next(out_of_bounds(value, struct_type), invalid) from None


@cache
def name_fields(command: type[Command]) -> tuple[tuple[str, str | None], ...]:
    """Return a command's fields that hold names, each with its kind, or None for a new name."""
    fields = fields_of(command).values()
    return tuple((field.name, field.named) for field in fields if field.named or field.fresh)


class TableMatcher:
    """The `Matcher` that `Command.resolve` is given, for the names in one state."""

    def __init__(self, table: Table, known: Known) -> None:
        self._table = table
        self._known = known

    def known(self, kind: str, command: Command) -> Collection[str]:
        return self._known(self._table, kind, command)

    def match(self, command: C, prefer: Collection[str] = ()) -> C:
        table = self._table
        as_typed = command
        for field, target_kind in targets.target_fields(type(command)):
            typed = getattr(command, field)
            if not isinstance(typed, str):
                continue
            choices = self._known(table, target_kind, as_typed)
            if typed not in choices or getattr(command, OTHER_TARGETS[field]):
                command = targets.expand(command, field, target_kind, choices, prefer, table.groups)

        # The order matters: a field's choices may be on the sheet that an earlier field names.
        for field, kind in name_fields(type(command)):
            typed = getattr(command, field)
            # Skip unset, empty and numeric fields, but not "", which must go on to be refused.
            if typed is None or not (typed or typed == "") or isinstance(typed, int):
                continue
            choices = self._known(table, kind, command) if kind else ()
            if isinstance(typed, str) and typed in choices:
                continue
            full_names = _full_names(typed, kind, choices)
            if full_names != typed:
                command = replace(command, **{field: full_names})
        return command


def _full_names(typed: Any, kind: str | None, choices: Collection[str]) -> Any:
    """Match one name, a tuple of names, or the keys of a dict. With no kind, tidy new names."""
    if isinstance(typed, str):
        return names.match(typed, choices, kind) if kind else names.tidy(typed)
    if kind and isinstance(typed, tuple):
        typed = [name for item in typed for name in _split_at_commas(item, choices)]
    names.require_room(len(typed), kind or "name")
    full_names = tuple(_full_names(item, kind, choices) for item in typed)
    if isinstance(typed, dict):
        names.require_distinct([names.fold(name) for name in full_names])
        return dict(zip(full_names, typed.values(), strict=True))
    return full_names


def _split_at_commas(typed: str, choices: Collection[str]) -> list[str]:
    """Split a list such as `A,B` into names, unless it matches a name that has a comma in it."""
    return [typed] if names.prefix_matches(typed, choices) else re.split(r"\s*,\s*", typed)


def as_named_then(command: Command, old: Command, then: Any, today: Any) -> Command:
    """Rewrite the names in a correction's command as they were when the `old` command was given.

    `then` and `today` are the states at that time and now. This lets a correction use a renamed
    character's present name, or retype a name in lower case.
    """
    name_then = {character.joined: name for name, character in then.characters.items()}
    for field, kind in name_fields(type(command)):
        name = getattr(command, field)
        if not isinstance(name, str):
            continue
        old_name = getattr(old, field, None)
        if kind is None and name.islower() and isinstance(old_name, str):
            name = names.same_as(name, [old_name]) or name
        elif field == "who" and (present := names.same_as(name, today.characters)):
            joined = today.characters[present].joined
            name = names.same_as(name, then.characters) or name_then.get(joined, name)
        command = replace(command, **{field: name})
    return command


def require_known(table: Any, command: Command, known: Known) -> None:
    """Refuse unless every name in an admitted command exists exactly as it is spelled.

    Prefixes must not match here: if the entry that added Mira is struck, "Mira" must not be taken
    to mean Mirabel.
    """
    # Most fields are empty, and `compress` skips those far more quickly than a loop would.
    for field, kind, further in compress(_all_fields(type(command)), astuple(command)):
        if not kind:
            continue
        value = getattr(command, field)
        if type(value) is int:
            continue
        choices = known(table, kind, command)
        if type(value) is str:
            if value not in choices:
                raise _unknown_name_refusal(command, field, kind, value)
            if not further:
                continue
            value = getattr(command, further)
        for name in value:
            if name not in choices:
                raise _unknown_name_refusal(command, field, kind, name)


@cache
def _all_fields(command: type[Command]) -> list[tuple[str, str | None, str | None]]:
    """Return (field, its kind of name or None, its field for other targets or None) per field."""
    fields = fields_of(command)
    further = {name: further for name, further in OTHER_TARGETS.items() if further in fields}
    return [(name, field.named, further.get(name)) for name, field in fields.items()]


def _unknown_name_refusal(command: Command, field: str, kind: str, name: str) -> Refusal:
    who = getattr(command, "who", None)
    owner = f" for {who}" if who and field != "who" else ""
    return Refusal(f"there is no {kind} called {name!r}{owner}.", "Check the names.")
