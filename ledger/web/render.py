"""Draws a report as HTML. `templates/report.html` has a macro for each kind of block."""

from collections.abc import Iterable
from itertools import groupby

from markupsafe import Markup

from ledger.kit.query import Query
from ledger.kit.report import Advice, Block, Line, Pause
from ledger.web import buttons, templating
from ledger.web.links import Seat

TEMPLATE = "report.html"
# These macros draw a whole run of neighbouring blocks at once.
MACROS_FOR_RUNS = ("list", "verbatim")


def draw(blocks: Iterable[Block], seat: Seat | None = None) -> Markup:
    """Return the blocks as HTML. With no seat, as in an exported file, there is nothing to tap."""
    parts = []
    shown = (block for block in blocks if not isinstance(block, Pause))
    for macro, run in groupby(shown, _macro_name):
        if macro in MACROS_FOR_RUNS:
            parts.append(templating.render_macro(TEMPLATE, macro, list(run), seat))
            continue
        for block in run:
            if isinstance(block, Advice):
                parts.append(_draw_advice(block, seat))
            else:
                parts.append(templating.render_macro(TEMPLATE, macro, block, seat))
    return Markup("").join(parts)


def _macro_name(block: Block) -> str:
    if isinstance(block, Line) and block.bullet:
        return "list"
    return type(block).__name__.lower()


def _draw_advice(advice: Advice, seat: Seat | None) -> Markup:
    command_buttons = []
    query_lines = []
    if seat and seat.can_act:
        command_buttons = buttons.suggested(advice.commands, gm=seat.is_gm)
    elif seat:
        # A watcher cannot send a button's command, but can follow a hyperlink to the Ask page.
        queries = [command for command in advice.commands if issubclass(command.command, Query)]
        query_lines = [" ".join(query.words()) for query in queries]
    return templating.render_macro(TEMPLATE, "advice", advice, command_buttons, query_lines)
