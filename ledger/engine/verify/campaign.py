"""Verifies a whole campaign or export, and compares it with a receipt."""

import os
from collections.abc import Iterator
from pathlib import Path

from ledger.core.entry import Entry
from ledger.core.envelope import unwrap
from ledger.core.receipts import parse_receipt
from ledger.core.refusals import Damaged, Refusal
from ledger.core.streams import Row, Streams
from ledger.engine.log import index
from ledger.engine.log.journal import PAGE, lines
from ledger.engine.log.reader import LogReader
from ledger.engine.log.snapshots import Snapshots, StateAt
from ledger.engine.verify import second_process
from ledger.engine.verify.entry import Verifier
from ledger.engine.verify.results import Progress, Verified
from ledger.engine.verify.second_process import LaterPart, LaterResult, SecondProcess
from ledger.store import Location, locate

SNAPSHOTS_PER_READ = 32
# In a campaign with fewer entries than this, a second process would save too little time.
SHORTEST_FOR_TWO_PROCESSES = 10_000
# About how many entries the first process checks while the second one starts.
HEAD_START = 5_000


def verify_campaign(
    shared: LogReader, last: int, receipt: str, progress: Progress | None, file: Path | None
) -> Verified:
    """Check the entries up to `last`, and the snapshots and the index that derive from them.

    If all of those entries are committed in `file`, a second process may check the later ones.
    """
    parsed_receipt = parse_receipt(receipt) if receipt else None
    # A new reader has nothing cached, so every state comes from the stored entries.
    reader = LogReader(shared.streams, shared.game, players=shared.journal.players)
    verifier = Verifier(reader)
    views = _snapshots_of_each_view(shared)
    cached_numbers = set().union(*(view.cached_numbers() for view in views))
    part = _later_part(reader, file, last, cached_numbers) if file else None
    with second_process.started(part) as process:
        handover = process.part.after if process else None
        for entry, state in _checked_entries(reader, verifier, 1, last):
            if entry.n in cached_numbers:
                # A wrong snapshot in the cache is no fault of the campaign's, so it is replaced.
                for view in views:
                    view.add_to_cache(entry, state)
            if progress and entry.n % PAGE == 0:
                progress(entry.n, last)
            if process and entry.n == handover:
                snapshot = reader.snapshots.pack(entry.hash, state)
                if _accept_later_part(reader, verifier.found, snapshot, process):
                    break
    return _check_receipt(reader.streams, verifier.found, parsed_receipt)


def verify_later_part(reader: LogReader, part: LaterPart) -> LaterResult:
    """Check the entries that follow a snapshot. The caller must confirm that snapshot."""
    start = reader.journal.entry(part.after)
    start_state = reader.state_at(start)
    # To assume that no earlier secret is lacking excuses nothing, so it can only be too strict.
    verifier = Verifier(reader, after=start, may_lack_secrets=False)
    for _ in _checked_entries(reader, verifier, part.after + 1, part.last):
        pass
    return LaterResult(reader.snapshots.pack(start.hash, start_state), verifier.found)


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


def _checked_entries(
    reader: LogReader, verifier: Verifier, first: int, last: int
) -> Iterator[tuple[Entry, StateAt]]:
    """Check each entry with its index rows and its snapshot, and yield it with its state."""
    streams = reader.streams
    snapshots = _all_rows(streams, reader.snapshots.stream, first - 1, last)
    snapshot = next(snapshots, None)
    for entry in reader.journal.entries(first, last):
        state = verifier.check(entry)
        reader.remember(entry, state)
        for stream, number, data in index.rows_for(entry):
            if list(streams.read(stream, after=number - 1, upto=number)) != [(number, data)]:
                raise Damaged(entry.n, "is missing from the file's index", index.REBUILD_HINT)
        while snapshot and snapshot[0] <= entry.n:
            if _check_snapshot(reader, snapshot[1], entry, state):
                verifier.found.snapshots += 1
            snapshot = next(snapshots, None)
        yield entry, state


def _later_part(
    reader: LogReader, file: Path, last: int, cached_numbers: set[int]
) -> LaterPart | None:
    """Choose the entries for a second process, or return None if one process must check all."""
    if last < SHORTEST_FOR_TWO_PROCESSES or not second_process.can_run():
        return None
    # Only this process may replace a cached snapshot, so its own part includes all of those.
    earliest = max((last + HEAD_START) // 2, max(cached_numbers, default=0))
    try:
        rows = reader.streams.read(reader.snapshots.stream, after=earliest, upto=last - 1, limit=1)
    except Refusal:
        return None  # The file is damaged there, but an earlier fault must be reported first.
    if not rows:
        return None
    return LaterPart(os.fsencode(file), reader.journal.players, rows[0][0], last)


def _accept_later_part(
    reader: LogReader, verified: Verified, snapshot: bytes, process: SecondProcess
) -> bool:
    """Add the second process's totals if they continue from `snapshot`, and return whether so."""
    # A later entry may prove an unchecked roll, and the second process does not know of them.
    result = None if verified.unchecked else process.result()
    if result is None or result.snapshot != snapshot:
        return False
    # The file may have been replaced before the second process opened it.
    last = process.part.last
    if result.verified.head != reader.journal.entry(last).hash:
        return False
    verified.extend(result.verified)
    return True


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


def _all_rows(streams: Streams, stream: str, after: int, last: int) -> Iterator[Row]:
    while rows := streams.read(stream, after=after, upto=last, limit=SNAPSHOTS_PER_READ):
        yield from rows
        after = rows[-1][0]
