"""`schema`: the game's commands as JSON Schema."""

from collections.abc import Iterator
from typing import Annotated, Any

from ledger import games
from ledger.campaign import Campaign
from ledger.core.commands import COPIES
from ledger.core.usage import Ask
from ledger.kit.query import Query
from ledger.kit.report import Block
from ledger.kit.schema import schema
from ledger.reports import json_text


class Schema(Query, tag="schema"):
    """Print every command of the game as JSON Schema, for your own programs."""

    usage = COPIES("schema", "schema", "schema --game jackrealms")
    needs_a_campaign = False
    game: Annotated[str, Ask("This game, rather than the campaign's.", "-g")] = ""

    def read(self, campaign: Campaign | None) -> dict[str, Any]:
        if campaign and not self.game:
            return schema(campaign.game)
        return schema(games.find(self.game or games.DEFAULT))

    def report(self, data: dict[str, Any]) -> Iterator[Block]:
        return json_text.report(data)
