"""A campaign's history, open for reading: as the GM sees it, or as the players do."""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec.structs import replace

from ledger.core.commands import Correction, Reveal
from ledger.core.entry import Entry, Step
from ledger.core.envelope import UNREADABLE, digest
from ledger.core.hints import Terminal
from ledger.core.refusals import Damaged, Refusal
from ledger.core.streams import ENTRIES, Buffer, Streams
from ledger.engine.log import index
from ledger.engine.log.journal import Journal, newest_number
from ledger.engine.log.play_path import PlayPath, Undoings, on_path
from ledger.engine.log.snapshots import EVERY, Snapshots, StateAt
from ledger.engine.log.timeline import Timeline
from ledger.kit.game import Game

S = TypeVar("S", bound=Step)

RECENT_MOMENTS = 32


class EntryStatus(NamedTuple):
    """An entry's step as it stands now (None if undone or struck), and the entry that did that."""

    step: Step | None
    by: Entry | None = None


def published(reveals: Iterable[Entry]) -> dict[str, bytes]:
    """The hidden parts that these reveals made public, by hash."""
    texts = (text.encode() for reveal in reveals for text in reveal.disclosures)
    return {digest(text): text for text in texts}


class LogReader:
    def __init__(self, streams: Streams, game: Game[Any], *, players: bool = False) -> None:
        self.streams = streams
        self.game = game
        self.journal = Journal(streams, game.codec, players=players)
        self.snapshots = Snapshots(self.journal, game.empty, game.shape)
        self.timeline = Timeline(self.snapshots, game.empty)
        self._moments: dict[int, StateAt] = {}

    def find(self, number: int, newest: Entry) -> Entry:
        """The entry that someone asks for by number."""
        if not 1 <= number <= newest.n:
            raise Refusal(
                f"there is no entry #{number}: they run from #1 to #{newest.n}.",
                Terminal("ledger log --all lists them."),
            )
        return self.journal.entry(number)

    def table(self, at: Entry) -> Any:
        if moment := self._moments.get(at.n):
            return moment.table
        return self.timeline.table(PlayPath(self.journal, at), at.n)

    def moment(self, at: Entry) -> StateAt:
        return self._moments.get(at.n) or self.timeline.moment(PlayPath(self.journal, at), at.n)

    def listed(self, stream: str, upto: int | None = None) -> list[Entry]:
        """The entries in one of the index's streams."""
        # The bound keeps out a row and its twin that are committed between the two reads.
        rows = index.read(
            self.streams, stream, newest_number(self.streams) if upto is None else upto
        )
        return [self.journal.entry(number) for number, _ in rows]

    def with_id(self, retry_id: str) -> Entry | None:
        return next(
            (each for each in self.listed(index.by_id(retry_id)) if each.id == retry_id), None
        )

    def standing(self, number: int, at: Entry) -> EntryStatus:
        if travel := Undoings(self.journal, at).of(number):
            return EntryStatus(None, travel)
        return self._revised(number, at)

    def version(self, number: int, at: Entry) -> Step | None:
        """An entry's step as it stood after another, or None if it was not in force there."""
        return self._revised(number, at).step if on_path(self.journal, at, number) else None

    def _revised(self, number: int, at: Entry) -> EntryStatus:
        for later in reversed(self.listed(index.about(number), at.n)):
            if isinstance(later.command, Correction) and on_path(self.journal, at, later.n):
                if number in later.struck:
                    return EntryStatus(None, later)
                if step := next((step for step in later.revised if step.n == number), None):
                    return EntryStatus(step, later)
        return EntryStatus(self.journal.entry(number))

    def reveals(self, number: int, upto: int | None = None) -> list[Entry]:
        return [
            later
            for later in self.listed(index.about(number), upto)
            if isinstance(later.command, Reveal) and later.command.entry == number
        ]

    def reveal_of(self, step: Step) -> Entry | None:
        """The entry that made this step's hidden part public."""
        reveals = self.reveals(step.n) if step.part else ()
        return next((each for each in reveals if step.part in published([each])), None)

    def disclosed(self, step: S) -> S:
        """The step with its hidden part, if that was revealed. For telling, never for replay."""
        return self.opened(step, self.reveals(step.n)) if step.withheld else step

    def opened(self, step: S, reveals: Iterable[Entry]) -> S:
        """The step with no more of its hidden part than these reveals made public."""
        return replace(step, hidden=self.game.codec.hidden(step.n, step.part, published(reveals)))

    def session_openings(self, upto: int) -> list[tuple[int, int]]:
        """(session, entry) wherever one may have been opened, in force or not."""
        openings: set[tuple[int, int]] = set()
        for number, data in index.read(self.streams, index.SESSIONS, upto):
            try:
                openings.update(msgspec.json.decode(data, type=list[tuple[int, int]]))
            except UNREADABLE:
                raise Damaged(number, "has a damaged row in the file's index", index.MEND) from None
        return sorted(openings, key=lambda opening: opening[1])

    def remember(self, entry: Entry, moment: StateAt) -> None:
        """Keep a recent state at hand, since most undos go back only a step or two."""
        self.journal.remember(entry)
        self._moments[entry.n] = moment
        if len(self._moments) > 2 * RECENT_MOMENTS:
            self._moments = dict(list(self._moments.items())[RECENT_MOMENTS:])

    def shelve(self, buffer: Buffer, entry: Entry, line: bytes, moment: StateAt) -> StateAt:
        """Put a new entry in the buffer, with its index rows and a snapshot if one is due."""
        buffer.put(ENTRIES, entry.n, line)
        for row in index.rows_for(entry):
            buffer.put(*row)
        if moment.since >= EVERY or isinstance(entry.command, Correction):
            buffer.put(self.snapshots.stream, entry.n, self.snapshots.pack(entry.hash, moment))
            moment = replace(moment, since=0)
        self.remember(entry, moment)
        return moment

    def forget(self) -> None:
        self.journal.forget()
        self._moments.clear()
