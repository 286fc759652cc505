"""The GM's library: numbers and texts that are kept with a campaign, outside its history.

A name becomes numbers before its entry is made. No rule reads the library.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec import MsgspecError, Raw, json

from ledger.core.refusals import Refusal
from ledger.core.vocabulary import Value
from ledger.mechanics.names import fold, match, meanings, same_as

N = TypeVar("N")

LIBRARY = "library"  # its name among what is kept beside the history
MOST_LISTINGS = 5_000
MOST_BYTES = 8 * 2**20


class Unreadable(Refusal):
    def __init__(self) -> None:
        super().__init__(
            "the library is damaged, or a newer release wrote it. The history is not affected.",
            "Upgrade, or empty it with ledger library remove --all and add its files again.",
        )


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
    source: str = ""  # the file that it came from, after the name of any folder or zip
    forms: dict[str, str] = {}  # of each feature that has one: action, reaction or passive
    about: dict[str, str] = {}  # its description and motives


class Library:
    """Nothing is read until it is asked for, and then only the listings that are."""

    def __init__(self, shelves: Mapping[str, Shelf], read: Callable[[], bytes | None]) -> None:
        self.shelves, self._read = shelves, read

    @cached_property
    def _stored(self) -> dict[str, dict[str, Raw]]:
        return _decoded(self._read() or b"{}", dict[str, dict[str, Raw]])

    def names(self, kind: str) -> Collection[str]:
        return self._stored.get(kind, {}) if kind in self.shelves else ()

    def get(self, kind: str, name: str) -> Listing[Any] | None:
        """The listing of this whole name."""
        found = name if name in self.names(kind) else same_as(name, self.names(kind))
        return None if found is None else self._listing(kind, found)

    def listings(self, *kinds: str) -> list[Listing[Any]]:
        """All of these kinds, or of every kind."""
        kinds = kinds or tuple(self.shelves)
        return [self._listing(kind, name) for kind in kinds for name in self.names(kind)]

    def _listing(self, kind: str, name: str) -> Listing[Any]:
        shape: Any = Listing
        listing: Listing[Any] = _decoded(
            self._stored[kind][name], shape[self.shelves[kind].numbers]
        )
        return listing

    def find(self, typed: str, *kinds: str) -> Listing[Any] | None:
        """The listing that a typed name means, if any. One that could be several is refused."""
        names = {name: kind for kind in kinds[::-1] for name in self.names(kind)}
        if not meanings(typed, names):
            return None
        name = match(typed, names, " or ".join(kinds))
        return self.get(names[name], name)

    def texts(self, held: Iterable[tuple[str, str]]) -> tuple[tuple[str, str], ...]:
        """Each feature's name and text, for the things of these kinds and names."""
        found = (self.get(kind, name) for kind, name in held)
        return tuple(text for each in found if each for text in each.texts.items())


def packed(listings: Iterable[Listing[Any]]) -> bytes:
    """The stored form: by kind, and then by name in order."""
    shelves: dict[str, dict[str, Listing[Any]]] = {}
    for each in sorted(listings, key=lambda each: (each.kind, fold(each.name))):
        shelves.setdefault(each.kind, {})[each.name] = each
    data = json.encode(shelves)
    if sum(map(len, shelves.values())) > MOST_LISTINGS or len(data) > MOST_BYTES:
        raise Refusal(
            f"a library holds at most {MOST_LISTINGS:,} things and {MOST_BYTES >> 20} MiB.",
            "Add fewer, or make room with ledger library remove.",
        )
    return data


def _decoded(data: bytes | Raw, shape: type[N]) -> N:
    try:
        return json.decode(data, type=shape)
    except (MsgspecError, UnicodeError):
        raise Unreadable from None
