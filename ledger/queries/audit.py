"""`audit`: the verdict on one entry."""

from collections.abc import Iterator
from typing import Annotated, Any

from ledger.campaign import Campaign
from ledger.core.commands import DISPUTES
from ledger.core.refusals import Damaged
from ledger.core.usage import PLAYERS, Ask
from ledger.kit.query import Query
from ledger.kit.report import Block
from ledger.reports import audit
from projections.audit import Altered, Audit, audit_or_altered


class AuditEntry(Query, tag="audit"):
    """Give the verdict on one entry, then its dice, its rule and its proof."""

    usage = DISPUTES("audit N", "audit 41", by=PLAYERS)
    entry: Annotated[int, Ask("The entry's number.")]

    def read(self, campaign: Campaign) -> Audit | Altered:
        return audit_or_altered(campaign, self.entry)

    def report(self, data: Audit | Altered) -> Iterator[Block]:
        return audit.report(data)

    def as_json(self, data: Audit | Altered) -> dict[str, Any]:
        return audit.as_json(data)

    def raise_fault(self, data: Audit | Altered) -> None:
        if isinstance(data, Altered):
            raise Damaged(data.at, data.fault)
