"""Reads a campaign's entries from its store, and checks each one against its hash.

An *envelope* is an entry in its stored form: its hash, its public bytes and any hidden parts.
"""

from collections.abc import Iterator, Sequence

from ledger.core.entry import Entry
from ledger.core.envelope import Codec, Envelope, for_players, unwrap
from ledger.core.refusals import Damaged
from ledger.core.streams import COMMITS, ENTRIES, Row, Streams

# How many entries are read at a time. Reading in pages keeps memory use flat, and stops a long
# read from blocking another program's commit.
PAGE = 256
# How many decoded entries are cached.
REMEMBERED = 64


def newest_number(streams: Streams) -> int:
    """Return the newest entry's number, or 0. Raise `Damaged` if the last entries were lost."""
    # Read the last commit first, or a commit between the two reads would look like a loss.
    last_commit = streams.read(COMMITS, newest=True, limit=1)
    return number_of_last(last_commit, streams.read(ENTRIES, newest=True, limit=1))


def number_of_last(last_commit: Sequence[Row], last_entry: Sequence[Row]) -> int:
    """Do what `newest_number` does, given the newest rows of the commits and of the entries."""
    number = last_entry[0][0] if last_entry else 0
    if last_commit and last_commit[0][0] > number:
        raise Damaged(number + 1, "is missing")
    return number


def lines(streams: Streams, first: int, last: int) -> Iterator[tuple[int, bytes]]:
    """Yield the stored rows of entries `first` to `last`. Raise `Damaged` if one is missing."""
    expected = first
    while expected <= last:
        page_end = min(last, expected + PAGE - 1)
        for row in streams.read(ENTRIES, after=expected - 1, upto=page_end):
            if row[0] != expected:
                break
            yield row
            expected += 1
        if expected <= page_end:
            raise Damaged(expected, "is missing")


class Journal:
    """Decodes a campaign's entries. With `players`, it drops their hidden parts first."""

    def __init__(self, streams: Streams, codec: Codec, *, players: bool = False) -> None:
        self.streams = streams
        self.codec = codec
        self.players = players
        self._cache: dict[int, Entry] = {}

    def envelopes(self, first: int, last: int) -> Iterator[Envelope]:
        """Yield the envelopes of entries `first` to `last`, each checked against its own hash."""
        for number, line in lines(self.streams, first, last):
            envelope = unwrap(number, line)
            yield for_players(envelope) if self.players else envelope

    def entries(self, first: int, last: int) -> Iterator[Entry]:
        """Yield entries `first` to `last`, and also check that each follows the one before."""
        decode = self.codec.entry
        previous_hash = None
        for number, line in lines(self.streams, first, last):
            envelope = unwrap(number, line)
            entry = decode(number, for_players(envelope) if self.players else envelope)
            if previous_hash is not None and entry.prev != previous_hash:
                raise broken_chain(number)
            previous_hash = entry.hash
            yield entry

    def chained_envelopes(self, first: int, last: int) -> Iterator[Envelope]:
        """Yield what `envelopes` does, with the checks that `entries` makes."""
        previous_hash = None
        for number, envelope in enumerate(self.envelopes(first, last), first):
            entry = self.codec.entry(number, envelope)
            if previous_hash is not None and entry.prev != previous_hash:
                raise broken_chain(number)
            previous_hash = envelope.hash
            yield envelope

    def entry(self, number: int) -> Entry:
        entry = self._cache.get(number)
        if entry is None:
            entry = next(self.entries(number, number))
            self.remember(entry)
        return entry

    def remember(self, entry: Entry) -> None:
        """Add an entry to the cache, which is emptied whenever it is full."""
        if len(self._cache) >= REMEMBERED:
            self._cache.clear()
        self._cache[entry.n] = entry

    def forget(self) -> None:
        """Empty the cache, after a rollback or a change by another program."""
        self._cache.clear()


def broken_chain(number: int) -> Damaged:
    return Damaged(number, f"does not follow #{number - 1}: the chain is broken")
