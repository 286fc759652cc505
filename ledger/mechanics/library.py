"""The GM's library: numbers and texts that are stored with a campaign, outside its history.

A name in a command is replaced by its numbers before the entry is made. No rule reads the library.
A *listing* is one item in the library, and a *shelf* is one kind of item, such as adversaries.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Generic, TypeVar

from msgspec import MsgspecError, Raw, Struct, json, structs

from ledger.core.refusals import Refusal
from ledger.core.vocabulary import Value
from ledger.mechanics.names import abbreviation_matches, fold, match, same_as

N = TypeVar("N")

LIBRARY = "library"  # the key under which a campaign stores it
MOST_LISTINGS = 5_000
MOST_BYTES = 8 * 2**20
# A listing's texts are stored on one line, with this before each item of a list.
BULLET = " • "


class Unreadable(Refusal):
    """The stored library cannot be decoded."""

    def __init__(self) -> None:
        super().__init__(
            "the library is damaged, or a newer release wrote it. The history is not affected.",
            "Upgrade, or empty it with ledger library remove --all and add its files again.",
        )


class Listing(Value, Generic[N]):
    """One thing in the library. Its `numbers` may be copied into an entry, but never its texts."""

    kind: str
    name: str
    numbers: N
    texts: dict[str, str] = {}  # feature name -> its text; the listing's name -> its own text
    source: str = ""  # the file that it came from, after the name of any folder or zip
    forms: dict[str, str] = {}  # feature name -> how it is used, such as "action", if known
    about: dict[str, str] = {}  # prose that holds no rule, such as a description


class Description(Value):
    """A listing in its game's words."""

    heading: str = ""  # as in "tier 1 Bruiser"
    figures: Sequence[str] = ()  # the few numbers that a list shows
    lines: Sequence[str] = ()  # all of its numbers; by default, the figures on one line
    about: Sequence[str] = ()  # paragraphs of prose; by default, the listing's `about`
    costs: Mapping[str, str] = {}  # feature name -> what it costs to use
    tier: int | None = None  # for `library list --tier`
    keywords: Sequence[str] = ()  # what a search matches, besides the name
    role: str = ""  # a word to narrow a list by, such as "Bruiser"
    # The numbers of the first of `lines`, by their labels. A page lays these out in its place.
    stats: Mapping[str, str] = {}
    small_print: Sequence[str] = ()  # lines that come after the others, and matter less


def describe_fields(listing: Listing[Any]) -> Description:
    """Describe a listing by the name and the value of each of its numbers."""
    fields = structs.asdict(listing.numbers).items()
    return Description(
        figures=[f"{name.replace('_', ' ').capitalize()} {value}" for name, value in fields]
    )


class Shelf(Struct, frozen=True):
    """One kind of thing that a game's library holds."""

    numbers: type[Value]
    secret: bool = False  # whether it is hidden from the players
    describe: Callable[[Listing[Any]], Description] = describe_fields
    plural: str = ""  # needed only if adding an "s" is wrong
    synonyms: Sequence[str] = ()  # other words that people may type for this kind
    # feature name -> how much of it the ledger applies: "all", "part" or "none"
    applied: Callable[[Listing[Any]], Mapping[str, str]] | None = None


def plural_of(shelves: Mapping[str, Shelf], kind: str) -> str:
    return shelves[kind].plural or f"{kind}s"


def kind_spellings(shelves: Mapping[str, Shelf]) -> dict[str, str]:
    """Map each word that means a kind, singular or plural, to that kind."""
    spellings = {}
    for kind, shelf in shelves.items():
        spellings[plural_of(shelves, kind)] = kind
        for word in (kind, *shelf.synonyms):
            spellings[word] = kind
            spellings[f"{word}s"] = kind
    return spellings


class Library:
    """Looks up listings. The stored bytes are read on first use, and decoded only as needed."""

    def __init__(self, shelves: Mapping[str, Shelf], read: Callable[[], bytes | None]) -> None:
        self.shelves = shelves
        self._read = read

    @cached_property
    def _stored(self) -> dict[str, dict[str, Raw]]:
        return _decode(self._read() or b"{}", dict[str, dict[str, Raw]])

    def names(self, kind: str) -> Collection[str]:
        return self._stored.get(kind, {}) if kind in self.shelves else ()

    def get(self, kind: str, name: str) -> Listing[Any] | None:
        """Return the listing that has this whole name, in any letter case."""
        names = self.names(kind)
        stored_name = name if name in names else same_as(name, names)
        return None if stored_name is None else self._listing(kind, stored_name)

    def listings(self, *kinds: str) -> list[Listing[Any]]:
        """Return all the listings of these kinds, or of every kind if none is given."""
        kinds = kinds or tuple(self.shelves)
        return [self._listing(kind, name) for kind in kinds for name in self.names(kind)]

    def _listing(self, kind: str, name: str) -> Listing[Any]:
        generic: Any = Listing
        listing_type = generic[self.shelves[kind].numbers]
        listing: Listing[Any] = _decode(self._stored[kind][name], listing_type)
        return listing

    def find(self, typed: str, *kinds: str) -> Listing[Any] | None:
        """Return the listing that a typed name means, if any, and refuse an ambiguous name.

        If two kinds have a listing of the same name, the kind that is given first wins.
        """
        kind_by_name = {name: kind for kind in reversed(kinds) for name in self.names(kind)}
        if not abbreviation_matches(typed, kind_by_name):
            return None
        name = match(typed, kind_by_name, " or ".join(kinds))
        return self.get(kind_by_name[name], name)

    def texts(self, wanted: Iterable[Sequence[str]]) -> tuple[tuple[str, str], ...]:
        """Return the name and the text of each feature of some listings.

        A listing is given as its kind and its name. Any names after those pick out its features.
        """
        return tuple(
            (feature, text)
            for kind, name, *picked in wanted
            if (listing := self.get(kind, name))
            for feature, text in listing.texts.items()
            if not picked or same_as(feature, picked)
        )


def encode_library(listings: Iterable[Listing[Any]]) -> bytes:
    """Encode listings as they are stored: grouped by kind, and sorted by name."""
    by_kind: dict[str, dict[str, Listing[Any]]] = {}
    for listing in sorted(listings, key=lambda listing: (listing.kind, fold(listing.name))):
        by_kind.setdefault(listing.kind, {})[listing.name] = listing
    data = json.encode(by_kind)
    if sum(map(len, by_kind.values())) > MOST_LISTINGS or len(data) > MOST_BYTES:
        raise Refusal(
            f"a library holds at most {MOST_LISTINGS:,} things and {MOST_BYTES >> 20} MiB.",
            "Add fewer, or make room with ledger library remove.",
        )
    return data


def _decode(data: bytes | Raw, expected: type[N]) -> N:
    try:
        return json.decode(data, type=expected)
    except (MsgspecError, UnicodeError):
        raise Unreadable from None
