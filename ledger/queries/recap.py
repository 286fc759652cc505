"""`recap`: one session, told by scenes."""

from collections.abc import Iterator
from typing import Annotated, Any

from ledger.campaign import Campaign
from ledger.core.commands import TAKE_BACK
from ledger.core.usage import PLAYERS, Ask
from ledger.kit.query import Query
from ledger.kit.report import Block, Line
from ledger.reports import recap
from projections.recap import Recap, recaps
from projections.replay import entry_range_of


class SessionRecap(Query, tag="recap"):
    """Tell a session by scenes, in about as much as one chat message holds."""

    usage = TAKE_BACK("recap", "recap", "recap --session 2", by=PLAYERS)
    session: Annotated[int | None, Ask("This session, not the latest with play in it.")] = None

    def read(self, campaign: Campaign) -> list[Recap]:
        history = campaign.history()
        session = history.latest_played() if self.session is None else history.session(self.session)
        return list(recaps(history, entry_range_of(history, session)))

    def report(self, data: list[Recap]) -> Iterator[Block]:
        yield from recap.report(data, if_cut="The replay has every entry.")
        if not data:
            yield Line("Nothing has happened yet.")

    def as_json(self, data: list[Recap]) -> dict[str, Any]:
        return {"recaps": data}
