"""Verifies a whole campaign or export, and compares it with a receipt."""

from collections.abc import Iterator
from pathlib import Path

from ledger.core.entry import Entry
from ledger.core.envelope import unwrap
from ledger.core.receipts import parse_receipt
from ledger.core.refusals import Damaged
from ledger.core.streams import Row, Streams
from ledger.engine.log import index
from ledger.engine.log.journal import PAGE, lines
from ledger.engine.log.reader import LogReader
from ledger.engine.log.snapshots import Snapshots, StateAt
from ledger.engine.verify.entry import Verifier
from ledger.engine.verify.results import Progress, Verified
from ledger.store import Location, locate

SNAPSHOTS_PER_READ = 32


def verify_campaign(
    shared: LogReader, last: int, receipt: str, progress: Progress | None
) -> Verified:
    """Check the entries up to `last`, and the snapshots and the index that derive from them."""
    parsed_receipt = parse_receipt(receipt) if receipt else None
    # A new reader has nothing cached, so every state comes from the stored entries.
    reader = LogReader(shared.streams, shared.game, players=shared.journal.players)
    streams = reader.streams
    verifier = Verifier(reader)
    snapshots = _all_rows(streams, reader.snapshots.stream, last)
    snapshot = next(snapshots, None)
    views = _snapshots_of_each_view(shared)
    cached_numbers = set().union(*(view.cached_numbers() for view in views))
    for entry in reader.journal.entries(1, last):
        state = verifier.check(entry)
        reader.remember(entry, state)
        for stream, number, data in index.rows_for(entry):
            if list(streams.read(stream, after=number - 1, upto=number)) != [(number, data)]:
                raise Damaged(entry.n, "is missing from the file's index", index.REBUILD_HINT)
        while snapshot and snapshot[0] <= entry.n:
            if _check_snapshot(reader, snapshot[1], entry, state):
                verifier.found.snapshots += 1
            snapshot = next(snapshots, None)
        if entry.n in cached_numbers:
            # A wrong snapshot in the cache is no fault of the campaign's, so it is just replaced.
            for view in views:
                view.add_to_cache(entry, state)
        if progress and entry.n % PAGE == 0:
            progress(entry.n, last)
    return _check_receipt(streams, verifier.found, parsed_receipt)


def verify_export(export: Location, receipt: str, progress: Progress | None) -> Verified:
    """Verify an export by rebuilding it in a scratch file.

    It cannot simply be read in order, since an undo or a correction may refer to any earlier entry.
    """
    import tempfile

    from ledger.engine import copies

    parsed_receipt = parse_receipt(receipt) if receipt else None
    with tempfile.TemporaryDirectory() as folder, locate(Path(folder, "scratch")).create() as store:
        verified, _ = copies.rebuild(copies.read_export(export, progress), store)
        return _check_receipt(store, verified, parsed_receipt)


def _snapshots_of_each_view(reader: LogReader) -> list[Snapshots]:
    """Return a reader's snapshots and, if it is the GM's reader, those of the players' view too."""
    if reader.journal.players:
        return [reader.snapshots]
    players = LogReader(reader.streams, reader.game, players=True, cache=reader.snapshots.cache)
    return [reader.snapshots, players.snapshots]


def _check_snapshot(reader: LogReader, row: bytes, entry: Entry, state: StateAt) -> bool:
    """Raise `Damaged` if a snapshot is wrong. Return False if it is one that no read would use."""
    stored = reader.snapshots.unpack(entry.hash, row)
    if stored is None:
        return False
    if stored.table != state.table or stored.public != state.public:
        raise Damaged(entry.n, "has a snapshot that does not match its events")
    return True


def _check_receipt(
    streams: Streams, verified: Verified, receipt: tuple[int, str] | None
) -> Verified:
    if receipt is None:
        return verified
    number, hash_prefix = receipt
    hint = "Check that the receipt is from this campaign, and ask for the whole, original log."
    if number > verified.entries:
        fault = f"is missing, though the receipt is for #{number}"
        raise Damaged(verified.entries + 1, fault, hint)
    _, line = next(lines(streams, number, number))
    if not unwrap(number, line).hash.startswith(hash_prefix):
        fault = "does not match the receipt: it, or one before it, was rewritten"
        raise Damaged(number, fault, hint)
    verified.receipt = f"{number}:{hash_prefix}"
    return verified


def _all_rows(streams: Streams, stream: str, last: int) -> Iterator[Row]:
    after = 0
    while rows := streams.read(stream, after=after, upto=last, limit=SNAPSHOTS_PER_READ):
        yield from rows
        after = rows[-1][0]
