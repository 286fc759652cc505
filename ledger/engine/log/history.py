"""Reads a campaign: by entry, by session, or by who was in it."""

from collections.abc import Iterator
from typing import Any, NamedTuple, TypeVar

from ledger.core.commands import Bookkeeping, OnRecord, Ruling
from ledger.core.entry import Entry, Step
from ledger.core.hints import Advice, Suggest
from ledger.core.refusals import Damaged, Refusal
from ledger.core.text import listed
from ledger.engine.log import index, second_tries
from ledger.engine.log.index import OPENINGS
from ledger.engine.log.play_path import PlayPath, Undoings, on_path
from ledger.engine.log.reader import EntryStatus, LogReader
from ledger.engine.log.redaction import Withdrawn
from ledger.engine.log.timeline import evolve
from ledger.engine.write import reveals
from ledger.engine.write.entry_writer import NOTHING
from ledger.engine.write.on_record import record
from ledger.mechanics.imported import EpisodeOpened, ImportRoll
from ledger.mechanics.names import candidates, match
from ledger.mechanics.sessions import SessionEnded, SessionStarted, StartSession
from ledger.mechanics.table import Table
from ledger.mechanics.turn import Reroll

S = TypeVar("S", bound=Step)


class Scene(NamedTuple):
    """A step in force, with the state before and after it."""

    entry: Entry
    step: Step
    before: Table
    after: Table


class Session(NamedTuple):
    """An imported session may lie within a live one, so spans cannot tell them apart."""

    number: int
    title: str
    first: int
    last: int
    live: range  # the entries that were played at the table in it

    def holds(self, entry: Entry) -> bool:
        command = entry.full_command
        if not self.first <= entry.n <= self.last:
            return False
        if isinstance(command, ImportRoll):
            return command.session == self.number
        return entry.n in self.live


class Checked(NamedTuple):
    """What came of deciding one entry again."""

    withheld: bool  # it could not be, for want of a secret
    fixed: str  # what has changed in the rules since, if it differs for that reason


class History:
    """All that can be read of a campaign, as of its newest entry when this was made.

    Projections and front ends read through this, and never through the log itself.
    """

    def __init__(self, reader: LogReader, newest: Entry) -> None:
        self._reader, self.newest = reader, newest
        self.game, self.players = reader.game, reader.journal.players
        self._path = PlayPath(reader.journal, newest)
        self._undoings = Undoings(reader.journal, newest)
        self.withdrawn = Withdrawn(reader, self._path)

    # One entry

    def entry(self, number: int) -> Entry:
        return self._reader.find(number, self.newest)

    def public_bytes(self, number: int) -> bytes:
        """Exactly what an entry's hash is of."""
        return bytes(next(self._reader.journal.envelopes(number, number)).public)

    def in_force(self, entry: Entry) -> Step | None:
        """The step as it stands. The record stands even where an undo has passed over it."""
        step = self._path.version(entry)
        return entry if step is None and isinstance(entry.command, OnRecord) else step

    def latest_on_path(self, number: int) -> int:
        """This entry, or if it was undone, the latest before it that was not."""
        return self._path.latest(number)

    def standing(self, number: int, at: Entry | None = None) -> EntryStatus:
        return self._reader.standing(number, at or self.newest)

    def undone_by(self, number: int) -> Entry | None:
        return None if self._path.latest(number) == number else self._undoings.of(number)

    def revised_by(self, number: int) -> Entry | None:
        """The latest correction in force that changed or struck an entry."""
        found = self._path.revised.get(number) if self._path.latest(number) == number else None
        return self.entry(found[1]) if found else None

    def later(self, number: int) -> list[Entry]:
        """The entries that dispute, uphold, reveal, correct or repeat this one."""
        return self._reader.listed(index.about(number), self.newest.n)

    def is_fresh_chance(self, entry: Entry) -> bool:
        """Whether this is a second try of the kind that every screen names."""
        return second_tries.is_fresh_chance(self._reader, entry)

    def rerolls(self, number: int) -> list[Entry]:
        """Every entry that rolled dice of this one again, undone ones too."""
        return [
            later
            for later in self.later(number)
            if isinstance(later.command, Reroll) and later.command.replaces_dice
            if later.revised and later.revised[0].n == number
        ]

    def check(self, entry: Entry) -> Checked:
        """Verify one entry against those beside it. Raises `Damaged`."""
        from ledger.engine.verify.entry import Verifier

        reader, number = self._reader, entry.n
        if number < self.newest.n and self.entry(number + 1).prev != entry.hash:
            raise Damaged(number + 1, f"does not follow #{number}: the chain is broken")
        previous = self.entry(number - 1) if number > 1 else NOTHING
        reader.remember(previous, reader.moment(previous))
        verifier = Verifier(reader, after=previous)
        reader.remember(entry, verifier.check(entry))
        return Checked(bool(verifier.found.withheld), verifier.fixed[1])

    def is_traced(self, correction: Entry, step: Step) -> bool:
        """Whether a revised step's dice can be followed back to their draw."""
        from ledger.engine.verify.entry import own_dice

        return own_dice(self._reader, correction, self.disclosed(step), self.newest) is not None

    # Secrets

    def disclosed(self, step: S) -> S:
        """The step with its hidden part, if that is at hand or was revealed."""
        return self._reader.disclosed(step)

    def shown(self, step: S) -> S:
        """Any version of a step, with what has been revealed and without what was withdrawn."""
        return self.disclosed(self.withdrawn.step(step))

    def as_public(self, step: S) -> S:
        """The step as the players can read it."""
        return self._reader.opened(step, self._reader.reveals(step.n)) if step.part else step

    def reveal_of(self, step: Step) -> Entry | None:
        return self._reader.reveal_of(step)

    def shown_by(self, reveal: Entry) -> list[tuple[Entry, Step]]:
        return reveals.shown_by(self._reader, reveal)

    # States

    def table(self, number: int | None = None) -> Any:
        """The state now, or as it was after an entry. It is shared, so it must not be changed."""
        return self.withdrawn.table(self.newest if number is None else self.entry(number))

    def corrected_table(self, number: int) -> Any:
        """The state after an entry in the story as it now stands, with every later correction."""
        return self._reader.timeline.table(self._path, self.entry(number).n)

    def changed_by(self, first: int, last: int) -> list[int]:
        """The undos, rewinds and corrections that set a stretch apart from how it was played."""
        return self._path.turns_over(first, last)

    def may_have_changed(self, number: int) -> bool:
        """Whether `corrected_table` can differ from `table` here, without reading every undo."""
        journal = self._reader.journal
        if not on_path(journal, self.newest, number):
            return True
        latest = self.newest.last_record
        while latest > number:
            entry = journal.entry(latest)
            if isinstance(entry.command, Ruling) and entry.command.entry <= number:
                return True
            latest = min(entry.pointers.record, latest - 1)
        # Rerolls are in no chain of their own, but each is of the latest roll.
        rolls = (
            step.n
            for step in PlayPath(journal, self.entry(number)).steps_back()
            if step.is_roll and not isinstance(step.command, Bookkeeping)
        )
        roll = next(rolls, 0) if self.newest.last_turn > number else 0
        return bool(roll) and any(each.n > number and each.revised for each in self.later(roll))

    def table_before(self, step: Step, correction: Entry) -> Any:
        """The state that a correction decided a step on."""
        return self._reader.timeline.table(PlayPath(self._reader.journal, correction), step.n - 1)

    # Many entries

    def record(self) -> list[Entry]:
        return record(self._reader, self.newest)

    def reseals(self) -> list[Entry]:
        return self._reader.listed(index.RESEALS, self.newest.n)

    def entries_on_path(self) -> Iterator[Entry]:
        """Every entry that has not been undone, even if it was struck."""
        for first, last in self._path.spans(1, self.newest.n):
            yield from self._reader.journal.entries(first, last)

    def entries_back(self, first: int, last: int, *, undone: bool) -> Iterator[Entry]:
        """Entries from the newest. Unless it is wanted, an undone stretch is leapt over."""
        while last >= first:
            yield (entry := self.entry(last))
            last -= 1
            if not undone:
                last = min(last, max(self._path.latest(last), entry.pointers.record))

    def scenes(self, first: int = 1, last: int | None = None) -> Iterator[Scene]:
        table = self._reader.timeline.table(self._path, first - 1)
        for entry, step in self._path.steps(first, last or self.newest.n):
            before, table = table, evolve(table, step.n, step.full_events)
            yield Scene(entry, step, before, table)

    def scenes_as_played(self, first: int = 1, last: int | None = None) -> Iterator[Scene]:
        """Every entry as it was made, with the states that the table saw at the time."""
        reader = self._reader
        played = reader.table(self.entry(first - 1)) if first > 1 else self.game.empty
        shown = self.table(first - 1) if first > 1 else played
        stands = self.corrected_table(first - 1) if first > 1 and self.players else played
        for entry in reader.journal.entries(first, last or self.newest.n):
            before = shown
            shown = played = (
                reader.table(entry) if entry.rank else evolve(played, entry.n, entry.full_events)
            )
            if self.players:
                step = self._path.version(entry)
                stands = evolve(stands, entry.n, step.full_events if step else ())
                # Only a name that the story has lost can have been withdrawn.
                if played.new_words() - stands.new_words():
                    shown = self.table(entry.n)
            yield Scene(entry, self.withdrawn.step(entry), before, shown)

    def scenes_of(self, session: Session | None) -> Iterator[Scene]:
        if session is None:
            return self.scenes()
        return (
            each for each in self.scenes(session.first, session.last) if session.holds(each.entry)
        )

    def entries_of(self, session: Session | None) -> Iterator[Entry]:
        """Every entry made in a session, or ever, whether it is in force or not."""
        if session is None:
            return self._reader.journal.entries(1, self.newest.n)
        return filter(session.holds, self._reader.journal.entries(session.first, session.last))

    def session(self, number: int) -> Session:
        openings = self._reader.session_openings(self.newest.n)
        found = [each for k, entry in openings if k == number if (each := self._opening(k, entry))]
        if not found:
            known = sorted(self.sessions())
            shown = [*known[:3], "...", *known[-3:]] if len(known) > 7 else known
            hint: Advice = f"Choose {listed(shown, 'or')}." if known else Suggest(StartSession)
            raise Refusal(f"there is no session {number}.", hint)
        started = [(at, event) for at, event in found if isinstance(event, SessionStarted)]
        episodes = [at for at, event in found if isinstance(event, EpisodeOpened)]
        live = range(started[0][0], self._end(started[0][0], False) + 1) if started else range(0)
        last = max(live.stop - 1, self._end(episodes[-1], True) if episodes else 0)
        return Session(number, (started or found)[0][1].title, found[0][0], last, live)

    def sessions(self) -> dict[int, str]:
        """The title of each session in force, in the order that they were opened."""
        found = (
            self._opening(*opening) for opening in self._reader.session_openings(self.newest.n)
        )
        return {event.number: event.title for _, event in filter(None, found)}

    def latest_played(self) -> Session | None:
        def is_play(step: Step) -> bool:
            return not isinstance(step.command, Bookkeeping) and not any(
                isinstance(event, SessionStarted | SessionEnded) for event in step.events
            )

        for session in map(self.session, reversed(self.sessions())):
            steps = self._path.steps(session.first, session.last)
            if any(session.holds(entry) and is_play(step) for entry, step in steps):
                return session
        return None

    def names_of(self, typed: str) -> tuple[str, ...]:
        """A person's name, then any earlier ones: a character's, or else one found in the log."""
        characters = self._reader.table(self.newest).characters
        if candidates(typed, characters):
            character = characters[match(typed, characters, "character")]
            return character.name, *character.formerly
        everyone = dict.fromkeys(characters)
        for entry in self.entries_of(None):
            everyone |= dict.fromkeys(involved(self.shown(entry)))
        return (match(typed, everyone, "character"),)

    def _opening(
        self, session: int, number: int
    ) -> tuple[int, SessionStarted | EpisodeOpened] | None:
        step = self._reader.version(number, self.newest)
        events = step.events if step else ()
        if self._path.latest(number) == number:
            # An episode stays open when the roll that opened it is struck or corrected.
            first = self._reader.journal.entry(number).events
            events += tuple(event for event in first if isinstance(event, EpisodeOpened))
        for event in events:
            if isinstance(event, OPENINGS) and event.number == session:
                return number, event
        return None

    def _end(self, opened: int, imported: bool) -> int:
        for entry, step in self._path.steps(opened + 1, self.newest.n):
            for event in step.events:
                if not imported and isinstance(event, SessionEnded):
                    return entry.n - event.by_the_next
                if imported and isinstance(event, EpisodeOpened):
                    return entry.n - 1
            if imported and not entry.joined:
                return entry.n - 1
        return self.newest.n


def involved(step: Step) -> list[str]:
    """The names that a step is about."""
    things = (step.full_command, *step.full_events)
    names = (getattr(thing, field, None) for thing in things for field in ("who", "target", "on"))
    return [name for name in names if name]
