"""Verifies a whole campaign or export, and holds it against a receipt."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from ledger.core.envelope import unwrap
from ledger.core.receipts import parse_receipt
from ledger.core.refusals import Damaged
from ledger.core.streams import Row, Streams
from ledger.engine import copies
from ledger.engine.log import index
from ledger.engine.log.journal import PAGE, lines
from ledger.engine.log.reader import LogReader
from ledger.engine.verify.entry import Verifier
from ledger.engine.verify.results import Progress, Verified
from ledger.store import Location, locate


def verify_campaign(
    shared: LogReader, last: int, receipt: str, progress: Progress | None
) -> Verified:
    """Check the entries, and the snapshots and index that are made from them."""
    kept = parse_receipt(receipt) if receipt else None
    # A reader of its own, so that nothing is taken from memory.
    reader = LogReader(shared.streams, shared.game, players=shared.journal.players)
    verifier = Verifier(reader)
    snapshots = _paged(reader.streams, reader.snapshots.stream, last)
    snapshot = next(snapshots, None)
    for entry in reader.journal.entries(1, last):
        moment = verifier.check(entry)
        reader.remember(entry, moment)
        for stream, number, data in index.rows_for(entry):
            if list(reader.streams.read(stream, after=number - 1, upto=number)) != [(number, data)]:
                raise Damaged(entry.n, "is missing from the file's index", index.MEND)
        while snapshot and snapshot[0] <= entry.n:
            if stored := reader.snapshots.unpack(entry.hash, snapshot[1]):
                if (stored.table, stored.public) != (moment.table, moment.public):
                    raise Damaged(entry.n, "has a snapshot that does not match its events")
                verifier.found.snapshots += 1
            snapshot = next(snapshots, None)
        if progress and not entry.n % PAGE:
            progress(entry.n, last)
    return _with_receipt(reader.streams, verifier.found, kept)


def verify_export(export: Location, receipt: str, progress: Progress | None) -> Verified:
    """Rebuild the export in a scratch file, since undos and corrections reach back at random."""
    kept = parse_receipt(receipt) if receipt else None
    with tempfile.TemporaryDirectory() as folder, locate(Path(folder, "scratch")).create() as store:
        found, _ = copies.rebuild(copies.read_export(export, progress), store)
        return _with_receipt(store, found, kept)


def _with_receipt(streams: Streams, found: Verified, kept: tuple[int, str] | None) -> Verified:
    if kept is None:
        return found
    number, start = kept
    hint = "Check that the receipt is from this campaign, and ask for the whole, original log."
    if number > found.entries:
        raise Damaged(found.entries + 1, f"is missing, though the receipt is for #{number}", hint)
    _, line = next(lines(streams, number, number))
    if not unwrap(number, line).hash.startswith(start):
        raise Damaged(
            number, "does not match the receipt: it, or one before it, was rewritten", hint
        )
    found.receipt = f"{number}:{start}"
    return found


def _paged(streams: Streams, stream: str, last: int) -> Iterator[Row]:
    after = 0
    while rows := streams.read(stream, after=after, upto=last, limit=32):
        yield from rows
        after = rows[-1][0]
