"""`luck`: the short answer to who is luckiest. `stats` gives the long one."""

from collections.abc import Iterator
from typing import Any

from ledger.campaign import Campaign
from ledger.core.commands import DISPUTES
from ledger.core.usage import PLAYERS
from ledger.kit.query import Query
from ledger.kit.report import Block, Gap
from ledger.queries.fields import Roller, SessionNumber
from ledger.reports import fairness, luck
from projections.stats import Stats, stats


class WhoIsLuckiest(Query, tag="luck"):
    """Say who is luckiest, and judge the dice, in a few lines."""

    usage = DISPUTES("luck [NAME]", "luck", "luck mira --session 3", by=PLAYERS)
    name: Roller = None
    session: SessionNumber = None

    def read(self, campaign: Campaign) -> Stats:
        return stats(campaign, self.name, self.session)

    def report(self, data: Stats) -> Iterator[Block]:
        yield from luck.report(data)
        if data.dice:
            yield Gap()
            yield from fairness.sparklines(data.dice)

    def as_json(self, data: Stats) -> dict[str, Any]:
        answer = " ".join(luck.who_is_luckiest(data))
        return {"answer": answer, "luck": data.luck, "dice": data.dice}
