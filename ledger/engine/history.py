"""Walks through the history in force: by entry, by session, or by who was in it."""

from collections.abc import Iterator
from typing import Any, NamedTuple, TypeVar

from ledger.campaign import Campaign
from ledger.core.commands import Bookkeeping
from ledger.core.entry import Entry, Step
from ledger.core.refusals import Refusal
from ledger.core.text import listed
from ledger.engine.index import OPENINGS
from ledger.engine.play_path import PlayPath, Undoings
from ledger.engine.timeline import evolve
from ledger.engine.withdrawn import Withdrawn
from ledger.mechanics.imported import EpisodeOpened, ImportRoll
from ledger.mechanics.names import candidates, match
from ledger.mechanics.sessions import SessionEnded, SessionStarted

S = TypeVar("S", bound=Step)


class Scene(NamedTuple):
    """A step in force, with the state before and after it."""

    entry: Entry
    step: Step
    before: Any
    after: Any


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


class History:
    """A campaign's path of play as of its newest entry when this was made."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign, self.reader = campaign, campaign.reader
        self.newest = campaign.entry()
        self.path = PlayPath(self.reader.journal, self.newest)
        self.withdrawn = Withdrawn(self.reader, self.path)
        self.undoings = Undoings(self.reader.journal, self.newest)

    def shown(self, step: S) -> S:
        """Any version of a step, with what has been revealed and without what was withdrawn."""
        return self.reader.disclosed(self.withdrawn.step(step))

    def scenes(self, first: int = 1, last: int | None = None) -> Iterator[Scene]:
        table = self.reader.timeline.table(self.path, first - 1)
        for entry, step in self.path.steps(first, last or self.newest.n):
            before, table = table, evolve(table, step.n, step.full_events)
            yield Scene(entry, step, before, table)

    def scenes_of(self, session: Session | None) -> Iterator[Scene]:
        if session is None:
            return self.scenes()
        return (
            each for each in self.scenes(session.first, session.last) if session.holds(each.entry)
        )

    def entries_of(self, session: Session | None) -> Iterator[Entry]:
        """Every entry made in a session, or ever, whether it is in force or not."""
        if session is None:
            return self.reader.journal.entries(1, self.newest.n)
        return filter(session.holds, self.reader.journal.entries(session.first, session.last))

    def session(self, number: int) -> Session:
        openings = self.reader.session_openings(self.newest.n)
        found = [each for k, entry in openings if k == number if (each := self._opening(k, entry))]
        if not found:
            known = sorted(self.sessions())
            shown = [*known[:3], "...", *known[-3:]] if len(known) > 7 else known
            hint = f"Choose {listed(shown, 'or')}." if known else "ledger session start begins one."
            raise Refusal(f"there is no session {number}.", hint)
        started = [(at, event) for at, event in found if isinstance(event, SessionStarted)]
        episodes = [at for at, event in found if isinstance(event, EpisodeOpened)]
        live = range(started[0][0], self._end(started[0][0], False) + 1) if started else range(0)
        last = max(live.stop - 1, self._end(episodes[-1], True) if episodes else 0)
        return Session(number, (started or found)[0][1].title, found[0][0], last, live)

    def sessions(self) -> dict[int, str]:
        """The title of each session in force, in the order that they were opened."""
        found = (self._opening(*opening) for opening in self.reader.session_openings(self.newest.n))
        return {event.number: event.title for _, event in filter(None, found)}

    def latest_played(self) -> Session | None:
        def is_play(step: Step) -> bool:
            return not isinstance(step.command, Bookkeeping) and not any(
                isinstance(event, SessionStarted | SessionEnded) for event in step.events
            )

        for session in map(self.session, reversed(self.sessions())):
            steps = self.path.steps(session.first, session.last)
            if any(session.holds(entry) and is_play(step) for entry, step in steps):
                return session
        return None

    def names_of(self, typed: str) -> tuple[str, ...]:
        """A person's name, then any earlier ones: a character's, or else one found in the log."""
        characters = self.reader.table(self.newest).characters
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
        step = self.reader.version(number, self.newest)
        events = step.events if step else ()
        if self.path.latest(number) == number:
            # An episode stays open when the roll that opened it is struck or corrected.
            first = self.reader.journal.entry(number).events
            events += tuple(event for event in first if isinstance(event, EpisodeOpened))
        for event in events:
            if isinstance(event, OPENINGS) and event.number == session:
                return number, event
        return None

    def _end(self, opened: int, imported: bool) -> int:
        for entry, step in self.path.steps(opened + 1, self.newest.n):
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
