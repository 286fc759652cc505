"""`disputes`: every dispute, and how it was settled."""

from collections.abc import Iterator
from typing import Any

from ledger.campaign import Campaign
from ledger.core.commands import DISPUTES
from ledger.core.hints import Suggest
from ledger.core.usage import PLAYERS
from ledger.kit.query import Query
from ledger.kit.report import Advice, Block, Line
from ledger.queries.audit import AuditEntry
from ledger.reports import disputes as wording
from projections.disputes import DisputeRecord, disputes


class Disputes(Query, tag="disputes"):
    """List the disputes, open ones first."""

    usage = DISPUTES("disputes", by=PLAYERS)

    def read(self, campaign: Campaign) -> list[DisputeRecord]:
        return disputes(campaign)

    def report(self, data: list[DisputeRecord]) -> Iterator[Block]:
        for dispute in data:
            yield Line(dispute.about, entry=dispute.entry)
            yield Line(wording.in_words(dispute), "warning" if dispute.open else "plain", indent=2)
        if not data:
            yield Line("Nothing has been disputed.")
        elif data[0].open:
            audit = Suggest(AuditEntry, entry=data[0].entry)
            yield Advice("The GM can uphold, strike or correct it. Look first", (audit,))

    def as_json(self, data: list[DisputeRecord]) -> dict[str, Any]:
        return {"disputes": list(map(wording.as_json, data))}
