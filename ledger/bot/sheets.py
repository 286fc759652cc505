"""Draws the table and a character's sheet compactly, with a bar for each track."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from ledger.bot.markup import safe_text
from ledger.mechanics.panel import Card, Panel, Reading
from ledger.reports.changes import amount, caption
from ledger.reports.table import readings_in_words
from projections.countdowns import Clock

FULL, EMPTY, CROSSED = "▰", "▱", "✕"
# A longer track is drawn to scale.
LONGEST_BAR = 12
# Values up to this long share a line on a sheet.
SHORT_VALUE = 12
# A sheet leaves out this reading, since the alerts beside the name say it.
STATE = "State"
# A line may break between two tracks, but not inside one.
NO_BREAK_SPACE = "\u00a0"


def table(panel: Panel, clocks: Iterable[Clock], players: Mapping[str, str] = {}) -> Iterator[str]:
    """Yield the whole table. `players` maps a card's key to Markdown for who plays it."""
    yield from _at_a_glance(panel.readings)
    for card in panel.party:
        name = _name_line(card, card.brief or card.caption)
        yield " ".join(filter(None, (name, players.get(card.key))))
        if not card.gone:
            yield from _at_a_glance(card.readings)
    yield from _foes(panel.foes)
    for clock in clocks:
        count = f"{clock.shown}/{clock.start} ({caption(clock)})"
        yield safe_text(f"{bar(clock.shown, clock.start)} {count}", clock.name)
    for underway in panel.in_progress:
        yield safe_text(" · ".join(underway.lines), f"{underway.title}:")
    for owed in panel.owed:
        yield safe_text(owed.text, "Waiting:")


def glance(card: Card) -> Iterator[str]:
    """Yield a card's name and its tracks."""
    yield _name_line(card, card.caption)
    yield from _at_a_glance(card.readings)


def sheet(card: Card) -> Iterator[str]:
    """Yield a whole sheet: its tracks, a line of its short values, and a line for each list."""
    yield from glance(card)
    in_caption = card.caption.lower()
    others = [
        reading
        for reading in card.readings
        if not reading.glance and reading.value and reading.label != STATE
        if f"{reading.label} {reading.value}".lower() not in in_caption
    ]
    short = [reading for reading in others if len(str(reading.value)) <= SHORT_VALUE]
    if short:
        yield " · ".join(safe_text(amount(reading), reading.label) for reading in short)
    for reading in others:
        if reading not in short:
            yield safe_text(amount(reading), reading.label)


def bar(value: int, limit: int, crossed: int = 0) -> str:
    if limit > LONGEST_BAR:
        # Rounded up, so that only an empty track looks empty.
        value, limit = -(-value * LONGEST_BAR // limit), LONGEST_BAR
    full = max(0, min(value, limit))
    return FULL * full + EMPTY * (limit - full) + CROSSED * min(crossed, LONGEST_BAR)


def _name_line(card: Card, about: str) -> str:
    parts = [*(alert.upper() for alert in card.alerts), "" if card.gone else about]
    return safe_text(" · ".join(filter(None, parts)), card.name)


def _foes(foes: Sequence[Card]) -> Iterator[str]:
    """Yield the adversaries. Those with nothing to show but a name share a line."""
    for (gone, is_bare), cards in groupby(foes, lambda card: (card.gone, _is_bare(card))):
        if gone or is_bare:
            names = ", ".join(card.name for card in cards)
            yield safe_text(names, "Defeated:" if gone else "Against them:")
        else:
            yield from map(_foe, cards)


def _foe(card: Card) -> str:
    name = safe_text(" · ".join(alert.upper() for alert in card.alerts), card.name)
    lines = [" ".join((name, *_at_a_glance(card.readings, small=False)))]
    if card.caption:
        lines.append(safe_text(card.caption, small=True))
    return "\n".join(lines)


def _is_bare(card: Card) -> bool:
    return card.gone or not (card.caption or card.alerts or readings_in_words(card.readings))


def _at_a_glance(readings: Iterable[Reading], *, small: bool = True) -> Iterator[str]:
    shown = [reading for reading in readings if reading.glance]
    tracks = [reading for reading in shown if reading.limit and not reading.group]
    if tracks:
        yield safe_text(" · ".join(map(_track, tracks)))
    if words := readings_in_words(reading for reading in shown if reading not in tracks):
        yield safe_text(words, small=small and bool(tracks))


def _track(reading: Reading) -> str:
    limit, value = reading.limit or 0, int(reading.value)
    filled = limit - value if reading.fills else value
    parts = (reading.label, bar(filled, limit, reading.crossed), f"{filled}/{limit}")
    return NO_BREAK_SPACE.join(parts)
