"""Says what a library still lacks for making characters, once a download has been added."""

from collections.abc import Iterator, Mapping

from ledger.games.daggerheart.shelves import SHELVES
from ledger.kit import Library, listed, plural_of, whose


def gaps_in(library: Library, added: Mapping[str, int]) -> Iterator[str]:
    # One file of homebrew, or one tool's adversaries, is not meant to be a whole book.
    if not added.get("class") or sum(map(bool, added.values())) < 2:
        return
    if missing := [plural_of(SHELVES, kind) for kind in SHELVES if not library.names(kind)]:
        yield f"The library has no {listed(missing, 'or')}."
    if not library.names("subclass"):
        return
    for listing in library.listings("class"):
        absent = [name for name in listing.numbers.subclasses if not library.get("subclass", name)]
        if absent:
            yield f"Of {whose(listing.name)} subclasses, the library lacks {listed(absent)}."
