"""Replays the story entry by entry, with the changes that each entry made and the state after it.

There are two ways to tell the story. As it now stands, whatever was undone or struck is left out,
and a corrected step is told in its corrected form. As it was played, every entry is told as the
table saw it at the time, including the undos and the corrections themselves.

A step is an entry of play, such as a roll. A `ReplayedStep` is one step with the states before and
after it, and a `Told` is an entry in words.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from ledger.campaign import Campaign, History, ReplayedStep, Session
from ledger.core.commands import Bookkeeping, Ruling, Travel
from ledger.core.entry import Entry, Step
from ledger.core.refusals import Refusal
from ledger.core.text import numbered
from ledger.mechanics.table import Table
from projections.changes import Change, Readings, compare, counts_only, readings
from projections.entry_status import tell_with_status
from projections.narration import Told, tell


class ReplayEntry(NamedTuple):
    """One entry of a replay."""

    told: Told
    changes: list[Change]
    table: Table  # the state after the entry
    landmark: str = ""  # see `Event.landmark`
    revised: tuple[Told, ...] = ()  # for a correction as it was played, the step that it produced


class EntryRange(NamedTuple):
    """The entries from `first` to `last`, or only those of them that belong to a session."""

    session: Session | None
    first: int
    last: int

    def holds(self, replayed: ReplayedStep) -> bool:
        """Return whether a step from between `first` and `last` belongs to the session, if any."""
        return self.session is None or self.session.holds(replayed.entry)

    def replayed_steps(self, history: History) -> Iterator[ReplayedStep]:
        """Return the steps of this range in the story as it now stands."""
        return filter(self.holds, history.replayed_steps(self.first, self.last))

    def steps_as_played(self, history: History) -> Iterator[ReplayedStep]:
        """Return every entry of this range as it was made."""
        return filter(self.holds, history.steps_as_played(self.first, self.last))


class Story(NamedTuple):
    """A replay. The log is read only as the iterator is consumed."""

    campaign: str
    session: Session | None
    entries: Iterator[ReplayEntry]
    entry_range: EntryRange
    as_played: bool
    changed_by: list[int]  # the undos, rewinds and corrections that make the two tellings differ


def replay(
    campaign: Campaign,
    *,
    session: int | None = None,
    first: int | None = None,
    last: int | None = None,
    brief: bool = False,
    as_played: bool = False,
) -> Story:
    """Return the story of a session, or of the entries from `first` to `last`.

    The default is the latest session with any play in it or, if there is none, the whole campaign.
    `brief` keeps only the turning points.
    """
    history = campaign.history()
    wanted = _wanted_range(campaign, history, session, first, last)
    if as_played:
        entries = _entries_as_played(history, wanted.steps_as_played(history), brief=brief)
    else:
        entries = replay_entries(history, wanted.replayed_steps(history), brief=brief)
    changed_by = history.changed_by(wanted.first, wanted.last)
    return Story(campaign.state().campaign, wanted.session, entries, wanted, as_played, changed_by)


def entry_range_of(
    history: History, session: Session | None, first: int | None = None, last: int | None = None
) -> EntryRange:
    """Return the range of a session or of the whole log, narrowed to `first` and `last`."""
    start = session.first if session else 1
    end = session.last if session else history.newest.n
    return EntryRange(session, max(start, first or start), min(end, last or end))


def is_in_the_story(replayed: ReplayedStep) -> bool:
    """Return False for an undo, redo or rewind, which the story as it now stands leaves out."""
    return bool(replayed.step.events) or not isinstance(replayed.step.command, Travel)


def replay_entries(
    history: History, replayed_steps: Iterable[ReplayedStep], *, brief: bool = False
) -> Iterator[ReplayEntry]:
    """Tell these steps of the story as it now stands."""
    tracker = _ChangeTracker(history)
    for entry, step, before, after in filter(is_in_the_story, replayed_steps):
        told = tell_with_status(history, entry, step)
        if brief and not told.milestone:
            continue
        if step.is_roll:
            told = _with_later_tries(history, entry, told)
        yield ReplayEntry(told, counts_only(tracker.changes(before, after)), after, _landmark(step))


def _wanted_range(
    campaign: Campaign, history: History, session: int | None, first: int | None, last: int | None
) -> EntryRange:
    """Validate the options of a replay, and apply their defaults."""
    # Each of these calls refuses a number that is not in the log.
    campaign.entry(first)
    campaign.entry(last)
    if first and last and first > last:
        raise Refusal(f"#{first} comes after #{last}.", "Give the earlier one first.")
    if session is not None:
        return entry_range_of(history, history.session(session), first, last)
    if first or last:
        return entry_range_of(history, None, first, last)
    return entry_range_of(history, history.latest_played())


def _with_later_tries(history: History, roll: Entry, told: Told) -> Told:
    """Flag a roll that was taken back and rolled again, and has since been brought back."""
    later_tries = [
        later.n
        for later in history.later(roll.n)
        if later.repeats == roll.n and history.is_fresh_chance(later)
    ]
    if not later_tries:
        return told
    flag = f"brought back: it was taken back, and rolled again as {numbered(later_tries)}"
    return replace(told, flags=(*told.flags, flag))


def _entries_as_played(
    history: History, replayed_steps: Iterable[ReplayedStep], *, brief: bool
) -> Iterator[ReplayEntry]:
    """Tell these entries as the table saw them at the time."""
    tracker = _ChangeTracker(history)
    for entry, step, before, after in replayed_steps:
        told = tell_with_status(history, entry, step)
        # Only an undo, a redo, a rewind or a correction has a rank. A brief replay keeps those too.
        if brief and not (told.milestone or entry.rank):
            continue
        changes = tracker.changes(before, after)
        if isinstance(entry.command, Bookkeeping):
            # This headline also says what the undone or corrected entry was.
            told = replace(told, headline=tell(history, entry, step, quote=True).headline)
            yield ReplayEntry(told, changes, after, revised=_step_produced_by(history, entry))
        else:
            yield ReplayEntry(told, counts_only(changes), after, _landmark(step))


def _step_produced_by(history: History, entry: Entry) -> tuple[Told, ...]:
    """Tell the new version of the step that a correction or a reroll was aimed at, if any."""
    if not entry.revised:
        return ()
    step = entry.revised[0]
    # After a strike, the first revised step is only a later one that came out differently.
    if isinstance(entry.command, Ruling) and entry.command.entry != step.n:
        return ()
    return (tell(history, history.entry(step.n), history.shown(step)),)


def _landmark(step: Step) -> str:
    return next((event.landmark for event in step.events if event.landmark), "")


class _ChangeTracker:
    """Lists the changes of one step after another.

    The state after a step is usually the state before the next, so its readings are cached.
    """

    def __init__(self, history: History) -> None:
        self._game = history.game
        self._cached_table: Table | None = None
        self._cached_readings: Readings = {}

    def changes(self, before: Table, after: Table) -> list[Change]:
        if before is after:
            return []
        if before is self._cached_table:
            old_readings = self._cached_readings
        else:
            old_readings = readings(self._game, before)
        self._cached_table = after
        self._cached_readings = readings(self._game, after)
        return compare(old_readings, self._cached_readings)
