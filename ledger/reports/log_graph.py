"""Draws the log as a tree, in characters that any console has."""

from collections.abc import Iterable, Iterator

from ledger.kit.report import Verbatim
from ledger.reports.entries import bracketed
from projections.log_graph import GraphNode


def report(nodes: Iterable[GraphNode]) -> Iterator[Verbatim]:
    node = None
    for node in nodes:
        told = node.told
        lanes = ["|" if is_running else " " for is_running in node.lanes]
        margin = f"{' '.join(_with_mark(lanes, node))}  #{told.entry} "
        next_margin = " ".join(lanes) if node.base else ""
        text = f"{told.text} Note: {told.note}" if told.note else told.text
        yield Verbatim(
            text + bracketed(told.flags),
            "plain" if node.in_force else "quiet",
            margin,
            next_margin.ljust(len(margin)),
        )
        if node.join:
            yield Verbatim("", margin=_joining(lanes, *node.join))
    if node and node.told.entry > 1:
        yield Verbatim("", margin="~")


def _with_mark(lanes: list[str], node: GraphNode) -> list[str]:
    """Mark the node's lane (column): @ for the newest entry, o if it is in force, and else x."""
    if node.lane is None:
        return [*lanes, "x"]
    marked = lanes.copy()
    if node.is_newest:
        marked[node.lane] = "@"
    else:
        marked[node.lane] = "o" if node.in_force else "x"
    return marked


def _joining(lanes: list[str], kept: int, ending: int) -> str:
    """Draw one lane ending in another: `|/`, or `|_|/` across a lane that goes on."""
    row = list(" ".join(lanes))
    for column in range(2 * kept + 1, 2 * ending - 1):
        row[column] = row[column].replace(" ", "_")
    row[2 * ending - 1 : 2 * ending + 1] = "/ "
    return "".join(row)
