"""Reads a campaign's entries, and checks each one against its hash on the way."""

from collections.abc import Iterator

from ledger.core.entry import Entry
from ledger.core.envelope import Codec, Envelope, for_players, unwrap
from ledger.core.refusals import Damaged
from ledger.core.streams import COMMITS, ENTRIES, Streams

# Reading in pages keeps memory flat, and a long read from blocking a commit.
PAGE = 256
REMEMBERED = 64


def newest_number(streams: Streams) -> int:
    # The witness is read first, so a commit between the two reads cannot look like a loss.
    witness = streams.read(COMMITS, newest=True, limit=1)
    newest = streams.read(ENTRIES, newest=True, limit=1)
    number = newest[0][0] if newest else 0
    if witness and witness[0][0] > number:
        raise Damaged(number + 1, "is missing")
    return number


def lines(streams: Streams, first: int, last: int) -> Iterator[tuple[int, bytes]]:
    """The stored rows from `first` to `last`, none missing."""
    while first <= last:
        upto = min(last, first + PAGE - 1)
        for row in streams.read(ENTRIES, after=first - 1, upto=upto):
            if row[0] != first:
                break
            yield row
            first += 1
        if first <= upto:
            raise Damaged(first, "is missing")


class Journal:
    def __init__(self, streams: Streams, codec: Codec, *, players: bool = False) -> None:
        self.streams = streams
        self.codec = codec
        self.players = players
        self._recent: dict[int, Entry] = {}

    def envelopes(self, first: int, last: int) -> Iterator[Envelope]:
        for number, line in lines(self.streams, first, last):
            envelope = unwrap(number, line)
            yield for_players(envelope) if self.players else envelope

    def entries(self, first: int, last: int) -> Iterator[Entry]:
        decode, previous = self.codec.entry, None
        for number, line in lines(self.streams, first, last):
            envelope = unwrap(number, line)
            entry = decode(number, for_players(envelope) if self.players else envelope)
            if previous is not None and entry.prev != previous:
                raise Damaged(number, f"does not follow #{number - 1}: the chain is broken")
            previous = entry.hash
            yield entry

    def entry(self, number: int) -> Entry:
        entry = self._recent.get(number)
        if entry is None:
            entry = next(self.entries(number, number))
            self.remember(entry)
        return entry

    def remember(self, entry: Entry) -> None:
        if len(self._recent) >= REMEMBERED:
            self._recent.clear()
        self._recent[entry.n] = entry

    def forget(self) -> None:
        """Drop what was remembered, after uncommitted entries were discarded."""
        self._recent.clear()
