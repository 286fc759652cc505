"""`diff`: what differs between two moments."""

from collections.abc import Iterator
from typing import Annotated, Any

from ledger.campaign import Campaign
from ledger.core.commands import TAKE_BACK
from ledger.core.usage import PLAYERS, Ask
from ledger.kit.query import Query
from ledger.kit.report import Block, Line
from ledger.reports.changes import change_lines
from projections.changes import Change, changes


class Diff(Query, tag="diff"):
    """Show what differs between the states after two entries."""

    usage = TAKE_BACK("diff A B", "diff 12 41", by=PLAYERS)
    first: Annotated[int, Ask("The first entry's number.", shape="A", label="first entry")]
    second: Annotated[int, Ask("The second entry's number.", shape="B", label="second entry")]
    corrected: Annotated[bool, Ask("As they now stand, after undos and corrections.")] = False

    def read(self, campaign: Campaign) -> list[Change]:
        history = campaign.history()
        table_at = history.corrected_table if self.corrected else history.table
        return changes(history.game, table_at(self.first), table_at(self.second))

    def report(self, data: list[Change]) -> Iterator[Block]:
        between = f"From #{self.first} to #{self.second}"
        yield Line(f"{between}:" if data else f"{between}, nothing on the table differs.")
        yield from change_lines(data)

    def as_json(self, data: list[Change]) -> dict[str, Any]:
        return {"from": self.first, "to": self.second, "changes": data}
