"""The log's tree, drawn in characters that any console has."""

from collections.abc import Iterable
from textwrap import wrap

from ledger.cli.screen import Screen
from ledger.core.text import visible
from ledger.reports.changes import flagged
from projections.graph import Node

LEAST_WIDTH = 30


def show_graph(screen: Screen, nodes: Iterable[Node], newest: int) -> None:
    node = None
    for node in nodes:
        told, rails = node.told, ["|" if running else " " for running in node.lanes]
        marks = rails.copy()
        if node.lane is None:
            marks.append("x")
        else:
            marks[node.lane] = "@" if told.entry == newest else "o" if node.in_force else "x"
        text = told.text + (f" Note: {told.note}" if told.note else "") + flagged(told)
        lead = f"{' '.join(marks)}  #{told.entry} "
        # In a pipe a line is never wrapped, so that grep finds it whole.
        width = max(screen.width - len(lead), LEAST_WIDTH)
        for line in wrap(visible(text), width) if screen.is_terminal else (text,):
            screen.say(line, "" if node.in_force else "dim", lead=(lead, "cyan"), wrap=False)
            lead = " ".join(rails if node.base else ()).ljust(len(lead))
        if node.join:
            screen.say(_joining(rails, *node.join), "cyan", wrap=False)
    if node and node.told.entry > 1:
        screen.say("~", "cyan")


def _joining(rails: list[str], kept: int, ending: int) -> str:
    """As in `|/`, or `|_|/` across a lane that goes on."""
    row = list(" ".join(rails))
    for at in range(2 * kept + 1, 2 * ending - 1):
        row[at] = row[at].replace(" ", "_")
    row[2 * ending - 1 : 2 * ending + 1] = "/ "
    return "".join(row)
