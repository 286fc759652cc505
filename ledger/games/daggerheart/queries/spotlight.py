"""`spotlight` with no name: who has had the spotlight least in this session."""

from collections.abc import Iterator

from ledger.games.daggerheart.commands.adversaries import FOES
from ledger.games.daggerheart.state import Table
from ledger.kit import PLAYERS, CampaignView, Query, counted, listed
from ledger.kit.report import Block, Heading, Line


class ShowSpotlight(Query, tag="spotlight-turns"):
    """Show who has had the spotlight least, by their action rolls in this session."""

    usage = FOES("spotlight", by=PLAYERS)

    def read(self, campaign: CampaignView) -> dict[str, int]:
        table: Table = campaign.state()
        rolls = {member.name: table.action_rolls.get(member.name, 0) for member in table.party}
        return dict(sorted(rolls.items(), key=lambda each: each[1]))

    def report(self, data: dict[str, int]) -> Iterator[Block]:
        least = [name for name, rolls in data.items() if rolls == min(data.values())]
        if len(least) == len(data):
            yield Heading("Nobody has had the spotlight less than the others.")
        else:
            yield Heading(f"Least in the spotlight: {listed(least)}.")
        for name, rolls in data.items():
            yield Line(f"{name}: {counted(rolls, 'action roll')}", indent=1)
