"""Commits work on a campaign all at once or not at all, and retries if another writer wins.

New rows wait in a buffer until the commit. `buffer.pinned` is the newest stored entry's number when
the transaction began, and None outside a transaction. A *kept value* is named data that is stored
beside the log and is no part of the history, such as the library.
"""

import os
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from ledger.core.commands import OnRecord
from ledger.core.entry import Entry
from ledger.core.envelope import unwrap
from ledger.core.refusals import Conflict, Damaged, Refusal
from ledger.core.streams import COMMITS, ENTRIES, KEPT, Buffer, NewRow, Row
from ledger.engine.log.journal import lines, newest_number, number_of_last
from ledger.engine.log.reader import RECENT_STATES, LogReader
from ledger.engine.log.snapshot_cache import SnapshotCache
from ledger.engine.proof.copy_detection import CopyDetector
from ledger.engine.write.entry_writer import BEFORE_FIRST_ENTRY, EntryWriter, Written
from ledger.engine.write.submission import Submission, require_within_limits
from ledger.kit.game import Game
from ledger.store import FileStore, Gone, Store

if TYPE_CHECKING:
    from ledger.engine.merge.carried import CarriedParts

R = TypeVar("R")

MOST_TRIES = 500
LONGEST_PAUSE_SECONDS = 0.1


class Transaction:
    """Holds one open campaign: its store, the GM's and the players' readers, and pending work."""

    def __init__(self, store: Store, game: Game[Any], cache: SnapshotCache | None = None) -> None:
        self.store = store
        self.buffer = Buffer(store)
        self.reader = LogReader(self.buffer, game, cache=cache)
        self.players_reader = LogReader(self.buffer, game, players=True, cache=cache)
        self.copy_detector = CopyDetector(store)
        self.writer = EntryWriter(self.reader, self.buffer, self.copy_detector)
        # During a transaction, the newest entry, even if that is not committed yet.
        self._head = BEFORE_FIRST_ENTRY
        # The rows of the first and the newest stored entry, as last seen. `_refresh` compares them
        # with the store to notice new entries or a replaced campaign.
        self._first_row: Sequence[Row] = store.read(ENTRIES, upto=1)
        self._newest_row: Sequence[Row] = ()
        # During a transaction: the kept values as first read, their new rows, and the callbacks for
        # after the commit. The last two are copied on write, so that a rollback can restore them.
        self._kept_as_read: dict[str, Row | None] = {}
        self._kept_changes: dict[str, NewRow] = {}
        self._after_commit: list[Callable[[], None]] = []

    def newest(self) -> int:
        """Return the newest entry's number. Outside a transaction, this reads the store again."""
        return max(1, self._refresh()) if self.buffer.pinned is None else self._head.n

    def newest_committed(self) -> int:
        """Return the newest entry's number, leaving out entries that are not committed yet."""
        return self.newest() if self.buffer.pinned is None else self.buffer.pinned

    def committed_file(self) -> Path | None:
        """Return a file in which another process would find every entry, if there is one."""
        if isinstance(self.store, FileStore) and self.buffer.pinned is None:
            return self.store.path
        return None

    def release_file(self) -> None:
        """Close the campaign's file until it is next used. That use would reconnect anyway."""
        if isinstance(self.store, FileStore):
            self.store.release_file()

    def _refresh(self) -> int:
        """Return the newest stored entry's number, and drop any caches that are outdated.

        Another process may have written to it, or a copy or a sync program may have replaced it.
        """
        self.store.refresh()
        last_commit, newest_row = self.store.latest(COMMITS, ENTRIES)
        number = number_of_last(last_commit, newest_row)
        has_changed = newest_row != self._newest_row
        # Even if a file looks unchanged, someone may have played in it and then restored this older
        # version since the last call.
        if has_changed or self.store.home:
            self.copy_detector.forget(number)
        if has_changed and not self._has_only_grown(number):
            self._drop_caches()
            first_row = self.store.read(ENTRIES, upto=1)
            if self._first_row and first_row != self._first_row:
                if not number:
                    raise Gone(f"{self.store} is gone.", "Restore it from a backup.")
                unwrap(*next(lines(self.store, 1, 1)))  # This raises if entry 1 is merely damaged.
                raise Gone("the campaign has been replaced by a different one.", "Open it again.")
            self._first_row = first_row
        self._newest_row = newest_row
        return number

    def _has_only_grown(self, newest: int) -> bool:
        """Return whether a few entries were added, so that all that is cached still holds."""
        # During a transaction, the caches hold entries of ours that have just lost the race.
        if not self._newest_row or self.buffer.pinned is not None:
            return False
        seen = self._newest_row[0][0]
        if not seen < newest <= seen + RECENT_STATES:
            return False
        return self.store.read(ENTRIES, after=seen - 1, upto=seen) == self._newest_row

    def atomically(self, work: Callable[[], R], *, keep: bool = True) -> R:
        """Run `work` and commit what it writes. Run it again if another writer commits first.

        Without `keep` it is a dry run, and is rolled back. A nested call joins the outer
        transaction, and if it fails, only its own work is rolled back.
        """
        if self.buffer.pinned is not None:
            return self._run_or_roll_back(work, keep)
        for attempt in range(MOST_TRIES):
            number = self._refresh()
            self._head = self.reader.journal.entry(number) if number else BEFORE_FIRST_ENTRY
            self.buffer.pinned = number
            try:
                result = self._run_or_roll_back(work, keep)
                if self._commit(self.buffer.take()):
                    for task in self._after_commit:
                        task()
                    return result
                self._drop_caches()
            except BaseException:
                self._drop_caches()
                raise
            finally:
                self.buffer.pinned = None
                self._kept_as_read = {}
                self._kept_changes = {}
                self._after_commit = []
            _back_off(attempt)
        raise Refusal(
            f"other programs kept writing to the campaign, and got there first {MOST_TRIES} times.",
            "Nothing was written. Try again.",
        )

    def write(
        self,
        submission: Submission,
        *,
        joined: bool = False,
        trial: bool = False,
        carried_parts: "CarriedParts | None" = None,
    ) -> Written:
        """Add an entry to the open transaction. `EntryWriter.write` describes the options."""
        written = self.writer.write(self._head, submission, joined, trial, carried_parts)
        if not written.untold:
            self._head = written.entry
        return written

    def write_from(
        self, seat: int, submission: Submission, *, trial: bool, alone: bool, joined: bool
    ) -> Written:
        """Add a player's entry. `alone` means that this is not inside an outer transaction."""
        from ledger.engine.write import seats

        submission, depends_on_a_secret = seats.admit(self.reader, self._head, seat, submission)
        # A player who could see such a result and then roll it back could probe for the secret.
        if depends_on_a_secret and trial:
            state = self.reader.state_at(self._head)
            blank = Entry(self._head.n + 1, submission.command)
            return Written(blank, state, state, "That can be done. A dry run gives no outcome.")
        if depends_on_a_secret and not alone:
            raise Refusal(
                "a player's command against an adversary cannot be part of a batch.",
                "Give it on its own, outside atomically.",
            )
        if isinstance(submission.command, OnRecord):
            return self.write(submission, trial=trial)
        require_within_limits(submission)
        with seats.refusals_replaced_by(
            Refusal("that is not possible just now.", seats.ASK_THE_GM)
        ):
            return self.write(submission, trial=trial, joined=joined)

    def kept(self, name: str) -> bytes | None:
        """Return the newest value that is kept under a name beside the history, if there is one."""
        row = self._kept_changes.get(name) or self._stored_kept_row(name)
        return row[-1] if row else None

    def keep(self, name: str, data: bytes) -> None:
        """Store a value beside the history. In a transaction, it is committed with the rest."""
        stored = self._stored_kept_row(name)
        version = stored[0] + 1 if stored else 1
        row = (KEPT + name, version, data)
        if self.buffer.pinned is not None:
            self._kept_changes = self._kept_changes | {name: row}
        elif not self._try_append([row]):
            raise Refusal("another program changed that just now.", "Try again.")

    def after_commit(self, task: Callable[[], None]) -> None:
        """Run a task after the open transaction commits, and not if it is rolled back."""
        self._after_commit = [*self._after_commit, task]

    def _remember_links(self) -> None:
        """Record the live page's links for a file new to this path, as some may be renewed."""
        from ledger.engine.links.local_record import remember_stored

        remember_stored(self.store)

    def _stored_kept_row(self, name: str) -> Row | None:
        if name in self._kept_as_read:
            return self._kept_as_read[name]
        self.newest()  # This notices a replaced file.
        rows = self.store.read(KEPT + name, newest=True, limit=1)
        row = rows[0] if rows else None
        if self.buffer.pinned is not None:
            self._kept_as_read[name] = row
        return row

    def _try_append(self, rows: Sequence[NewRow]) -> bool:
        try:
            self.store.append(rows)
        except Conflict:
            return False
        return True

    def _run_or_roll_back(self, work: Callable[[], R], keep: bool) -> R:
        """Run `work`, and take its changes out of the buffer if it fails or is a dry run."""
        head = self._head
        kept_changes = self._kept_changes
        after_commit = self._after_commit
        seals = self.writer.seals
        outer_rehearsal = seals.dry_run_start
        if not (keep or outer_rehearsal):
            seals.dry_run_start = head.n + 1
        is_kept = False
        try:
            result = work()
            is_kept = keep
            return result
        finally:
            seals.dry_run_start = outer_rehearsal
            if not is_kept:
                self._kept_changes = kept_changes
                self._after_commit = after_commit
                if self._head is not head:
                    self.buffer.discard(head.n)
                    self._head = head
                    self._drop_caches()

    def _commit(self, rows: Sequence[NewRow]) -> bool:
        """Store the rows and the kept values. Return False if another writer got there first."""
        kept_rows = list(self._kept_changes.values())
        if not rows:
            return not kept_rows or self._try_append(kept_rows)
        newest_at_start = self._newest_row
        copy_rows, remember_this_copy = self.copy_detector.prepare(self._head)
        self.after_commit(remember_this_copy)
        if self.store.home and not self.copy_detector.status.remembered.entry:
            self.after_commit(self._remember_links)
        self._refresh()
        if self._newest_row != newest_at_start:
            return False
        number = self._head.n
        token = os.urandom(8)  # It tells this commit from another writer's at the same number.
        if not self._try_append([*rows, *kept_rows, *copy_rows, (COMMITS, number, token)]):
            self._require_a_rival_writer(kept_rows)
            # After a lost connection the recorder retries, and may conflict with its own first try.
            return (number, token) in self.store.read(COMMITS, after=number - 1, upto=number)
        self._newest_row = [next(row[1:] for row in reversed(rows) if row[0] == ENTRIES)]
        return True

    def _require_a_rival_writer(self, kept_rows: Sequence[NewRow]) -> None:
        """Raise `Damaged` if no commit explains a conflict, since then no retry can succeed."""
        first_new = (self.buffer.pinned or 0) + 1
        if any(self.store.read(stream, after=version - 1) for stream, version, _ in kept_rows):
            return
        if newest_number(self.store) < first_new:
            raise Damaged(first_new, "cannot be written, since stray rows are in its place")

    def _drop_caches(self) -> None:
        self.reader.forget()
        self.players_reader.forget()


def _back_off(attempt: int) -> None:
    """Pause for a random time that grows with each attempt, so that racing writers drift apart."""
    longest = min(LONGEST_PAUSE_SECONDS, 0.001 * 2**attempt)
    time.sleep(longest * os.urandom(1)[0] / 255)
