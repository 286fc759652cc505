"""The aggregate's unit of work: all-or-nothing writing, tried again if another wins."""

import os
import time
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from ledger.core.commands import OnRecord
from ledger.core.entry import Entry
from ledger.core.envelope import unwrap
from ledger.core.refusals import Conflict, Damaged, Refusal
from ledger.core.streams import COMMITS, ENTRIES, KEPT, Buffer, NewRow, Row
from ledger.engine.log.journal import lines, newest_number
from ledger.engine.log.reader import LogReader
from ledger.engine.merge.carried import CarriedParts
from ledger.engine.proof.custody import Custody
from ledger.engine.write import seats
from ledger.engine.write.entry_writer import NOTHING, EntryWriter, Written
from ledger.engine.write.submission import Submission, require_within_limits
from ledger.kit.game import Game
from ledger.store import Gone, Store

R = TypeVar("R")

TRIES = 500
LONGEST_PAUSE = 0.1


class Transaction:
    """One open campaign's store, its two readings, and the work that is not committed yet."""

    def __init__(self, store: Store, game: Game[Any]) -> None:
        self.store = store
        self.buffer = Buffer(store)
        self.reader = LogReader(self.buffer, game)
        self.players_reader = LogReader(self.buffer, game, players=True)
        self.custody = Custody(store)
        self.writer = EntryWriter(self.reader, self.buffer, self.custody)
        self._head = NOTHING
        # The first and the newest row as last seen. All that is remembered rests on them.
        self._first: Sequence[Row] = store.read(ENTRIES, upto=1)
        self._last: Sequence[Row] = ()
        # For the work in hand: what is kept beside the history, as first read and as changed.
        self._kept: dict[str, Row | None] = {}
        self._keeping: dict[str, NewRow] = {}
        self._afterwards: list[Callable[[], None]] = []

    def newest(self) -> int:
        return max(1, self._look()) if self.buffer.pinned is None else self._head.n

    def newest_committed(self) -> int:
        """Return the newest entry's number, leaving out entries that are not committed yet."""
        return self.newest() if self.buffer.pinned is None else self.buffer.pinned

    def _look(self) -> int:
        """The newest entry's number. A copy or a sync program may have replaced the file."""
        self.store.refresh()
        number = newest_number(self.store)
        last = self.store.read(ENTRIES, after=number - 1, upto=number)
        # A file can be played in and then put back as it was, all between two looks.
        if self.store.home or last != self._last:
            self.custody.forget(number)
        if last != self._last:
            self._forget()
            first = self.store.read(ENTRIES, upto=1)
            if self._first and first != self._first:
                if not number:
                    raise Gone(f"{self.store} is gone.", "Restore it from a backup.")
                unwrap(1, next(lines(self.store, 1, 1))[1])
                raise Gone("the campaign has been replaced by a different one.", "Open it again.")
            self._first, self._last = first, last
        return number

    def atomically(self, work: Callable[[], R], *, keep: bool = True) -> R:
        if self.buffer.pinned is not None:
            return self._attempt(work, keep)
        for attempt in range(TRIES):
            number = self._look()
            self._head = self.reader.journal.entry(number) if number else NOTHING
            self.buffer.pinned = number
            try:
                result = self._attempt(work, keep)
                if self._commit(self.buffer.take()):
                    for task in self._afterwards:
                        task()
                    return result
                self._forget()
            except BaseException:
                self._forget()
                raise
            finally:
                self.buffer.pinned = None
                self._kept, self._keeping, self._afterwards = {}, {}, []
            # Random pauses, growing with each loss, keep racing writers from meeting again.
            time.sleep(os.urandom(1)[0] / 255 * min(LONGEST_PAUSE, 0.001 * 2**attempt))
        raise Refusal(
            f"others wrote first, {TRIES} times running.", "Nothing was written. Try again."
        )

    def write(
        self,
        submission: Submission,
        *,
        joined: bool = False,
        trial: bool = False,
        cargo: CarriedParts | None = None,
    ) -> Written:
        written = self.writer.write(self._head, submission, joined=joined, trial=trial, cargo=cargo)
        if not written.untold:
            self._head = written.entry
        return written

    def write_from(self, seat: int, submission: Submission, *, trial: bool, alone: bool) -> Written:
        """`alone` is whether no other work surrounds this, and could take it back unseen."""
        submission, aimed = seats.admit(self.reader, self._head, seat, submission)
        if aimed and trial:
            before, blank = (
                self.reader.moment(self._head),
                Entry(self._head.n + 1, submission.command),
            )
            return Written(blank, before, before, "That can be done. A dry run gives no outcome.")
        if aimed and not alone:
            raise Refusal("what is aimed at an adversary is done on its own.", "Make it one call.")
        if isinstance(submission.command, OnRecord):
            return self.write(submission, trial=trial)
        require_within_limits(submission)
        with seats.discreetly(Refusal("that is not possible just now.", seats.ASK)):
            return self.write(submission, trial=trial)

    def kept(self, name: str) -> bytes | None:
        row = self._keeping.get(name) or self._stored(name)
        return row[-1] if row else None

    def keep(self, name: str, data: bytes) -> None:
        """Within `atomically`, it is kept only if the rest of the work is."""
        before = self._stored(name)
        row = (KEPT + name, before[0] + 1 if before else 1, data)
        if self.buffer.pinned is not None:
            self._keeping = self._keeping | {name: row}
        elif not self._appended([row]):
            raise Refusal("another program changed that just now.", "Try again.")

    def after_commit(self, task: Callable[[], None]) -> None:
        """Within `atomically`: do this once the work is kept, and not if it is thrown away."""
        self._afterwards = [*self._afterwards, task]

    def _remember_links(self) -> None:
        """A file that is new at this path may have links that were renewed before it came."""
        from ledger.engine.links.local_record import remember_stored

        remember_stored(self.store)

    def _stored(self, name: str) -> Row | None:
        if name in self._kept:
            return self._kept[name]
        self.newest()
        row = next(iter(self.store.read(KEPT + name, newest=True, limit=1)), None)
        if self.buffer.pinned is not None:
            self._kept[name] = row
        return row

    def _appended(self, rows: Sequence[NewRow]) -> bool:
        try:
            self.store.append(rows)
        except Conflict:
            return False
        return True

    def _attempt(self, work: Callable[[], R], keep: bool) -> R:
        seals, keeping, afterwards = self.writer.seals, self._keeping, self._afterwards
        start, kept, was_rehearsal = self._head, False, seals.rehearsal
        seals.rehearsal = was_rehearsal if keep or was_rehearsal else start.n + 1
        try:
            result = work()
            kept = keep
            return result
        finally:
            seals.rehearsal = was_rehearsal
            if not kept:
                self._keeping, self._afterwards = keeping, afterwards
            if not kept and self._head is not start:
                self.buffer.discard(start.n)
                self._head = start
                self._forget()

    def _commit(self, rows: Sequence[NewRow]) -> bool:
        beside = list(self._keeping.values())
        if not rows:
            return not beside or self._appended(beside)
        number, token = self._head.n, os.urandom(8)
        start = self._last
        whereabouts, afterwards = self.custody.prepare(self._head)
        self.after_commit(afterwards)
        if self.store.home and not self.custody.status.remembered.entry:
            self.after_commit(self._remember_links)
        self._look()
        if self._last != start:
            return False
        try:
            self.store.append([*rows, *beside, *whereabouts, (COMMITS, number, token)])
        except Conflict:
            first = (self.buffer.pinned or 0) + 1
            outrun = any(self.store.read(stream, after=n - 1) for stream, n, _ in beside)
            if newest_number(self.store) < first and not outrun:
                raise Damaged(
                    first, "cannot be written, since stray rows are in its place"
                ) from None
            # After a lost connection the recorder tries again, and may meet its own first try.
            return (number, token) in self.store.read(COMMITS, after=number - 1, upto=number)
        self._last = [next(row[1:] for row in reversed(rows) if row[0] == ENTRIES)]
        return True

    def _forget(self) -> None:
        self.reader.forget()
        self.players_reader.forget()
