"""Draws the party, the adversaries and the countdowns on the terminal, with boxes for tracks.

A `Card` is the display of one character or adversary, and a `Reading` is one labelled value. A
gauge is a numeric reading that is drawn at a glance, with boxes if it has a limit.
"""

from collections.abc import Sequence
from itertools import groupby

from ledger.cli.screen import Cell, Screen, display_width, padded, with_own_name
from ledger.mechanics.panel import Card, Reading
from ledger.reports.changes import caption
from ledger.reports.table import TableView
from projections.countdowns import Clock

MOST_BOXES = 20
# The width of the words "marked" and "holds", with the gap after them.
ROW_LABEL = 8


def draw_table(screen: Screen, view: TableView) -> None:
    panel = view.panel
    if not view.whole_sheet:
        _gauges(screen, panel.readings, {}, indent=0)
        _other_values(screen, panel.readings, indent=0, whole_sheet=False)
    screen.say()
    if not (panel.party or view.partial):
        screen.say(with_own_name("Nobody is in the party yet: ledger add --help"))
    _party(screen, panel.party, view.whole_sheet)
    if panel.foes:
        screen.say()
        _adversaries(screen, panel.foes)
    if view.clocks:
        screen.say()
        _countdowns(screen, view.clocks)
    for underway in panel.in_progress:
        screen.say()
        screen.say(underway.title, "bold")
        for line in underway.lines:
            screen.say(line, indent=2)
    if panel.owed:
        screen.say()
    for owed in panel.owed:
        screen.flow([(f"{owed.text}:", "bold yellow"), (owed.command, "yellow")], hang=2, gap=1)


def _party(screen: Screen, cards: Sequence[Card], whole_sheet: bool) -> None:
    # label -> the width of the widest gauge with that label, so that the characters' gauges line up
    widths: dict[str, int] = {}
    for card in cards:
        for reading in () if card.gone else filter(_is_gauge, card.readings):
            widths[reading.label] = max(widths.get(reading.label, 0), len(_gauge(reading)))
    for card in sorted(cards, key=lambda card: card.gone):
        screen.flow([*_name_and_alerts(card), (card.caption, "dim")], hang=2)
        if whole_sheet or not card.gone:
            _gauges(screen, card.readings, widths, indent=2)
            _other_values(screen, card.readings, indent=2, whole_sheet=whole_sheet)


def _adversaries(screen: Screen, cards: Sequence[Card]) -> None:
    width = max(display_width(card.name) for card in cards)
    for card in cards:
        shown = [] if card.gone else [reading for reading in card.readings if reading.glance]
        cells = _name_and_alerts(card, width)
        for reading in filter(_is_gauge, shown):
            # One "marked" is enough for the line.
            cells.append((f"{_gauge(reading)}{' marked' if reading is shown[0] else ''}", ""))
        cells += [(str(reading.value), "magenta") for reading in shown if not _is_gauge(reading)]
        cells.append(("" if card.gone else card.caption, "dim"))
        screen.flow(cells, hang=2)


def _countdowns(screen: Screen, clocks: Sequence[Clock]) -> None:
    faces = [f"{_boxes(c.shown, c.start)} {c.shown}/{c.start}".strip() for c in clocks]
    name_width = max(display_width(clock.name) for clock in clocks)
    face_width = max(map(len, faces))
    for clock, face in zip(clocks, faces, strict=True):
        name = padded(clock.name, name_width)
        screen.flow([(name, "bold"), (face.ljust(face_width), ""), (caption(clock), "dim")], hang=2)


def _name_and_alerts(card: Card, width: int = 0) -> list[Cell]:
    alerts = [(alert.upper(), "bold red") for alert in card.alerts]
    return [(padded(card.name, width), "bold"), *alerts]


def _is_gauge(reading: Reading) -> bool:
    return reading.glance and not reading.group and isinstance(reading.value, int)


def _gauges(
    screen: Screen, readings: Sequence[Reading], widths: dict[str, int], indent: int
) -> None:
    """Draw one row of gauges where more is worse, like Stress, and one of resources, like Hope."""
    gauges = list(filter(_is_gauge, readings))
    has_labels = any(reading.marked for reading in gauges)
    for is_harm, label in ((True, "marked"), (False, "holds ")):
        cells: list[Cell] = []
        for reading in gauges:
            if (reading.marked or reading.harmful) == is_harm:
                style = "red" if is_harm and reading.value == reading.limit else ""
                cells.append((_gauge(reading).ljust(widths.get(reading.label, 0)), style))
        if cells and has_labels:
            screen.flow([(label, "dim"), *cells], indent=indent, hang=indent + ROW_LABEL)
        elif cells:
            screen.flow(cells, indent=indent)


def _other_values(
    screen: Screen, readings: Sequence[Reading], indent: int, whole_sheet: bool
) -> None:
    shown = (
        r for r in readings if not _is_gauge(r) and (r.glance or whole_sheet) and r.value != ""
    )
    for group, members in groupby(shown, key=lambda reading: reading.group):
        if group:
            values = ", ".join(map(_label_and_value, members))
            screen.say(values, lead=(f"{group}: ", "dim"), indent=indent)
        else:
            for reading in members:
                screen.say(str(reading.value), lead=(f"{reading.label}: ", "dim"), indent=indent)


def _label_and_value(reading: Reading) -> str:
    limit = "" if reading.limit is None else f"/{reading.limit}"
    return f"{reading.label} {reading.value}{limit}"


def _gauge(reading: Reading) -> str:
    if not isinstance(reading.value, int) or reading.limit is None:
        return f"{reading.label} {reading.value}"
    boxes = _boxes(reading.value, reading.limit, reading.crossed)
    return " ".join(filter(None, (reading.label, boxes, f"{reading.value}/{reading.limit}")))


def _boxes(value: int, limit: int, crossed: int = 0) -> str:
    size = max(value, limit)
    if size > MOST_BOXES:
        return ""
    return "■" * value + "□" * (size - value) + "×" * crossed
