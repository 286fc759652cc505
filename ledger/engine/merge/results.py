"""What a merge reports."""

from typing import Any, NamedTuple

from ledger.core.entry import Entry
from ledger.core.hints import Advice
from ledger.core.refusals import Refusal


class Apart(NamedTuple):
    """Two copies of a campaign, and the entries of each that the other lacks."""

    source: str  # what the other is called
    parted: int  # the last entry that they share
    here: tuple[int, ...]
    there: tuple[int, ...]


class Restocked(NamedTuple):
    """What a merge does to the library, by name."""

    added: tuple[str, ...] = ()
    updated: tuple[str, ...] = ()
    left: tuple[str, ...] = ()  # the two copies each have their own, and this one's stays


class Merged(NamedTuple):
    apart: Apart
    before: Any
    after: Any
    entries: tuple[Entry, ...] = ()  # the merge's own, then those carried; none if nothing was new
    dropped: tuple[int, ...] = ()
    foretold: bool = False  # the other copy has rolled the very dice that this one would roll next
    library: Restocked = Restocked()


class Unmergeable(Refusal):
    """Some of the other copy's play cannot follow this one's. `impossible` says why, by number."""

    def __init__(
        self, cause: str, *advice: Advice, apart: Apart, impossible: dict[int, str]
    ) -> None:
        super().__init__(cause, *advice)
        self.apart, self.impossible = apart, impossible
