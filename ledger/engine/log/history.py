"""Defines `History`, through which projections read a campaign by entry, session or character.

`table` is the game's state. A step is *in force* unless it was undone, or struck by a correction.
The *path* is the entries that have not been undone (see `play_path.py`). *Withdrawn* text was
public and has been taken back (see `redaction.py`).
"""

from collections.abc import Iterator
from typing import Any, NamedTuple, TypeVar

from ledger.core.commands import Bookkeeping, OnRecord, Ruling, Travel
from ledger.core.entry import Entry, Step
from ledger.core.hints import Suggest
from ledger.core.refusals import Refusal
from ledger.core.text import listed
from ledger.core.vocabulary import Value
from ledger.engine.log import index, second_tries
from ledger.engine.log.journal import broken_chain
from ledger.engine.log.play_path import PlayPath, Undoings, on_path
from ledger.engine.log.reader import EntryStatus, LogReader
from ledger.engine.log.redaction import WITHDRAWN, Withdrawn
from ledger.engine.log.timeline import evolve
from ledger.engine.write.entry_writer import BEFORE_FIRST_ENTRY
from ledger.engine.write.on_record import record
from ledger.mechanics.imported import EpisodeOpened, ImportRoll
from ledger.mechanics.names import match, prefix_matches
from ledger.mechanics.sessions import SessionEnded, SessionStarted, StartSession
from ledger.mechanics.table import Table
from ledger.mechanics.turn import Reroll

S = TypeVar("S", bound=Step)

# A refusal lists up to this many sessions. If there are more, it lists the first and last three.
MOST_SESSIONS_LISTED = 7


class ReplayedStep(NamedTuple):
    """A step, with the state before and after it."""

    entry: Entry
    step: Step
    before: Table
    after: Table


class Session(Value):
    """One session, which may have been played at the table, imported from a file, or both."""

    number: int
    title: str
    first: int
    last: int
    live: range  # the numbers of its entries that were played live, not imported

    def holds(self, entry: Entry) -> bool:
        """Return whether an entry belongs to this session.

        The entry's number alone does not tell, since one session can be imported during another.
        """
        if not self.first <= entry.n <= self.last:
            return False
        command = entry.full_command
        if isinstance(command, ImportRoll):
            return command.session == self.number
        return entry.n in self.live


class Checked(NamedTuple):
    """The result of verifying one entry."""

    withheld: bool  # it could not be decided again, because that needs a secret
    fixed: str  # the later fix to the rules that explains why it differs, if it does


class History:
    """A read-only view of a campaign, up to the entry that was newest when the view was made.

    Projections and front ends read through this, and never through the log itself.
    """

    def __init__(self, reader: LogReader, newest: Entry) -> None:
        self.newest = newest
        self.game = reader.game
        self.players = reader.journal.players
        self._reader = reader
        self._path = PlayPath(reader.journal, newest)
        self._undoings = Undoings(reader.journal, newest)
        self.withdrawn = Withdrawn(reader, self._path)

    # One entry

    def entry(self, number: int) -> Entry:
        """Return an entry, or refuse if there is none with this number."""
        return self._reader.find(number, self.newest)

    def public_bytes(self, number: int) -> bytes:
        """Return the exact bytes from which an entry's hash is computed."""
        return bytes(next(self._reader.journal.envelopes(number, number)).public)

    def in_force(self, entry: Entry) -> Step | None:
        """Return an entry's step as it now stands, or None if it was undone or struck.

        An entry that is on the record stays in force even if an undo has passed over it.
        """
        step = self._path.version(entry)
        return entry if step is None and isinstance(entry.command, OnRecord) else step

    def latest_on_path(self, number: int) -> int:
        """Return `number` or, if that entry was undone, the latest earlier entry that was not."""
        return self._path.latest(number)

    def status_of(self, number: int, at: Entry | None = None) -> EntryStatus:
        """Return what has become of an entry by now, or by the entry `at`."""
        return self._reader.status_of(number, at or self.newest)

    def undone_by(self, number: int) -> Entry | None:
        """Return the undo or rewind that took an entry back, if one did."""
        return self._undoings.of(number) if self._is_undone(number) else None

    def revised_by(self, number: int) -> Entry | None:
        """Return the latest correction in force that changed or struck an entry, if one did."""
        if self._is_undone(number) or number not in self._path.revised:
            return None
        _, correction = self._path.revised[number]
        return self.entry(correction)

    def _is_undone(self, number: int) -> bool:
        return self._path.latest(number) != number

    def later(self, number: int) -> list[Entry]:
        """Return the entries that dispute, uphold, reveal, correct, repeat or answer this one."""
        return self._reader.indexed_entries(index.about(number), self.newest.n)

    def next_travel(self, command: Travel) -> Entry:
        """Return an entry with the `base` and `moved` that an undo or a redo would have, or refuse.

        Unlike a dry run, this rebuilds no state.
        """
        from ledger.engine.write.time_travel import destination

        to = destination(self._reader, self.newest, command)
        return Entry(self.newest.n + 1, command, base=to.base.n, moved=to.moved)

    def is_fresh_chance(self, entry: Entry) -> bool:
        """Return whether an entry retries an undone or struck roll, unchanged, with new dice."""
        return second_tries.is_fresh_chance(self._reader, entry)

    def rerolls(self, number: int) -> list[Entry]:
        """Return every entry that rerolled dice of this one, including those that were undone."""
        return [
            later
            for later in self.later(number)
            if isinstance(later.command, Reroll) and later.command.replaces_dice
            if later.revised and later.revised[0].n == number
        ]

    def check(self, entry: Entry) -> Checked:
        """Verify one entry against its neighbours, or raise `Damaged`."""
        from ledger.engine.verify.entry import Verifier

        reader = self._reader
        if entry.n < self.newest.n and self.entry(entry.n + 1).prev != entry.hash:
            raise broken_chain(entry.n + 1)
        previous = self.entry(entry.n - 1) if entry.n > 1 else BEFORE_FIRST_ENTRY
        reader.remember(previous, reader.state_at(previous))
        verifier = Verifier(reader, after=previous)
        reader.remember(entry, verifier.check(entry))
        return Checked(bool(verifier.found.withheld), verifier.latest_fix)

    def is_traced(self, correction: Entry, step: Step) -> bool:
        """Return whether a revised step's dice can be traced back to their sealed draw."""
        from ledger.engine.verify.revised_dice import has_own_dice

        return has_own_dice(self._reader, correction, self.disclosed(step), self.newest) is not None

    # Secrets

    def disclosed(self, step: S) -> S:
        """Return a step with its hidden part, if this view has that part or it was revealed."""
        return self._reader.disclosed(step)

    def shown(self, step: S) -> S:
        """Return any version of a step, with what was revealed and without what was withdrawn."""
        return self.disclosed(self.withdrawn.step(step))

    def as_public(self, step: S) -> S:
        """Return a step with only as much of its hidden part as the players can read."""
        return self._reader.opened(step, self._reader.reveals(step.n)) if step.part else step

    def reveal_of(self, step: Step) -> Entry | None:
        """Return the entry that made this step's hidden part public, if there is one."""
        return self._reader.reveal_of(step)

    def shown_by(self, reveal: Entry) -> list[tuple[Entry, Step]]:
        """Return the steps that a reveal made public, as (entry that stores it, step) pairs."""
        from ledger.engine.write.reveals import shown_by

        return shown_by(self._reader, reveal)

    # States

    def table(self, number: int | None = None) -> Any:
        """Return the state now, or as it was after an entry. It is shared, so do not change it."""
        return self.withdrawn.table(self.newest if number is None else self.entry(number))

    def hold_table(self) -> None:
        """Keep the newest state in memory, so that the next one costs only its own entry."""
        self._reader.state_at(self.newest)

    def corrected_table(self, number: int) -> Any:
        """Return the state after an entry, with every later undo and correction applied."""
        return self._reader.timeline.table(self._path, self.entry(number).n)

    def changed_by(self, first: int, last: int) -> list[int]:
        """Return the undos, rewinds and corrections that changed a range of entries."""
        return self._path.turns_over(first, last)

    def may_have_changed(self, number: int) -> bool:
        """Return whether `corrected_table` may differ from `table`, without reading every undo."""
        journal = self._reader.journal
        if not on_path(journal, self.newest, number):
            return True
        on_record = self.newest.last_record
        while on_record > number:
            entry = journal.entry(on_record)
            if isinstance(entry.command, Ruling) and entry.command.entry <= number:
                return True
            on_record = min(entry.pointers.record, on_record - 1)
        if self.newest.last_turn <= number:
            return False
        # Rerolls are not in the linked list above. But a reroll always targets the latest roll, so
        # only the last roll up to `number` needs checking.
        for step in PlayPath(journal, self.entry(number)).steps_back():
            if step.is_roll and not isinstance(step.command, Bookkeeping):
                return any(later.n > number and later.revised for later in self.later(step.n))
        return False

    def table_before(self, step: Step, correction: Entry) -> Any:
        """Return the state on which a correction decided one of its revised steps."""
        return self._reader.timeline.table(PlayPath(self._reader.journal, correction), step.n - 1)

    # Many entries

    def record(self) -> list[Entry]:
        """Return the rulings and the entries that are on the record, oldest first."""
        return record(self._reader, self.newest)

    def reseals(self) -> list[Entry]:
        """Return the entries at which the dice were sealed afresh."""
        return self._reader.indexed_entries(index.RESEALS, self.newest.n)

    def entries_on_path(self) -> Iterator[Entry]:
        """Yield every entry that has not been undone, even if it was struck."""
        for first, last in self._path.spans(1, self.newest.n):
            yield from self._reader.journal.entries(first, last)

    def entries_back(self, first: int, last: int, *, undone: bool) -> Iterator[Entry]:
        """Yield a range of entries, newest first. Those that were undone come only if asked for."""
        number = last
        while number >= first:
            entry = self.entry(number)
            yield entry
            number -= 1
            if not undone:
                number = min(number, max(self._path.latest(number), entry.pointers.record))

    def replayed_steps(self, first: int = 1, last: int | None = None) -> Iterator[ReplayedStep]:
        """Yield the steps in force, as they now stand."""
        table = self._reader.timeline.table(self._path, first - 1)
        for entry, step in self._path.steps(first, last or self.newest.n):
            before = table
            table = evolve(before, step.n, step.full_events)
            yield ReplayedStep(entry, step, before, table)

    def steps_as_played(self, first: int = 1, last: int | None = None) -> Iterator[ReplayedStep]:
        """Yield every entry as it was made, with the states as they stood at the time."""
        reader = self._reader
        # `shown` is `as_played` without withdrawn names. `corrected` is kept only for players.
        as_played = shown = corrected = self.game.empty
        if first > 1:
            as_played = reader.table(self.entry(first - 1))
            shown = self.table(first - 1)
            if self.players:
                corrected = self.corrected_table(first - 1)
        for entry in reader.journal.entries(first, last or self.newest.n):
            is_turn = entry.rank > 0
            if is_turn:
                as_played = reader.table(entry)
            else:
                as_played = evolve(as_played, entry.n, entry.full_events)
            before = shown
            shown = as_played
            if self.players:
                step = self._path.version(entry)
                corrected = evolve(corrected, entry.n, step.full_events if step else ())
                # Only a name that the corrected state lacks can have been withdrawn.
                if as_played.new_words() - corrected.new_words():
                    shown = self.table(entry.n)
            yield ReplayedStep(entry, self.withdrawn.step(entry), before, shown)

    def replayed_steps_of(self, session: Session | None) -> Iterator[ReplayedStep]:
        """Yield the steps in force in one session, or in the whole campaign."""
        if session is None:
            return self.replayed_steps()
        replayed_steps = self.replayed_steps(session.first, session.last)
        return (replayed for replayed in replayed_steps if session.holds(replayed.entry))

    def entries_of(self, session: Session | None) -> Iterator[Entry]:
        """Yield every entry of one session, or of the whole campaign, whether in force or not."""
        if session is None:
            return self._reader.journal.entries(1, self.newest.n)
        return filter(session.holds, self._reader.journal.entries(session.first, session.last))

    def names_of(self, typed: str) -> tuple[str, ...]:
        """Return the name that `typed` means, followed by any former names of that character.

        If it matches none of today's characters, it may match anyone else in the scene or the log.
        """
        table = self._reader.table(self.newest)
        characters = table.characters
        if prefix_matches(typed, characters):
            character = characters[match(typed, characters, "character")]
            return character.name, *character.formerly
        everyone = dict.fromkeys(characters)
        for members in table.groups().values():
            everyone |= dict.fromkeys(members)
        for entry in self.entries_of(None):
            everyone |= dict.fromkeys(involved(self.shown(entry)))
        everyone.pop(WITHDRAWN, None)
        return (match(typed, everyone, "character"),)

    # Sessions

    def session(self, number: int) -> Session:
        """Return a session, or refuse if there is none in force with this number."""
        openings = list(self._session_openings(only_session=number))
        if not openings:
            raise self._no_such_session(number)
        starts = [(at, event) for at, event in openings if isinstance(event, SessionStarted)]
        imports = [at for at, event in openings if isinstance(event, EpisodeOpened)]
        first, first_event = openings[0]
        title = first_event.title
        live = range(0)
        if starts:
            started_at, start = starts[0]
            title = start.title
            live = range(started_at, self._end_of_live_session(started_at) + 1)
        last_imported = self._end_of_imported_session(imports[-1]) if imports else 0
        return Session(number, title, first, max(live.stop - 1, last_imported), live)

    def sessions(self) -> dict[int, str]:
        """Return the title of each session in force, in the order in which they were opened."""
        return {event.number: event.title for _, event in self._session_openings()}

    def session_starts(self) -> list[tuple[int, int]]:
        """Return (first entry, number) for each session in force that was played at the table."""
        openings = self._session_openings()
        return [(at, event.number) for at, event in openings if isinstance(event, SessionStarted)]

    def has_imports(self) -> bool:
        """Return whether any session in force has imported rolls."""
        return any(isinstance(event, EpisodeOpened) for _, event in self._session_openings())

    def latest_played(self) -> Session | None:
        """Return the latest session in which anything happened besides its start and its end."""

        def is_play(step: Step) -> bool:
            return not isinstance(step.command, Bookkeeping) and not any(
                isinstance(event, SessionStarted | SessionEnded) for event in step.events
            )

        for session in map(self.session, reversed(self.sessions())):
            steps = self._path.steps(session.first, session.last)
            if any(session.holds(entry) and is_play(step) for entry, step in steps):
                return session
        return None

    def _no_such_session(self, number: int) -> Refusal:
        cause = f"there is no session {number}."
        known: list[object] = [*sorted(self.sessions())]
        if not known:
            return Refusal(cause, Suggest(StartSession))
        if len(known) > MOST_SESSIONS_LISTED:
            known = [*known[:3], "...", *known[-3:]]
        return Refusal(cause, f"Choose {listed(known, 'or')}.")

    def _session_openings(
        self, only_session: int | None = None
    ) -> Iterator[tuple[int, SessionStarted | EpisodeOpened]]:
        """Yield (entry number, event) for each event in force that opens a session."""
        for session, number in self._reader.session_openings(self.newest.n):
            if only_session not in (None, session):
                continue
            step = self._reader.version(number, self.newest)
            events = step.events if step else ()
            if not self._is_undone(number):
                # An imported session stays open even if its first roll is struck or corrected.
                original = self._reader.journal.entry(number).events
                events += tuple(event for event in original if isinstance(event, EpisodeOpened))
            for event in events:
                if isinstance(event, index.SESSION_OPENINGS) and event.number == session:
                    yield number, event
                    break

    def _end_of_live_session(self, first: int) -> int:
        for entry, step in self._path.steps(first + 1, self.newest.n):
            for event in step.events:
                if isinstance(event, SessionEnded):
                    # If the next session's start ended it, that entry belongs to the next session.
                    return entry.n - 1 if event.by_the_next else entry.n
        return self.newest.n

    def _end_of_imported_session(self, first: int) -> int:
        for entry, step in self._path.steps(first + 1, self.newest.n):
            opens_another = any(isinstance(event, EpisodeOpened) for event in step.events)
            if opens_another or not entry.joined:
                return entry.n - 1
        return self.newest.n


def involved(step: Step) -> list[str]:
    """Return the names of the characters and targets that a step is about."""
    structs = (step.full_command, *step.full_events)
    names = (
        getattr(struct, field, None) for struct in structs for field in ("who", "target", "on")
    )
    return [name for name in names if name]
