"""Follows a campaign's log: gives each new entry once it is committed, by any process."""

import time
from collections.abc import Iterator

from ledger.core.entry import Entry
from ledger.core.receipts import parse_receipt
from ledger.core.refusals import Fault, Locked, Refusal, Replaced
from ledger.engine.log.history import History
from ledger.engine.log.journal import PAGE
from ledger.engine.log.reader import LogReader
from ledger.engine.write.transaction import Transaction

POLL_SECONDS = 0.1
# A file that is being replaced is missing or incomplete for a moment, so a loop retries this long.
FAULT_RETRY_SECONDS = 2


class Follower:
    """A position in a campaign's log. Loop over it to wait for entries, or call `poll`.

    The position is the number and the hash of the last entry that was given. So the follower
    notices when the campaign is replaced by a copy that lacks that entry, and raises `Replaced`.
    No error moves the position, so reading can go on if the campaign comes back.
    """

    def __init__(
        self, transaction: Transaction, reader: LogReader, after: int | str | None
    ) -> None:
        self._transaction = transaction
        self._reader = reader
        self._is_stopped = False
        self._number = 0
        self._hash_prefix = ""
        if isinstance(after, str):
            self._number, self._hash_prefix = parse_receipt(after)
        elif after != 0:
            newest = reader.journal.entry(transaction.newest_committed())
            self._move_to(newest if after is None else reader.find(after, newest))

    def poll(self, limit: int = PAGE) -> list[Entry]:
        """Return up to `limit` of the entries that are new, without waiting for any."""
        entries = self._read(limit)
        if entries:
            self._move_to(entries[-1])
        return entries

    def __iter__(self) -> Iterator[Entry]:
        """Yield each new entry, and wait whenever there is none, until `stop` is called."""
        while not self._is_stopped:
            for entry in self._wait_for_entries():
                if self._is_stopped:
                    return
                self._move_to(entry)
                yield entry

    def stop(self) -> None:
        """End the loop over this follower. Another thread or a signal handler may call this."""
        self._is_stopped = True

    def _move_to(self, entry: Entry) -> None:
        self._number = entry.n
        self._hash_prefix = entry.hash

    def _read(self, limit: int) -> list[Entry]:
        """Return the entries after the position, as the reader may see them, without advancing."""
        journal = self._reader.journal
        newest = self._transaction.newest_committed()
        if newest < self._number:
            raise self._replaced()
        # Start at the position's own entry, to check its hash and that the next entry follows it.
        entries = journal.entries(max(1, self._number), min(newest, self._number + max(0, limit)))
        if self._number and not next(entries).hash.startswith(self._hash_prefix):
            raise self._replaced()
        history = History(self._reader, journal.entry(newest))
        return [history.shown(entry) for entry in entries]

    def _wait_for_entries(self) -> list[Entry]:
        """Read until there are new entries, or return none if the follower is stopped."""
        if self._transaction.buffer.pinned is not None:
            raise Refusal(
                "a transaction sees no new entries, so waiting for one inside it would never end.",
                "Loop outside atomically, or call poll.",
            )
        failing_since = None
        while not self._is_stopped:
            try:
                if entries := self._read(PAGE):
                    return entries
                failing_since = None
            except Locked:
                failing_since = None  # A lock is waited out, however long it is held.
            except Fault:
                if failing_since is None:
                    failing_since = time.monotonic()
                elif time.monotonic() - failing_since >= FAULT_RETRY_SECONDS:
                    raise
            self._transaction.release_file()
            time.sleep(POLL_SECONDS)
        return []

    def _replaced(self) -> Replaced:
        return Replaced(
            f"the campaign no longer has #{self._number} as it was read: "
            "it was replaced by an older or a different copy.",
            "Follow it again: after 0 for all of its entries, or from now on.",
        )
