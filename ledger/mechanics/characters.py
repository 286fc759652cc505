"""What every game does with its characters: they join, their sheets change, they are renamed."""

from collections.abc import Collection, Iterable, Sequence
from typing import Annotated, Any, TypeVar

from msgspec import to_builtins
from msgspec.structs import replace

from ledger.core.hooks import HappensOnce
from ledger.core.refusals import Refusal
from ledger.core.text import listed
from ledger.core.usage import Ask
from ledger.core.vocabulary import Command, Event, NewName, Value
from ledger.mechanics.names import candidates, fold, require_room, require_unused, same_as
from ledger.mechanics.relative_numbers import has_change
from ledger.mechanics.table import Table
from ledger.mechanics.targets import targets_of
from ledger.mechanics.turn import Events

V = TypeVar("V", bound=Value)

Name = Annotated[NewName, Ask("What they are called.")]
OtherName = Annotated[NewName | None, Ask("A new name.", shape="NEW")]


class OnSheet(HappensOnce, kw_only=True):
    """The base of a game's `add` and `set`."""

    player: Annotated[NewName | None, Ask("Who plays them.", shape="PLAYER")] = None

    def once(self, events: Sequence[Event]) -> Iterable[tuple[str, str]]:
        """A number on a sheet that both copies changed is most often one advancement."""
        changed: list[str] = []
        for field, value in to_builtins(self).items():
            if isinstance(getattr(self, field, None), dict):
                changed += (f"{field} {fold(key)}" for key in value)
            elif has_change(given := getattr(self, field, None)) or type(given) is int:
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
    """Give a character a new name, if `set` was given one. It comes last, after all else is set."""
    if name is not None and name != who:
        require_unused(name, [other for other in table.characters if other != who], "character")
        yield Renamed(who, name)


def given(command: Command) -> list[str]:
    """The fields that a `set` was given, its names aside."""
    values = {field: getattr(command, field) for field in command.__struct_fields__}
    found = [
        field
        for field, value in values.items()
        if field not in ("who", "name", "also")
        and value is not False
        and value not in (None, (), {})
    ]
    if not found and values.get("name") in (None, values["who"]):
        raise Refusal(
            f"nothing was given to change on {values['who']}'s sheet.",
            "Give at least one thing to change.",
        )
    return found


def filled(sheet: V, command: Command, *fields: str) -> V:
    """A sheet with those of these fields that the command gives."""
    values = {field: getattr(command, field) for field in fields}
    return replace(sheet, **{field: value for field, value in values.items() if value is not None})


def merged(old: dict[str, Any], new: dict[str, Any], kind: str) -> dict[str, Any]:
    """Named values with some added or changed. A name keeps its first spelling."""
    found = old | {same_as(name, old) or name: value for name, value in new.items()}
    require_room(len(found), kind)
    return found


def require_no_stub(old: Collection[str], new: Iterable[str], kind: str) -> None:
    """A name's first letters would make a second thing, where the first was surely meant."""
    for name in new:
        if name.islower() and not same_as(name, old) and (found := candidates(name, old)):
            raise Refusal(
                f"{name!r} could be {listed(found, 'or')}, or a new {kind}.",
                "Give the whole name, or start a new one with a capital.",
            )
