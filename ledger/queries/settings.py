"""`settings`: the house rules. With KEY=VALUE, the same word is a command that changes them."""

from collections.abc import Iterator
from typing import Any

from ledger.campaign import Campaign
from ledger.core.commands import START
from ledger.core.usage import PLAYERS
from ledger.kit.query import Query
from ledger.kit.report import Block, Line
from projections.party import house_rules


class Settings(Query, tag="house-rules"):
    """Show the house rules. Given KEY=VALUE, it changes them from here on."""

    usage = START("settings", "settings", "settings massive-damage=true", by=PLAYERS)

    def read(self, campaign: Campaign) -> dict[str, Any]:
        return {"settings": campaign.state().settings, "rules": house_rules(campaign)}

    def report(self, data: dict[str, Any]) -> Iterator[Block]:
        for rule in data["rules"]:
            meaning = rule.help
            if rule.house:
                meaning += f" House value: {rule.default} is our default, not the author's."
            yield Line(f"{rule.name}={rule.value}", "strong")
            yield Line(meaning, indent=2)
        if not data["rules"]:
            yield Line("This game has no house rules to choose.")
