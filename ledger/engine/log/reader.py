"""Gives the engine a campaign's entries, states and index, as the GM or as the players see them."""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec.structs import replace

from ledger.core.commands import Correction, Reveal
from ledger.core.entry import Entry, Step
from ledger.core.envelope import UNREADABLE, digest
from ledger.core.hints import Terminal
from ledger.core.refusals import Refusal
from ledger.core.streams import ENTRIES, Buffer, Streams
from ledger.engine.log import index
from ledger.engine.log.journal import Journal, newest_number
from ledger.engine.log.play_path import PlayPath, Undoings, on_path
from ledger.engine.log.snapshot_cache import SnapshotCache
from ledger.engine.log.snapshots import EVERY, Snapshots, StateAt
from ledger.engine.log.timeline import Timeline, advance
from ledger.kit.game import Game

S = TypeVar("S", bound=Step)

# At least this many of the latest states stay in memory.
RECENT_STATES = 32


class EntryStatus(NamedTuple):
    """What has become of an entry."""

    step: Step | None  # its step as it now stands, or None if it was undone or struck
    by: Entry | None = None  # the entry that undid, struck or corrected it


def published(reveals: Iterable[Entry]) -> dict[str, bytes]:
    """Map hash -> bytes, for each hidden part that these reveals made public."""
    parts = (text.encode() for reveal in reveals for text in reveal.disclosures)
    return {digest(part): part for part in parts}


class LogReader:
    """Reads one campaign. With `players`, it never sees a hidden part."""

    def __init__(
        self,
        streams: Streams,
        game: Game[Any],
        *,
        players: bool = False,
        cache: SnapshotCache | None = None,
    ) -> None:
        self.streams = streams
        self.game = game
        self.journal = Journal(streams, game.codec, players=players)
        self.snapshots = Snapshots(self.journal, game.empty, game.shape, cache or SnapshotCache())
        self.timeline = Timeline(self.snapshots, game.empty)
        self._recent_states: dict[int, StateAt] = {}

    def find(self, number: int, newest: Entry) -> Entry:
        """Return the entry that someone asked for by number, or refuse if there is none."""
        if not 1 <= number <= newest.n:
            raise Refusal(
                f"there is no entry #{number}: they run from #1 to #{newest.n}.",
                Terminal("ledger log --all lists them."),
            )
        return self.journal.entry(number)

    def table(self, at: Entry) -> Any:
        """Return the state after an entry."""
        if state := self._recent_state(at):
            return state.table
        return self.timeline.table(PlayPath(self.journal, at), at.n)

    def state_at(self, at: Entry) -> StateAt:
        """Return the state after an entry, together with the players' version of it."""
        if state := self._recent_state(at):
            return state
        state = self.timeline.state_at(PlayPath(self.journal, at), at.n)
        self.remember(at, state)  # A command asks for the state before it several times.
        return state

    def _recent_state(self, at: Entry) -> StateAt | None:
        """Return the state after an entry, if it or the state just before it is in memory."""
        if state := self._recent_states.get(at.n):
            return state
        before = self._recent_states.get(at.n - 1)
        if before is None or at.rank or at.prev != self.journal.entry(at.n - 1).hash:
            return None
        state = advance(before, at)
        if state.since >= EVERY:
            return None  # Whoever wrote the entry stored a snapshot, so start again from that.
        self.remember(at, state)
        return state

    def indexed_entries(self, stream: str, upto: int | None = None) -> list[Entry]:
        """Return the entries that one of the index's streams lists."""
        if upto is None:
            # Without a bound, a commit could come between reading the rows and their second copies.
            upto = newest_number(self.streams)
        return [self.journal.entry(number) for number, _ in index.read(self.streams, stream, upto)]

    def with_id(self, retry_id: str, upto: int | None = None) -> Entry | None:
        """Return the entry that has this retry id, if there is one."""
        entries = self.indexed_entries(index.by_id(retry_id), upto)
        return next((entry for entry in entries if entry.id == retry_id), None)

    def status_of(self, number: int, at: Entry) -> EntryStatus:
        """Return what had become of entry `number` by the entry `at`."""
        if travel := Undoings(self.journal, at).of(number):
            return EntryStatus(None, travel)
        return self._status_after_corrections(number, at)

    def version(self, number: int, at: Entry) -> Step | None:
        """Return a step as it stood after the entry `at`, or None if it was not in force then."""
        if not on_path(self.journal, at, number):
            return None
        return self._status_after_corrections(number, at).step

    def _status_after_corrections(self, number: int, at: Entry) -> EntryStatus:
        later_entries = self.indexed_entries(index.about(number), at.n) if number < at.n else []
        for later in reversed(later_entries):
            if isinstance(later.command, Correction) and on_path(self.journal, at, later.n):
                if number in later.struck:
                    return EntryStatus(None, later)
                for step in later.revised:
                    if step.n == number:
                        return EntryStatus(step, later)
        return EntryStatus(self.journal.entry(number))

    def reveals(self, number: int, upto: int | None = None) -> list[Entry]:
        """Return the entries that reveal entry `number`."""
        return [
            later
            for later in self.indexed_entries(index.about(number), upto)
            if isinstance(later.command, Reveal) and later.command.entry == number
        ]

    def reveal_of(self, step: Step) -> Entry | None:
        """Return the entry that made this step's hidden part public, if there is one."""
        reveals = self.reveals(step.n) if step.part else ()
        return next((reveal for reveal in reveals if step.part in published([reveal])), None)

    def disclosed(self, step: S) -> S:
        """Return a step with its hidden part, if that was revealed.

        The result is only for display. A replay of the players' state must not use it.
        """
        return self.opened(step, self.reveals(step.n)) if step.withheld else step

    def opened(self, step: S, reveals: Iterable[Entry]) -> S:
        """Return a step with only as much of its hidden part as these reveals made public."""
        return replace(step, hidden=self.game.codec.hidden(step.n, step.part, published(reveals)))

    def session_openings(self, upto: int) -> list[tuple[int, int]]:
        """Return (session, entry) for each step that opened a session, whether in force or not."""
        openings: set[tuple[int, int]] = set()
        for number, data in index.read(self.streams, index.SESSIONS, upto):
            try:
                openings.update(msgspec.json.decode(data, type=list[tuple[int, int]]))
            except UNREADABLE:
                raise index.damaged_row(number) from None
        return sorted(openings, key=lambda opening: opening[1])

    def remember(self, entry: Entry, state: StateAt) -> None:
        """Cache an entry and the state after it, since most undos go back only a step or two."""
        self.journal.remember(entry)
        self._recent_states[entry.n] = state
        if len(self._recent_states) > 2 * RECENT_STATES:
            self._recent_states = dict(list(self._recent_states.items())[RECENT_STATES:])

    def add_to_buffer(self, buffer: Buffer, entry: Entry, line: bytes, state: StateAt) -> StateAt:
        """Put a new entry in the buffer, with its index rows and a snapshot if one is due."""
        buffer.put(ENTRIES, entry.n, line)
        for row in index.rows_for(entry):
            buffer.put(*row)
        if state.since >= EVERY or isinstance(entry.command, Correction):
            buffer.put(self.snapshots.stream, entry.n, self.snapshots.pack(entry.hash, state))
            state = replace(state, since=0)
        self.remember(entry, state)
        return state

    def forget(self) -> None:
        """Drop the entries and states that are held in memory."""
        self.journal.forget()
        self.snapshots.cache.forget()
        self._recent_states.clear()
