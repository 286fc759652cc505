"""`log`: the entries, as a list or as a tree."""

from collections.abc import Iterator
from itertools import groupby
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
from projections.log import Found, Sought, log, search
from projections.log_graph import graph
from projections.occasions import occasion_in_words


class Log(Query, tag="log"):
    """List the entries in force, a line each."""

    usage = TAKE_BACK(
        "log",
        "log --last 10",
        "log --who mira --kind roll --session 2",
        'log --find "mira nat 12"',
        "log --graph --last 20",
        by=PLAYERS,
    )
    session: SessionNumber = None
    who: Annotated[
        str | None,
        Ask(
            "Only entries about this person, and notes that name them.",
            shape="NAME",
            names="character",
        ),
    ] = None
    kind: Annotated[str | None, Ask("Only this command, such as roll, rest or note.")] = None
    find: Annotated[
        str | None, Ask("Search for words, an entry (#41) or a face (nat 20).", shape="TEXT")
    ] = None
    last: Annotated[Positive | None, Ask("Only the latest N.", label="number of entries")] = None
    everything: Annotated[bool, Ask("Add the undos and what they undid.", "--all")] = False
    graph: Annotated[bool, Ask("Draw what was undone as branches, newest first.")] = False

    @property
    def is_a_search(self) -> bool:
        return bool(self.who or self.find)

    def read(self, campaign: Campaign) -> Iterator[Any]:
        """Return the graph's nodes, a search's results, or else the entries in words."""
        if not self.graph:
            sought = Sought(
                self.session, self.who, self.kind, self.find, self.last, self.everything
            )
            return search(campaign, sought) if self.is_a_search else log(campaign, sought)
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
        for line in _results(data) if self.is_a_search else map(entry_line, data):
            is_empty = False
            yield replace(line, greppable=True)
        if is_empty:
            yield Line("No entry fits.")

    def as_json(self, data: Iterator[Any]) -> dict[str, Any]:
        if not self.graph:
            return {"entries": map(_result_as_json, data) if self.is_a_search else data}
        entries = (
            to_builtins(node.told) | {"base": node.base, "in_force": node.in_force} for node in data
        )
        return {"entries": entries}

    def limited_to(self, lines: int) -> Self:
        """Limit the log to its newest entries, since those are the ones that people want."""
        return self if self.last else replace(self, last=lines)


def _results(results: Iterator[Found]) -> Iterator[Line]:
    for occasion, run in groupby(results, lambda found: found.occasion):
        yield Line(occasion_in_words(occasion), "strong")
        for told, effects, _ in run:
            yield replace(entry_line(told), text=" ".join((told.text, *effects)))


def _result_as_json(found: Found) -> dict[str, Any]:
    session, _, date = found.occasion
    more = {"effects": found.effects, "session": session, "date": date or None}
    return {**to_builtins(found.told), **more}
