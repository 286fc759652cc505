"""Divides the story into chapters, and works out each chapter's recap, entries and chart.

A chapter is one session, or the play before or between sessions. Its recap tells it by scenes,
which `projections.recap_scenes` gathers. The recap then adds the best and the worst roll, and the
state that everyone ended in.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice
from typing import Any, NamedTuple

from msgspec.structs import replace

from ledger.campaign import History, ReplayedStep, Session
from ledger.core.commands import Undo
from ledger.core.entry import Entry
from ledger.core.text import counted
from ledger.core.vocabulary import Value
from ledger.kit.game import Game
from ledger.mechanics.imported import EpisodeOpened, ImportRoll
from ledger.mechanics.panel import Panel, Reading
from ledger.mechanics.table import Table
from projections.best_and_worst import Standout, Standouts
from projections.countdowns import Clock, clocks
from projections.occasions import session_title
from projections.recap_moments import StepContext
from projections.recap_scenes import RecapScene, gather_scenes
from projections.replay import (
    EntryRange,
    ReplayEntry,
    entry_range_of,
    is_in_the_story,
    replay_entries,
)

# A longer chapter is split into parts, so that neither memory nor a slider has to hold it all.
MOST_CHAPTER_ENTRIES = 600


class Ending(Value, omit_defaults=False):
    """The state that one character ended a chapter in."""

    name: str  # "" for the values that the whole table shares
    alerts: tuple[str, ...]
    readings: tuple[Reading, ...]


class Recap(Value, omit_defaults=False):
    """One chapter, told by scenes."""

    title: str
    first: int  # its first entry
    last: int  # its last entry
    scenes: tuple[RecapScene, ...]
    rolls: int
    best: Standout | None
    worst: Standout | None
    ending: tuple[Ending, ...]


class Chapter(NamedTuple):
    """One chapter, or one part of a long chapter, told entry by entry."""

    title: str
    entries: list[ReplayEntry]


class Series(NamedTuple):
    """One line of a chapter's chart."""

    label: str
    top: int  # the top of its scale
    values: list[int | None]  # the value after each entry, or None while it did not exist


class _Heading(NamedTuple):
    """Identifies a chapter. Steps in a row that have the same heading make one chapter."""

    title: str
    is_session: bool = True


_BEGINNING = _Heading("The beginning", is_session=False)
_BETWEEN_SESSIONS = _Heading("Between sessions", is_session=False)


# Chapters


def chapters(history: History, session: Session | None = None, first: int = 1) -> Iterator[Chapter]:
    """Yield the chapters of one session or of the whole story, starting at entry `first`."""
    for title, replayed_steps in steps_by_chapter(
        entry_range_of(history, session, first).replayed_steps(history)
    ):
        yield from chapter_parts(history, title, replayed_steps)


def steps_by_chapter(
    replayed_steps: Iterable[ReplayedStep],
) -> Iterator[tuple[str, Iterator[ReplayedStep]]]:
    """Yield each chapter's title and steps. Read a chapter's steps before asking for the next."""
    for heading, chapter_steps in _by_heading(replayed_steps):
        yield heading.title, chapter_steps


def chapter_parts(
    history: History, title: str, replayed_steps: Iterable[ReplayedStep]
) -> Iterator[Chapter]:
    """Tell one chapter entry by entry, in several parts if it is long."""
    entries = replay_entries(history, replayed_steps)
    number = 1
    while part := list(islice(entries, MOST_CHAPTER_ENTRIES)):
        yield Chapter(title if number == 1 else f"{title}, part {number}", part)
        number += 1


def _by_heading(
    replayed_steps: Iterable[ReplayedStep],
) -> Iterator[tuple[_Heading, Iterator[ReplayedStep]]]:
    latest: _Heading | None = None

    def next_heading(replayed: ReplayedStep) -> _Heading:
        nonlocal latest
        latest = _heading_of(replayed, previous=latest)
        return latest

    return groupby(filter(is_in_the_story, replayed_steps), next_heading)


def _heading_of(replayed: ReplayedStep, previous: _Heading | None) -> _Heading:
    """Return the heading of the chapter that a step belongs in."""
    entry, step, before, after = replayed
    for event in step.events:
        if isinstance(event, EpisodeOpened):
            return _Heading(session_title(event.number, event.title))
    if isinstance(entry.command, ImportRoll):
        return _Heading(session_title(entry.command.session, entry.command.episode))
    # A batch of entries (`joined`) stays in one chapter, unless a merge brought them (`carried`),
    # since a merge can bring whole sessions.
    if previous and entry.joined and not entry.carried:
        return previous
    # The step that ends a session belongs to that session.
    table = before if after.session is None else after
    if table.session is not None:
        return _Heading(session_title(table.session, table.session_title))
    return _BEGINNING if table.last_session is None else _BETWEEN_SESSIONS


# Recaps


def recaps(history: History, entry_range: EntryRange, *, empty: bool = False) -> Iterator[Recap]:
    """Yield a recap of each chapter in a range of entries.

    A chapter outside any session gets no `ending`. It is skipped if it has no scenes and no best
    roll, unless `empty` is true. Neither rule applies to the last chapter.
    """
    # A recap of play outside a session is held back until it is known whether it is the last.
    held_back = None
    for heading, replayed_steps in _by_heading(entry_range.replayed_steps(history)):
        if held_back and (empty or held_back.scenes or held_back.best):
            yield replace(held_back, ending=())
        held_back = None
        recap = _recap(history, heading.title, replayed_steps)
        if heading.is_session:
            yield recap
        else:
            held_back = recap
    if held_back:
        yield held_back


def _recap(history: History, title: str, replayed_steps: Iterator[ReplayedStep]) -> Recap:
    first = next(replayed_steps)
    reader = _ChapterReader(history, first)
    recap_scenes = tuple(gather_scenes(map(reader.read, chain([first], replayed_steps))))
    last = reader.last_step

    # A chapter of imported rolls has no party to describe.
    ending: tuple[Ending, ...] = ()
    if not isinstance(last.entry.command, ImportRoll):
        ending = tuple(_endings(reader.first_panel, reader.last_panel, last.after))
    best, worst = reader.standouts.best_and_worst()
    return Recap(
        title=title,
        first=first.entry.n,
        last=last.entry.n,
        scenes=recap_scenes,
        rolls=reader.standouts.rolls,
        best=_mentioning_rerolls(history, best) if best else None,
        worst=_mentioning_rerolls(history, worst) if worst else None,
        ending=ending,
    )


class _ChapterReader:
    """Prepares a chapter's steps for its recap, and keeps track of its rolls and of its end.

    A chapter can be too long to hold in memory, so all of this is done in one pass.
    """

    def __init__(self, history: History, first: ReplayedStep) -> None:
        self._history = history
        self.standouts = Standouts()
        self.first_panel = history.game.panel(first.before)
        self.last_step = first
        self.last_panel = self.first_panel
        self._last_table = first.before

    def read(self, replayed: ReplayedStep) -> StepContext:
        before = self._panel_of(replayed.before)
        after = self._panel_of(replayed.after)
        self.last_step = replayed
        step = self._history.disclosed(replayed.step)
        self.standouts.add(step, replayed.after.characters)
        public = self._history.as_public(step)
        mends_a_slip = bool(step.full_note) and _mends_a_slip(self._history, replayed.entry)
        return StepContext(step, public, before, after, replayed.before, mends_a_slip)

    def _panel_of(self, table: Table) -> Panel:
        """Return a state's panel. The last is cached, as the next step starts from that state."""
        if table is not self._last_table:
            self._last_table = table
            self.last_panel = self._history.game.panel(table)
        return self.last_panel


def _mends_a_slip(history: History, entry: Entry) -> bool:
    """Return whether an entry types other faces for the step that was undone just before it.

    A new note on such an entry explains the slip, as in "that die was a 3", and is not story.
    """
    undo = history.entry(max(1, entry.n - 1))
    if not isinstance(undo.command, Undo) or len(undo.moved) != 1:
        return False
    slip = history.entry(undo.moved[0])
    return (
        slip.command == entry.command
        and slip.dice != entry.dice
        and slip.note != entry.note
        and all(die.origin == "typed" for die in (*slip.dice, *entry.dice))
    )


def _mentioning_rerolls(history: History, roll: Standout) -> Standout:
    in_force = [reroll for reroll in history.rerolls(roll.entry) if history.in_force(reroll)]
    if not in_force:
        return roll
    return replace(roll, text=f"{roll.text} It took {counted(len(in_force), 'reroll')}.")


def _endings(start: Panel, end: Panel, table: Table) -> Iterator[Ending]:
    """Yield the state of each character at the end of a chapter, and then the table's own."""
    gone_from_the_start = {card.key for card in start.party if card.gone}
    for card in end.party:
        if not card.gone:
            yield Ending(card.name, card.alerts, tuple(filter(_is_worth_telling, card.readings)))
        elif card.key not in gone_from_the_start:
            yield Ending(card.name, card.alerts, ())

    shared = [reading for reading in end.readings if _is_worth_telling(reading)]
    shared += [_countdown_reading(clock) for clock in clocks(table) if clock.value]
    if end.party and shared:
        yield Ending("", (), tuple(shared))


def _is_worth_telling(reading: Reading) -> bool:
    """Return whether a recap's ending gives a value: a charted number, or any text."""
    if not reading.glance or reading.group:
        return False
    if isinstance(reading.value, str):
        return reading.value != ""
    # Having no Hope is worth telling, but having no wounds is not.
    is_empty_harm_track = reading.value == 0 and (reading.marked or reading.harmful)
    return reading.chart and not is_empty_harm_track


def _countdown_reading(clock: Clock) -> Reading:
    label = f"{clock.name} (secret)" if clock.secret else clock.name
    return Reading(label, clock.shown, clock.start)


# Charts


def chart(game: Game[Any], chapter: Chapter) -> list[tuple[str, list[Series]]]:
    """Return the name and the lines of each row of a chart: the characters, and then the table."""
    length = len(chapter.entries)
    rows: dict[str, _ChartRow] = {}  # by the key of each character's card
    table_row = _ChartRow(length)
    table = None
    panel = Panel()
    for index, entry in enumerate(chapter.entries):
        if entry.table is not table:
            table = entry.table
            panel = game.panel(table)
        for card in panel.party:
            if card.key not in rows:
                # Someone who is gone for the whole chapter gets no row.
                if card.gone or not any(map(_is_charted, card.readings)):
                    continue
                rows[card.key] = _ChartRow(length)
            rows[card.key].plot(index, card.name, card.readings)
        table_row.plot(index, "The table", panel.readings)
    return [
        (row.name, list(row.lines.values())) for row in (*rows.values(), table_row) if row.lines
    ]


def _is_charted(reading: Reading) -> bool:
    return reading.chart and isinstance(reading.value, int)


class _ChartRow:
    """The lines of one character, or of the table, while a chart is being built."""

    def __init__(self, length: int) -> None:
        self._length = length
        self.name = ""  # the latest name, since a character can be renamed
        self.lines: dict[str, Series] = {}

    def plot(self, index: int, name: str, readings: Iterable[Reading]) -> None:
        """Record the values that the owner had after the chapter's entry at `index`."""
        for reading in filter(_is_charted, readings):
            self.name = name
            value = int(reading.value)
            label = f"{reading.label} marked" if reading.marked else reading.label
            if label not in self.lines:
                self.lines[label] = Series(label, top=1, values=[None] * self._length)
            series = self.lines[label]
            series.values[index] = value
            top = max(reading.limit or 0, value)
            if top > series.top:
                self.lines[label] = series._replace(top=top)
