"""The templates, and the little geometry that they draw with."""

import math
from collections.abc import Iterator
from importlib.resources import files
from itertools import groupby
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ledger.core.hints import for_a_page
from ledger.core.text import numbered, visible
from ledger.mechanics.panel import Panel, Reading
from ledger.reports.changes import amount, caption, in_words
from projections.countdowns import Clock
from projections.recap import Series

MOST_BOXES = 24
RING = 2 * math.pi * 16


def _as_text(value: Any) -> Any:
    return visible(value) if type(value) is str else value


def sentence(cause: str) -> str:
    return f"{cause[:1].upper()}{cause[1:]}"


def ring(clock: Clock) -> list[tuple[str, str, bool]]:
    """A clock's segments, as (dash pattern, offset, whether it is solid)."""
    size = max(clock.start, clock.value, 1)
    if size > MOST_BOXES:
        arcs = [(0.0, RING, False), (0.0, RING * clock.shown / size, True)]
    else:
        arcs = [
            (RING * at / size, RING / size - 2 * (size > 1), at < clock.shown) for at in range(size)
        ]
    return [(f"{length:.2f} {RING:.2f}", f"{-start:.2f}", left) for start, length, left in arcs]


def steps(series: Series, top: int) -> str:
    """An SVG path that holds each value until the next, one unit to a beat and 100 high."""
    path, move = [], "M"
    for value, run in groupby(enumerate(series.values), key=lambda pair: pair[1]):
        beats = [at for at, _ in run]
        if value is not None:
            path.append(f"{move}{beats[0]} {100 - 100 * value / top:.1f}H{beats[-1] + 1}")
        move = "M" if value is None else "L"
    return "".join(path)


def is_gauge(reading: Reading) -> bool:
    return isinstance(reading.value, int) and not reading.group


templates = Environment(
    loader=PackageLoader("ledger.web"),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=_as_text,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.globals |= {
    "in_words": in_words,
    "amount": amount,
    "caption": caption,
    "sentence": sentence,
    "numbered": numbered,
    "for_a_page": for_a_page,
    "ring": ring,
    "steps": steps,
    "most_boxes": MOST_BOXES,
}
templates.tests["gauge"] = is_gauge


def render(name: str, /, **context: Any) -> str:
    return templates.get_template(name).render(context)


def macro(name: str, *arguments: Any) -> Markup:
    """One of the pieces in `table_macros.html`."""
    return Markup(getattr(templates.get_template("table_macros.html").module, name)(*arguments))


def piece(name: str, *arguments: Any) -> str:
    """One of the pieces in `live_macros.html`."""
    return str(getattr(templates.get_template("live_macros.html").module, name)(*arguments))


def static(name: str) -> str:
    return files("ledger.web").joinpath("static", name).read_text("utf-8")


def blocks(panel: Panel, clocks: tuple[Clock, ...]) -> Iterator[tuple[str, str, tuple[Any, ...]]]:
    """The table in pieces that change apart: each one's key, its macro and its arguments."""
    yield "top", "top", (panel.readings, clocks)
    for card in panel.party:
        yield f"card-{card.key}", "card", (card,)
    yield "foes", "foes", (panel.foes,)
    yield "underway", "underway", (panel.in_progress, panel.owed)
