"""Lets a number on a sheet be given as a change, as in `set mira --hp +1`."""

from typing import Any, TypeVar

from msgspec.structs import astuple, replace

from ledger.core.refusals import Refusal
from ledger.core.vocabulary import Command, Modifier, Value
from ledger.mechanics.admission import validated
from ledger.mechanics.names import same_as

C = TypeVar("C", bound=Command)


class RelativeNumber(Value):
    """An amount to add. Only the change is stored, so a correction recomputes the result."""

    by: Modifier

    def __str__(self) -> str:
        return f"{self.by:+}"


def as_values(command: C, sheet: Value, **current: object) -> C:
    """Return the command with each change replaced by its result, checked against the limits.

    The current numbers come from `sheet`. Pass any that are kept elsewhere as keyword arguments.
    """
    results = {}
    for name in command.__struct_fields__:
        given = getattr(command, name)
        if not has_change(given):
            continue
        old = current[name] if name in current else getattr(sheet, name)
        if old is None:
            raise Refusal(f"the sheet has no {name} to change.", "Give the number without a sign.")
        results[name] = _apply_changes(given, astuple(old) if isinstance(old, Value) else old)
    return validated(replace(command, **results), type(command)) if results else command


def has_change(value: object) -> bool:
    """Return whether a field's value is a `RelativeNumber`, or contains one."""
    if isinstance(value, dict):
        return any(map(has_change, value.values()))
    if isinstance(value, tuple):
        return any(map(has_change, value))
    return isinstance(value, RelativeNumber)


def _apply_changes(given: Any, old: Any) -> Any:
    """Return a field's value with each change in it added to the matching old number."""
    if isinstance(given, dict):
        return {
            key: _apply_changes(new, old.get(same_as(key, old), 0)) for key, new in given.items()
        }
    if isinstance(given, tuple):
        return tuple(map(_apply_changes, given, old))
    return old + given.by if isinstance(given, RelativeNumber) else given
