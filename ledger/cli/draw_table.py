"""The table in one glance."""

from collections.abc import Sequence
from itertools import groupby

from ledger.cli.screen import Cell, Screen, columns, padded
from ledger.core.text import numbered
from ledger.mechanics.panel import Card, Panel, Reading
from ledger.reports.changes import caption
from projections.countdowns import Clock
from projections.party import Status

MOST_BOXES = 20


def show_status(screen: Screen, now: Status, *, whole: bool = False) -> None:
    session = "between sessions" if now.session is None else f"session {now.session}"
    session += f": {now.session_title}" if now.session_title else ""
    screen.say(f"{now.campaign} · {now.game} · {session} · #{now.entry}", "bold")
    show_table(screen, now.panel, () if whole else now.clocks, whole=whole)
    for name, text in now.texts:
        screen.say()
        screen.say(text, lead=(f"{name}: ", "bold"), indent=2)
    if now.open_disputes:
        screen.say()
        screen.say(f"Open disputes on {numbered(now.open_disputes)}: ledger disputes", "yellow")


def show_table(
    screen: Screen,
    panel: Panel,
    clocks: Sequence[Clock],
    *,
    whole: bool = False,
    partial: bool = False,
) -> None:
    if not whole:
        _readings(screen, panel.readings, {}, indent=0)
    screen.say()
    if not (panel.party or partial):
        screen.say("Nobody is in the party yet: ledger add --help")
    _cards(screen, panel.party, whole)
    if panel.foes:
        screen.say()
        width = max(columns(card.name) for card in panel.foes)
        for card in panel.foes:
            _foe(screen, card, width)
    if clocks:
        screen.say()
        names, sizes = max(columns(c.name) for c in clocks), max(len(_clock(c)) for c in clocks)
        for clock in clocks:
            cells = [
                (padded(clock.name, names), "bold"),
                (_clock(clock).ljust(sizes), ""),
                (caption(clock), "dim"),
            ]
            screen.flow(cells, hang=2)
    for each in panel.in_progress:
        screen.say()
        screen.say(each.title, "bold")
        for line in each.lines:
            screen.say(line, indent=2)
    if panel.owed:
        screen.say()
    for owed in panel.owed:
        screen.flow([(f"{owed.text}:", "bold yellow"), (owed.command, "yellow")], hang=2, gap=1)


def boxes(value: int, limit: int, crossed: int = 0) -> str:
    size = max(value, limit)
    return "■" * value + "□" * (size - value) + "×" * crossed if size <= MOST_BOXES else ""


def _clock(clock: Clock) -> str:
    return f"{boxes(clock.shown, clock.start)} {clock.shown}/{clock.start}".strip()


def _gauge(reading: Reading) -> str:
    if not isinstance(reading.value, int) or reading.limit is None:
        return f"{reading.label} {reading.value}"
    drawn = boxes(reading.value, reading.limit, reading.crossed)
    return " ".join(filter(None, (reading.label, drawn, f"{reading.value}/{reading.limit}")))


def _is_gauge(reading: Reading) -> bool:
    return reading.glance and not reading.group and isinstance(reading.value, int)


def _readings(
    screen: Screen,
    readings: Sequence[Reading],
    widths: dict[str, int],
    indent: int,
    whole: bool = False,
) -> None:
    gauges = [reading for reading in readings if _is_gauge(reading)]
    labelled = any(each.marked for each in gauges)
    # The tracks that fill toward trouble, then the pools that are held.
    for ill, label in ((True, "marked"), (False, "holds ")):
        cells: list[Cell] = [
            (
                _gauge(each).ljust(widths.get(each.label, 0)),
                "red" if ill and each.value == each.limit else "",
            )
            for each in gauges
            if (each.marked or each.harmful) == ill
        ]
        if cells:
            screen.flow(
                ([(label, "dim")] if labelled else []) + cells,
                indent=indent,
                hang=indent + 8 * labelled,
            )
    rest = [
        each
        for each in readings
        if not _is_gauge(each) and (each.glance or whole) and each.value != ""
    ]
    for group, members in groupby(rest, key=lambda each: each.group):
        if group:
            items = (
                f"{each.label} {each.value}" + (f"/{each.limit}" if each.limit is not None else "")
                for each in members
            )
            screen.say(", ".join(items), lead=(f"{group}: ", "dim"), indent=indent)
        else:
            for each in members:
                screen.say(str(each.value), lead=(f"{each.label}: ", "dim"), indent=indent)


def _heading(card: Card, width: int = 0) -> list[Cell]:
    return [
        (padded(card.name, width), "bold"),
        *((alert.upper(), "bold red") for alert in card.alerts),
    ]


def _cards(screen: Screen, cards: Sequence[Card], whole: bool) -> None:
    widths: dict[str, int] = {}
    for reading in (
        each for card in cards if not card.gone for each in card.readings if _is_gauge(each)
    ):
        widths[reading.label] = max(widths.get(reading.label, 0), len(_gauge(reading)))
    for card in sorted(cards, key=lambda card: card.gone):
        screen.flow([*_heading(card), (card.caption, "dim")], hang=2)
        if whole or not card.gone:
            _readings(screen, card.readings, widths, 2, whole)


def _foe(screen: Screen, card: Card, width: int) -> None:
    shown = [each for each in card.readings if each.glance and not card.gone]
    gauges = [
        (_gauge(each) + (" marked" if each is shown[0] else ""), "")
        for each in shown
        if _is_gauge(each)
    ]
    others = [(str(each.value), "magenta") for each in shown if not _is_gauge(each)]
    screen.flow(
        [*_heading(card, width), *gauges, *others, ("" if card.gone else card.caption, "dim")],
        hang=2,
    )
