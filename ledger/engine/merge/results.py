"""Defines what a merge returns, and the refusal that it raises when it cannot carry everything."""

from typing import Any, NamedTuple

from ledger.core.entry import Entry
from ledger.core.hints import Advice
from ledger.core.refusals import Refusal


class Divergence(NamedTuple):
    """Where two copies of a campaign parted, and what each has that the other lacks."""

    source: str  # the other copy's name
    parted: int  # the number of the last entry that they share
    here: tuple[int, ...]  # the entries that only this copy has
    there: tuple[int, ...]  # the entries that only the other copy has, by its own numbers


class LibraryChanges(NamedTuple):
    """The names of the listings that a merge found to be new or different in the other library."""

    added: tuple[str, ...] = ()
    updated: tuple[str, ...] = ()
    left: tuple[str, ...] = ()  # each copy has its own version, and this copy's was kept


class Merged(NamedTuple):
    """The result of a merge, with the state before it and after it."""

    apart: Divergence
    before: Any
    after: Any
    # The entry that opens the merge, and then the carried ones. It is empty if nothing was new.
    entries: tuple[Entry, ...] = ()
    dropped: tuple[int, ...] = ()  # by their numbers in the other copy
    needs_reseal: bool = False  # the other copy has already rolled this copy's next sealed dice
    library: LibraryChanges = LibraryChanges()


class Unmergeable(Refusal):
    """Some of the other copy's entries cannot be carried, or need the GM's decision.

    `impossible` maps each such entry's number in the other copy to the cause.
    """

    def __init__(
        self, cause: str, *advice: Advice, apart: Divergence, impossible: dict[int, str]
    ) -> None:
        super().__init__(cause, *advice)
        self.apart = apart
        self.impossible = impossible
