"""`status`: the table in one glance, or one whole sheet."""

from collections.abc import Iterator
from typing import Annotated, Any

from ledger.campaign import Campaign
from ledger.core.commands import AT_THE_TABLE
from ledger.core.hints import Suggest
from ledger.core.text import numbered
from ledger.core.usage import PLAYERS, Ask
from ledger.kit.query import Query
from ledger.kit.report import Advice, Block, Gap, Heading, Line, Row, Rows
from ledger.mechanics.panel import Card
from ledger.reports.changes import change_lines
from ledger.reports.table import TableView
from projections.party import LaterChanges, Status, status


class TableStatus(Query, tag="status"):
    """Show the table in one glance, or one character's whole sheet."""

    usage = AT_THE_TABLE(
        "status [NAME]", "status", "status mira --at 41", "status --at 41 --corrected", by=PLAYERS
    )
    name: Annotated[str | None, Ask("Only this one's whole sheet.", names="character")] = None
    at: Annotated[int | None, Ask("As it stood after this entry.")] = None
    corrected: Annotated[
        bool,
        Ask(
            "With --at: as it now stands, after undos and corrections.",
            title="As it now stands, after undos and corrections",
        ),
    ] = False

    def read(self, campaign: Campaign) -> Status:
        return status(campaign, self.at, self.name, corrected=self.corrected)

    def report(self, data: Status) -> Iterator[Block]:
        yield Heading(f"{title(data)} · #{data.entry}")
        if self.name is None:
            yield TableView(data.panel, data.clocks)
        else:
            yield TableView(data.panel, whole_sheet=True)
            yield from _workings(data.panel.party[0])
        for name, text in data.texts:
            yield Gap()
            yield Line(text, lead=f"{name}:", indent=1)
        yield from open_disputes(data)
        if data.later_changes:
            yield from _changed_since(data, data.later_changes)

    def as_json(self, data: Status) -> dict[str, Any]:
        return data.facts


def _workings(card: Card) -> Iterator[Block]:
    if workings := card.workings():
        yield Gap()
        yield Line("Where the numbers come from", "strong", indent=1)
        yield Rows(tuple(Row(label, (working,)) for label, working in workings), indent=1)


def title(status: Status) -> str:
    session = "between sessions" if status.session is None else f"session {status.session}"
    if status.session_title:
        session += f": {status.session_title}"
    return f"{status.campaign} · {status.game} · {session}"


def open_disputes(status: Status) -> Iterator[Block]:
    if status.open_disputes:
        # Loaded only here, since it brings the audit's code, and `status` has to start quickly.
        from ledger.queries.disputes import Disputes

        yield Gap()
        text = f"Open disputes on {numbered(status.open_disputes)}"
        yield Advice(text, (Suggest(Disputes),), "warning")


def _changed_since(status: Status, later_changes: LaterChanges) -> Iterator[Block]:
    if status.corrected:
        which, other = "as it now stands", "Leave out --corrected for the table as it was played."
    else:
        which, other = "as it was played", "Add --corrected for the table as it now stands."
    later = numbered(later_changes.by)
    yield Gap()
    yield Line(f"This is #{status.entry} {which}. Later, {later} changed it:", "warning")
    yield from change_lines(later_changes.changes)
    yield Line(other, "quiet")
