"""Defines the typed structs in which a game reports its party: its tracks, resources and rests.

A game's state holds what its rules need. Its `Party` holds the values as people read them, with
every bonus added. `status --json`, the panel and programs all take their numbers from the `Party`.
"""

from typing import Any, ClassVar, Self

from msgspec import to_builtins

from ledger.core.vocabulary import Value
from ledger.mechanics.table import Table


class Facts(Value):
    """A struct whose fields are keys of `status --json`. It is never stored."""

    not_in_json: ClassVar[tuple[str, ...]] = ()  # the fields that `status --json` leaves out

    def as_json(self) -> dict[str, Any]:
        keys = zip(self.__struct_fields__, self.__struct_encode_fields__, strict=True)
        return {
            key: _as_json(getattr(self, field))
            for field, key in keys
            if field not in self.not_in_json
        }


def _as_json(value: object) -> Any:
    if isinstance(value, Facts):
        return value.as_json()
    if isinstance(value, dict):
        return {key: _as_json(item) for key, item in value.items()}
    return to_builtins(value)


class Resource(Facts):
    """How much a character holds of something that has a limit, such as Hope."""

    value: int
    max: int


class Resting(Value):
    """A rest or a downtime that is under way."""

    kind: str  # as in "short rest"
    taken: dict[str, tuple[str, ...]] = {}  # character -> the moves that they have made
    left: dict[str, int] = {}  # character -> how many moves they have left
    unit: tuple[str, str] = ("move", "moves")  # what the game calls one move, and several
    remark: str = ""


class Rests(Value):
    """The rest that is under way, if any, and the rest counter."""

    open: Resting | None = None
    short_left: int | None = None  # short rests until a long one is due, if the game counts them


class Party(Facts, kw_only=True):
    """The base of a game's party. The game adds a dict of `characters`, and its other values."""

    not_in_json: ClassVar[tuple[str, ...]] = ("rests",)
    rests: Rests = Rests()

    @classmethod
    def of(cls, table: Any) -> Self:
        """Return the party in this state."""
        raise NotImplementedError


class StoredParty(Party):
    """The default for a game with no `Party` class. It has the characters as they are stored."""

    characters: dict[str, Any]

    @classmethod
    def of(cls, table: Table) -> Self:
        return cls(table.characters)
