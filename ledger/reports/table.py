"""The block that shows the party, the adversaries and the countdowns."""

from collections.abc import Iterable
from itertools import groupby

from ledger.kit.report import Block
from ledger.mechanics.panel import Card, Panel, Reading
from ledger.reports.changes import amount
from projections.countdowns import Clock


class TableView(Block):
    """The status display. Each front end draws it in its own way: as boxes, cards or lines."""

    panel: Panel
    clocks: tuple[Clock, ...] = ()
    whole_sheet: bool = False  # `panel` has one character or adversary, shown in full
    partial: bool = False  # only differences from another state, so the party may be empty


def card_in_words(card: Card, *, whole_sheet: bool = False) -> str:
    """Return a card's alerts and values on one line, without its name."""
    parts = [alert.upper() for alert in card.alerts]
    if whole_sheet:
        parts.append(card.caption)
    if whole_sheet or not card.gone:
        parts.append(readings_in_words(card.readings, whole_sheet=whole_sheet))
    return " · ".join(filter(None, parts))


def readings_in_words(readings: Iterable[Reading], *, whole_sheet: bool = False) -> str:
    shown = (r for r in readings if (r.glance or whole_sheet) and r.value != "")
    parts = []
    for group, members in groupby(shown, key=lambda reading: reading.group):
        values = [f"{reading.label} {amount(reading)}" for reading in members]
        parts += [f"{group}: {', '.join(values)}"] if group else values
    return " · ".join(parts)
