"""The story of a night, beat by beat: as it now stands, or as the table lived it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from ledger.campaign import Campaign, History, Scene, Session
from ledger.core.commands import Bookkeeping, Travel
from ledger.core.entry import Step
from ledger.core.refusals import Refusal
from ledger.core.text import numbered
from ledger.mechanics.table import Table
from projections.changes import Change, Readings, compare, counts_only, readings
from projections.entry_status import standing_told
from projections.narration import Told, tell


class Beat(NamedTuple):
    told: Told
    changes: list[Change]
    table: Table  # the state after it
    landmark: str = ""
    revised: tuple[Told, ...] = ()  # as played, what a correction made of the entry it aimed at


class EntryRange(NamedTuple):
    """The entries that were asked for."""

    session: Session | None
    first: int
    last: int

    def holds(self, scene: Scene) -> bool:
        return self.session is None or self.session.holds(scene.entry)

    def scenes(self, history: History) -> Iterator[Scene]:
        return filter(self.holds, history.scenes(self.first, self.last))


class Story(NamedTuple):
    campaign: str
    session: Session | None
    beats: Iterator[Beat]
    stretch: EntryRange
    as_played: bool
    changed_by: list[int]  # the undos, rewinds and corrections that set the two tellings apart


def replay(
    campaign: Campaign,
    *,
    session: int | None = None,
    first: int | None = None,
    last: int | None = None,
    brief: bool = False,
    as_played: bool = False,
) -> Story:
    """By default, the latest session with any play in it; with no such session, everything."""
    history = campaign.history()
    for number in (first, last):
        campaign.entry(number)
    if first and last and first > last:
        raise Refusal(f"#{first} comes after #{last}.", "Give the earlier one first.")
    if session is not None:
        chosen: Session | None = history.session(session)
    else:
        chosen = None if first or last else history.latest_played()
    stretch = stretch_of(history, chosen, first, last)
    if as_played:
        scenes = filter(stretch.holds, history.scenes_as_played(stretch.first, stretch.last))
        told = _as_played(history, scenes, brief)
    else:
        told = replay_entries(history, stretch.scenes(history), brief=brief)
    changed_by = history.changed_by(stretch.first, stretch.last)
    return Story(campaign.state().campaign, chosen, told, stretch, as_played, changed_by)


def stretch_of(
    history: History, session: Session | None, first: int | None = None, last: int | None = None
) -> EntryRange:
    start, end = (session.first, session.last) if session else (1, history.newest.n)
    return EntryRange(session, max(start, first or start), min(end, last or end))


def is_in_the_story(scene: Scene) -> bool:
    """An undo is no part of the story as it stands."""
    return bool(scene.step.events) or not isinstance(scene.step.command, Travel)


def replay_entries(
    history: History, scenes: Iterable[Scene], *, brief: bool = False
) -> Iterator[Beat]:
    differ = _Differ(history)
    for entry, step, before, after in filter(is_in_the_story, scenes):
        told = standing_told(history, entry, step)
        if brief and not told.milestone:
            continue
        if step.is_roll:
            later = history.later(entry.n)
            tries = (other for other in later if other.repeats == entry.n)
            if again := [other.n for other in tries if history.is_fresh_chance(other)]:
                flag = f"brought back: it was taken back, and rolled again as {numbered(again)}"
                told = replace(told, flags=(*told.flags, flag))
        yield Beat(told, counts_only(differ(before, after)), after, _landmark(step))


def _as_played(history: History, scenes: Iterable[Scene], brief: bool) -> Iterator[Beat]:
    differ = _Differ(history)
    for entry, step, before, after in scenes:
        told = standing_told(history, entry, step)
        if brief and not (told.milestone or entry.rank):
            continue
        moved = differ(before, after)
        if not isinstance(entry.command, Bookkeeping):
            yield Beat(told, counts_only(moved), after, _landmark(step))
            continue
        told = replace(told, headline=tell(history, entry, step, quote=True).headline)
        aimed = getattr(entry.command, "entry", None)
        revised = tuple(
            tell(history, history.entry(each.n), history.shown(each))
            for each in entry.revised[:1]
            if aimed in (None, each.n)
        )
        yield Beat(told, moved, after, revised=revised)


def _landmark(step: Step) -> str:
    return next(filter(None, (each.landmark for each in step.events)), "")


class _Differ:
    """What each step changed. One step's `after` is the next one's `before`, and is read once."""

    def __init__(self, history: History) -> None:
        self._game = history.game
        self._seen: Table | None = None
        self._known: Readings = {}

    def __call__(self, before: Table, after: Table) -> list[Change]:
        if before is after:
            return []
        old = self._known if self._seen is before else readings(self._game, before)
        self._seen, self._known = after, readings(self._game, after)
        return compare(old, self._known)
