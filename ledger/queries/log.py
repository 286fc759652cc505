"""`log`: the entries, as a list or as a tree."""

from collections.abc import Iterator
from typing import Annotated, Any, Self

from msgspec import to_builtins
from msgspec.structs import replace

from ledger.campaign import Campaign
from ledger.core.commands import TAKE_BACK
from ledger.core.refusals import BadUsage
from ledger.core.usage import PLAYERS, Ask
from ledger.kit.query import Query
from ledger.kit.report import Block, Line
from ledger.queries.fields import Positive, SessionNumber
from ledger.reports import log_graph
from ledger.reports.entries import entry_line
from projections.log import Sought, log
from projections.log_graph import graph


class Log(Query, tag="log"):
    """List the entries in force, a line each."""

    usage = TAKE_BACK(
        "log",
        "log --last 10",
        "log --who mira --kind roll --session 2",
        "log --graph --last 20",
        by=PLAYERS,
    )
    session: SessionNumber = None
    who: Annotated[
        str | None, Ask("Only entries about this person.", shape="NAME", names="character")
    ] = None
    kind: Annotated[str | None, Ask("Only this command, such as roll, rest or note.")] = None
    find: Annotated[str | None, Ask("Only entries that hold this text.", shape="TEXT")] = None
    last: Annotated[Positive | None, Ask("Only the latest N.", label="number of entries")] = None
    everything: Annotated[bool, Ask("Add the undos and what they undid.", "--all")] = False
    graph: Annotated[bool, Ask("Draw what was undone as branches, newest first.")] = False

    def read(self, campaign: Campaign) -> Iterator[Any]:
        """Return the graph's nodes, or else the entries in words."""
        if not self.graph:
            sought = Sought(
                self.session, self.who, self.kind, self.find, self.last, self.everything
            )
            return log(campaign, sought)
        if self.who or self.kind or self.find:
            raise BadUsage(
                "--graph draws every entry, so it takes no --who, --kind or --find.",
                "--session and --last shorten it.",
            )
        return graph(campaign, self.session, self.last)

    def report(self, data: Iterator[Any]) -> Iterator[Block]:
        if self.graph:
            yield from log_graph.report(data)
            return
        is_empty = True
        for told in data:
            is_empty = False
            yield replace(entry_line(told), greppable=True)
        if is_empty:
            yield Line("No entry fits.")

    def as_json(self, data: Iterator[Any]) -> dict[str, Any]:
        if not self.graph:
            return {"entries": data}
        entries = (
            to_builtins(node.told) | {"base": node.base, "in_force": node.in_force} for node in data
        )
        return {"entries": entries}

    def limited_to(self, lines: int) -> Self:
        """Limit the log to its newest entries, since those are the ones that people want."""
        return self if self.last else replace(self, last=lines)
