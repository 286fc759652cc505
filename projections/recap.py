"""The story in chapters: each one's recap by scenes, its entries, and the figures for its chart."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice, pairwise
from typing import Any, NamedTuple

from msgspec.structs import replace

from ledger.campaign import History, Scene, Session
from ledger.core.text import counted
from ledger.core.vocabulary import Value
from ledger.kit.game import Game
from ledger.mechanics.imported import EpisodeOpened, ImportRoll
from ledger.mechanics.panel import Panel, Reading
from ledger.mechanics.table import Table
from projections.best_and_worst import Standout, Standouts
from projections.countdowns import clocks
from projections.recap_scenes import RecapScene, StepContext, gather_scenes
from projections.replay import Beat, EntryRange, is_in_the_story, replay_entries, stretch_of

# A longer stretch is told in parts, so that neither memory nor a slider has to hold it all.
MOST_BEATS = 600
BEGINNING, BETWEEN = "The beginning", "Between sessions"


class Ending(Value, omit_defaults=False):
    """Where someone ended. With no `name`, it is what the whole table shares."""

    name: str
    alerts: tuple[str, ...]
    readings: tuple[Reading, ...]


class Recap(Value, omit_defaults=False):
    """A session, as its players would tell it."""

    title: str
    first: int
    last: int
    scenes: tuple[RecapScene, ...]
    rolls: int
    best: Standout | None
    worst: Standout | None
    ending: tuple[Ending, ...]


class Chapter(NamedTuple):
    title: str
    beats: list[Beat]


class Series(NamedTuple):
    """A value after each beat of a chapter, or None while it was not there."""

    label: str
    top: int
    values: list[int | None]


def recaps(history: History, stretch: EntryRange, *, empty: bool = False) -> Iterator[Recap]:
    """One for each session, and for any story between two. `empty` keeps those with none."""
    found = (_recap(history, *run) for run in titled(stretch.scenes(history)))
    for recap, following in pairwise(chain(found, [None])):
        assert recap is not None
        if following is None or recap.title not in (BEGINNING, BETWEEN):
            yield recap
        elif empty or recap.scenes or recap.best:
            yield replace(recap, ending=())


def _recap(history: History, title: str, scenes: Iterable[Scene]) -> Recap:
    standouts = Standouts()
    ends: list[tuple[Scene, Panel]] = []  # the first step and the panel before it, and the latest

    def shots() -> Iterator[StepContext]:
        seen = panel = None
        for scene in scenes:
            before = panel if panel and scene.before is seen else history.game.panel(scene.before)
            seen = scene.after
            panel = before if scene.before is seen else history.game.panel(seen)
            ends[:] = ends[0] if ends else (scene, before), (scene, panel)
            step = history.disclosed(scene.step)
            standouts.add(step, scene.after.characters)
            yield StepContext(step, history.as_public(step), before, panel, scene.before)

    passages = tuple(gather_scenes(shots()))
    (first, start), (last, end) = ends
    ending = () if isinstance(last.entry.command, ImportRoll) else _ending(start, end, last.after)
    best, worst = (roll and _with_rerolls(history, roll) for roll in standouts.best_and_worst())
    return Recap(
        title, first.entry.n, last.entry.n, passages, standouts.rolls, best, worst, tuple(ending)
    )


def _with_rerolls(history: History, roll: Standout) -> Standout:
    count = sum(bool(history.in_force(reroll)) for reroll in history.rerolls(roll.entry))
    return replace(roll, text=f"{roll.text} It took {counted(count, 'reroll')}.") if count else roll


def _ending(start: Panel, end: Panel, table: Table) -> Iterator[Ending]:
    def worth_telling(readings: Iterable[Reading]) -> tuple[Reading, ...]:
        return tuple(
            each
            for each in readings
            if each.glance and not each.group
            if each.chart or isinstance(each.value, str)
            if each.value or not (each.marked or each.harmful or each.value == "")
        )

    gone = {card.key for card in start.party if card.gone}
    for card in end.party:
        if not (card.gone and card.key in gone):
            yield Ending(card.name, card.alerts, () if card.gone else worth_telling(card.readings))
    running = (
        Reading(clock.name + " (secret)" * clock.secret, clock.shown, clock.start)
        for clock in clocks(table)
        if clock.value
    )
    if end.party and (shared := (*worth_telling(end.readings), *running)):
        yield Ending("", (), shared)


def titled(scenes: Iterable[Scene]) -> Iterator[tuple[str, Iterator[Scene]]]:
    """The story's steps, in runs that belong to one session or to the play between two."""
    title = ""

    def title_of(scene: Scene) -> str:
        nonlocal title
        return (title := _title(scene, title))

    return groupby(filter(is_in_the_story, scenes), title_of)


def chapters(history: History, session: Session | None = None, first: int = 1) -> Iterator[Chapter]:
    """Every entry, in a chapter for each session, and for the play between sessions."""
    for title, scenes in titled(stretch_of(history, session, first).scenes(history)):
        yield from parts(history, title, scenes)


def parts(history: History, title: str, scenes: Iterable[Scene]) -> Iterator[Chapter]:
    told, part = replay_entries(history, scenes), 1
    while some := list(islice(told, MOST_BEATS)):
        yield Chapter(f"{title}, part {part}" if part > 1 else title, some)
        part += 1


def session_title(number: int, title: str) -> str:
    return f"Session {number}" + (f": {title}" if title else "")


def _title(scene: Scene, previous: str) -> str:
    entry, step, before, after = scene
    for event in step.events:
        if isinstance(event, EpisodeOpened):
            return session_title(event.number, event.title)
    if isinstance(entry.command, ImportRoll):
        return session_title(entry.command.session, entry.command.episode)
    if entry.joined and previous and not entry.carried:
        return previous
    table = before if after.session is None else after
    if table.session is not None:
        return session_title(table.session, table.session_title)
    return BEGINNING if table.last_session is None else BETWEEN


def chart(game: Game[Any], chapter: Chapter) -> list[tuple[str, list[Series]]]:
    """A row for each character, and one for the table."""
    rows: dict[str, tuple[str, dict[str, Series]]] = {}
    table = panel = None
    for at, beat in enumerate(chapter.beats):
        if panel is None or beat.table is not table:
            table, panel = beat.table, game.panel(beat.table)
        owners = [
            (card.key, card.name, card.readings)
            for card in panel.party
            if not card.gone or card.key in rows
        ]
        for key, name, readings in (*owners, ("", "The table", panel.readings)):
            for reading in readings:
                if reading.chart and isinstance(reading.value, int):
                    lines = rows[key][1] if key in rows else {}
                    label = reading.label + (" marked" if reading.marked else "")
                    series = lines.get(label) or Series(label, 1, [None] * len(chapter.beats))
                    series.values[at] = reading.value
                    lines[label] = series._replace(
                        top=max(series.top, reading.limit or 0, reading.value)
                    )
                    rows[key] = name, lines
    return [
        (name, list(lines.values()))
        for key, (name, lines) in sorted(rows.items(), key=lambda row: not row[0])
    ]
