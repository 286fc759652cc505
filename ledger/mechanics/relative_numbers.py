"""A number on a sheet, given as a change to the one that is there."""

from typing import Any, TypeVar

from msgspec.structs import astuple, replace

from ledger.core.refusals import Refusal
from ledger.core.vocabulary import Command, Modifier, Value
from ledger.mechanics.admission import checked
from ledger.mechanics.names import same_as

C = TypeVar("C", bound=Command)


class RelativeNumber(Value):
    """So much more, or less. It is stored as it is, so that a correction decides it again."""

    by: Modifier

    def __str__(self) -> str:
        return f"{self.by:+}"


def as_values(command: C, sheet: Value, **others: object) -> C:
    """The command with each change made into the value that it comes to, within its limits."""
    values = {}
    for field in command.__struct_fields__:
        if has_change(given := getattr(command, field)):
            old = others[field] if field in others else getattr(sheet, field)
            if old is None:
                raise Refusal(
                    f"the sheet has no {field} to change.", "Give the number without a sign."
                )
            values[field] = _value(given, astuple(old) if isinstance(old, Value) else old)
    return checked(replace(command, **values), type(command)) if values else command


def has_change(given: object) -> bool:
    if isinstance(given, dict | tuple):
        return any(map(has_change, given.values() if isinstance(given, dict) else given))
    return isinstance(given, RelativeNumber)


def _value(given: Any, old: Any) -> Any:
    if isinstance(given, dict):
        return {key: _value(new, old.get(same_as(key, old), 0)) for key, new in given.items()}
    if isinstance(given, tuple):
        return tuple(map(_value, given, old))
    return old + given.by if isinstance(given, RelativeNumber) else given
