"""Draws a report as HTML. `templates/report.html` has a macro for each kind of block."""

from collections.abc import Iterable
from itertools import groupby

from markupsafe import Markup

from ledger.kit.report import Advice, Block, Gap, Line, Pause
from ledger.web import buttons, templating
from ledger.web.links import Seat


def draw(blocks: Iterable[Block], seat: Seat | None = None) -> Markup:
    """Without a seat, as in an exported file, nothing is a link or a button."""
    macros = templating.environment.get_template("report.html").module
    parts = []
    for kind, run in groupby(blocks, _kind):
        if kind in ("list", "verbatim"):
            parts.append(getattr(macros, kind)(list(run), seat))
        elif kind == "advice":
            parts += [macros.advice(block, _buttons(block, seat)) for block in run]  # type: ignore[attr-defined]
        elif kind:
            parts += [getattr(macros, kind)(block, seat) for block in run]
    return Markup("").join(map(Markup, parts))


def _kind(block: Block) -> str:
    """Return the name of a block's macro. Neighbouring list items share a list."""
    if isinstance(block, Gap | Pause):
        return ""
    if isinstance(block, Line) and block.bullet:
        return "list"
    return type(block).__name__.lower()


def _buttons(block: Block, seat: Seat | None) -> list[buttons.Button]:
    if seat and (seat.is_gm or seat.is_player) and isinstance(block, Advice):
        return buttons.suggested(block.commands, gm=seat.is_gm)
    return []
