"""`receipt`: a line that lets anyone check later that the history was not rewritten."""

from collections.abc import Iterator

from ledger.campaign import Campaign
from ledger.core.commands import PROOF
from ledger.core.usage import PLAYERS
from ledger.kit.query import Query
from ledger.kit.report import Block, Verbatim


class Receipt(Query, tag="receipt"):
    """Print one short line for the group chat, which pins the history so far.

    `verify --receipt`, or the checker page in a browser, holds an export against it.
    """

    usage = PROOF("receipt", by=PLAYERS)
    public = True

    def read(self, campaign: Campaign) -> dict[str, str]:
        return {"receipt": campaign.receipt()}

    def report(self, data: dict[str, str]) -> Iterator[Block]:
        yield Verbatim(data["receipt"])
