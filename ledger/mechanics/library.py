"""The GM's library: numbers and texts that are kept with a campaign, outside its history.

A name becomes numbers before its entry is made. No rule reads the library.
"""

from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec import Raw, json

from ledger.core.vocabulary import Value
from ledger.mechanics.names import match, meanings, same_as

N = TypeVar("N")


class Shelf(NamedTuple):
    """One kind of thing that a game's library holds."""

    numbers: type[Value]
    secret: bool = False  # no player's seat can read it


class Listing(Value, Generic[N]):
    """`numbers` may go into an entry. `texts`, by each feature's name, never do."""

    kind: str
    name: str
    numbers: N
    texts: dict[str, str] = {}
    source: str = ""  # the name of the file that it came from


class Library:
    """Nothing is read until it is asked for, and then only the listings that are."""

    def __init__(self, shelves: Mapping[str, Shelf], read: Callable[[], bytes | None]) -> None:
        self.shelves, self._read = shelves, read

    @cached_property
    def _stored(self) -> dict[str, dict[str, Raw]]:
        return json.decode(self._read() or b"{}", type=dict[str, dict[str, Raw]])

    def names(self, kind: str) -> Collection[str]:
        return self._stored.get(kind, {}) if kind in self.shelves else ()

    def get(self, kind: str, name: str) -> Listing[Any] | None:
        """The listing of this whole name."""
        found = name if name in self.names(kind) else same_as(name, self.names(kind))
        if found is None:
            return None
        shape: Any = Listing
        listing: Listing[Any] = json.decode(
            self._stored[kind][found], type=shape[self.shelves[kind].numbers]
        )
        return listing

    def find(self, typed: str, *kinds: str) -> Listing[Any] | None:
        """The listing that a typed name means, if any. One that could be several is refused."""
        names = {name: kind for kind in kinds[::-1] for name in self.names(kind)}
        if not meanings(typed, names):
            return None
        name = match(typed, names, " or ".join(kinds))
        return self.get(names[name], name)
