"""The story in chapters, with the figures for each one's chart."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ledger.campaign import History, Scene, Session
from ledger.kit.game import Game
from ledger.mechanics.imported import EpisodeOpened, ImportRoll
from projections.replay import Beat, beats

# A longer stretch is told in parts, so that neither memory nor a slider has to hold it all.
MOST_BEATS = 600


class Chapter(NamedTuple):
    title: str
    beats: list[Beat]


class Series(NamedTuple):
    """A value after each beat of a chapter, or None while it was not there."""

    label: str
    top: int
    values: list[int | None]


def chapters(history: History, session: Session | None = None, first: int = 1) -> Iterator[Chapter]:
    """One for each session, and for the play between sessions."""
    titles: dict[int, str] = {}

    def scenes() -> Iterator[Scene]:
        title = ""
        for scene in history.scenes_of(session) if session else history.scenes(first):
            titles[scene.entry.n] = title = _title(scene, title)
            yield scene

    def numbered(chapter: Chapter, part: int) -> Chapter:
        return chapter._replace(title=f"{chapter.title}, part {part}") if part > 1 else chapter

    chapter, part = Chapter("", []), 1
    for beat in beats(history, scenes()):
        title = titles.pop(beat.told.entry)
        if chapter.beats and (title != chapter.title or len(chapter.beats) == MOST_BEATS):
            yield numbered(chapter, part)
            chapter, part = Chapter(title, []), part + 1 if title == chapter.title else 1
        chapter = chapter._replace(title=title)
        chapter.beats.append(beat)
    if chapter.beats:
        yield numbered(chapter, part)


def session_title(number: int, title: str) -> str:
    return f"Session {number}" + (f": {title}" if title else "")


def _title(scene: Scene, previous: str) -> str:
    entry, step, before, after = scene
    for event in step.events:
        if isinstance(event, EpisodeOpened):
            return session_title(event.number, event.title)
    if isinstance(entry.command, ImportRoll):
        return session_title(entry.command.session, entry.command.episode)
    if entry.joined and previous:
        return previous
    table = before if after.session is None else after
    if table.session is not None:
        return session_title(table.session, table.session_title)
    return "The beginning" if table.last_session is None else "Between sessions"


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
