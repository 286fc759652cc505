"""`encounter list`: what is staged, with its Battle Points against the party's budget."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from ledger.games.daggerheart.commands.adversaries import FOES
from ledger.games.daggerheart.descriptions import roster
from ledger.games.daggerheart.stat_blocks import ROLES
from ledger.games.daggerheart.state import StagedFoes, Table
from ledger.kit import CampaignView, Query, counted
from ledger.kit.report import Block, Heading, Line

HEAVY_ROLES = {"bruiser", "horde", "leader", "solo"}


class Encounter(Struct, frozen=True):
    name: str
    staged: Sequence[StagedFoes]
    party_size: int
    party_tier: int

    @property
    def battle_points(self) -> int:
        """Minions cost their point for each group as large as the party, or part of one."""
        counts = dict.fromkeys(ROLES, 0)
        for group in self.staged:
            counts[group.numbers.tactics.role] += group.count
        counts["minion"] = -(-counts["minion"] // max(1, self.party_size))
        return sum(ROLES[role] * count for role, count in counts.items())

    @property
    def base_budget(self) -> int:
        return 3 * self.party_size + 2

    @property
    def adjustments(self) -> dict[str, int]:
        """Return those that follow from what is staged. An easier or harder fight is the GM's."""
        roles = [group.numbers.tactics.role for group in self.staged for _ in range(group.count)]
        adjustments = {}
        if roles.count("solo") > 1:
            adjustments["two or more Solos"] = -2
        if any(0 < group.numbers.tactics.tier < self.party_tier for group in self.staged):
            adjustments["a lower tier"] = 1
        if HEAVY_ROLES.isdisjoint(roles):
            adjustments["no Bruiser, Horde, Leader or Solo"] = 1
        return adjustments

    @property
    def budget(self) -> int:
        return self.base_budget + sum(self.adjustments.values())


class ListEncounters(Query, tag="encounter-list"):
    """List what is staged, with its Battle Points."""

    usage = FOES("encounter list")

    def read(self, campaign: CampaignView) -> list[Encounter] | None:
        if campaign.players:
            return None
        table: Table = campaign.state()
        tier = max((character.tier for character in table.party), default=1)
        return [
            Encounter(name, staged, len(table.party), tier)
            for name, staged in table.encounters.items()
        ]

    def report(self, data: list[Encounter] | None) -> Iterator[Block]:
        if data is None:
            yield Heading("What is staged is the GM's secret.")
            return
        for encounter in data:
            points = counted(encounter.battle_points, "Battle Point")
            parts = [f"{encounter.base_budget} for {counted(encounter.party_size, 'character')}"]
            parts += [f"{change:+} for {why}" for why, change in encounter.adjustments.items()]
            yield Heading(f"{encounter.name}: {points} of {encounter.budget} ({', '.join(parts)})")
            for group in encounter.staged:
                yield Line(f"{roster([group])}, {group.numbers.tactics.role}", indent=1)
        if not data:
            yield Heading("Nothing is staged.")
            yield Line("Stage an adversary with foe add NAME --in ENCOUNTER.", indent=1)

    def as_json(self, data: list[Encounter] | None) -> dict[str, Any]:
        return {"encounters": {encounter.name: _as_json(encounter) for encounter in data or ()}}


def _as_json(encounter: Encounter) -> dict[str, Any]:
    return {
        "adversaries": [
            {"name": group.name, "count": group.count, "role": group.numbers.tactics.role}
            for group in encounter.staged
        ],
        "battle_points": encounter.battle_points,
        "budget": encounter.budget,
        "adjustments": encounter.adjustments,
    }
