"""Helps a game with its `add` and `set` commands, which fill in a sheet and rename a character."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import Annotated, Any, TypeVar

from msgspec import to_builtins
from msgspec.structs import replace

from ledger.core.hooks import HappensOnce
from ledger.core.refusals import Refusal
from ledger.core.text import listed
from ledger.core.usage import Ask
from ledger.core.vocabulary import Command, Event, NewName, Value
from ledger.mechanics.names import fold, prefix_matches, require_room, require_unused, same_as
from ledger.mechanics.relative_numbers import has_change
from ledger.mechanics.table import Table
from ledger.mechanics.targets import targets_of
from ledger.mechanics.turn import Events

V = TypeVar("V", bound=Value)

Name = Annotated[NewName, Ask("What they are called.", title="Name")]
OtherName = Annotated[NewName | None, Ask("A new name.", shape="NEW")]


class OnSheet(HappensOnce, kw_only=True):
    """The base of a game's `add` and `set`."""

    player: Annotated[NewName | None, Ask("Who plays them.", shape="PLAYER")] = None

    def once(self, events: Sequence[Event]) -> Iterable[tuple[str, str]]:
        """Return (character, field) for each number that this command changes on a sheet.

        If two copies of a campaign changed the same number, that was most likely one advancement.
        """
        changed: list[str] = []
        for field, stored in to_builtins(self).items():
            value = getattr(self, field, None)
            if isinstance(value, dict):
                changed += (f"{field} {fold(key)}" for key in stored)
            elif has_change(value) or type(value) is int:
                changed.append(field)
        names = targets_of(self) if hasattr(self, "who") else ()
        return [(who, what) for who in names for what in changed]


class Renamed(Event, tag="renamed"):
    says = "{who} is now called {name}."
    who: str
    name: str

    def apply(self, table: Table) -> Table:
        return table.renamed(self.who, self.name)


def rename(table: Table, who: str, name: str | None) -> Events:
    """Rename a character, if `name` is new. Call this last, since other events use the old name."""
    if name is not None and name != who:
        require_unused(name, [other for other in table.characters if other != who], "character")
        yield Renamed(who, name)


def changed_fields(command: Command) -> list[str]:
    """Return the fields that a `set` changes, other than the name. Refuse if it changes nothing."""
    values = {field: getattr(command, field) for field in command.__struct_fields__}
    changed = [
        field
        for field, value in values.items()
        if field not in ("who", "name", "also")
        and value is not False
        and value not in (None, (), {})
    ]
    if not changed and values.get("name") in (None, values["who"]):
        raise Refusal(
            f"nothing was given to change on {values['who']}'s sheet.",
            "Give at least one thing to change.",
        )
    return changed


def with_given_fields(sheet: V, command: Command, *fields: str) -> V:
    """Return the sheet with the command's value for each of these fields, unless that is None."""
    values = {field: getattr(command, field) for field in fields}
    return replace(sheet, **{field: value for field, value in values.items() if value is not None})


def merge_named_values(old: dict[str, Any], new: dict[str, Any], kind: str) -> dict[str, Any]:
    """Return the old named values, updated with the new. A name keeps its first spelling."""
    values = old | {same_as(name, old) or name: value for name, value in new.items()}
    require_room(len(values), kind)
    return values


def require_no_abbreviation(old: Collection[str], new: Iterable[str], kind: str) -> None:
    """Refuse a new name that looks like an abbreviation of an old one, as "sail" is of "Sailor"."""
    for name in new:
        if not name.islower() or same_as(name, old):
            continue
        if full_names := prefix_matches(name, old):
            raise Refusal(
                f"{name!r} could be {listed(full_names, 'or')}, or a new {kind}.",
                "Give the whole name. For a new one, start its name with a capital letter.",
            )
