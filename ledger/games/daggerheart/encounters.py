"""Works out what a staged encounter costs in Battle Points, and the party's budget for it."""

from collections.abc import Sequence

from msgspec import Struct

from ledger.games.daggerheart.stat_blocks import ROLES
from ledger.games.daggerheart.state import StagedFoes, Table
from ledger.kit import counted

HEAVY_ROLES = {"bruiser", "horde", "leader", "solo"}


class Encounter(Struct, frozen=True):
    name: str
    staged: Sequence[StagedFoes]
    party_size: int
    party_tier: int

    @property
    def minion_group_size(self) -> int:
        return max(1, self.party_size)

    def price_of(self, role: str) -> str:
        """Say what adversaries of a role cost, as in "4 points each"."""
        size = self.minion_group_size if role == "minion" else 1
        return f"{counted(ROLES[role], 'point')} {'each' if size == 1 else f'for {size}'}"

    @property
    def battle_points(self) -> int:
        """Minions cost their point for each group as large as the party, or part of one."""
        counts = dict.fromkeys(ROLES, 0)
        for group in self.staged:
            counts[group.numbers.tactics.role] += group.count
        counts["minion"] = -(-counts["minion"] // self.minion_group_size)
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
        if roles and HEAVY_ROLES.isdisjoint(roles):
            adjustments["no Bruiser, Horde, Leader or Solo"] = 1
        return adjustments

    @property
    def budget(self) -> int:
        return self.base_budget + sum(self.adjustments.values())

    @property
    def budget_terms(self) -> list[str]:
        """Say how the budget adds up."""
        changes = (f"{change:+} for {why}" for why, change in self.adjustments.items())
        return [f"{self.base_budget} for {counted(self.party_size, 'character')}", *changes]


def encounter_called(table: Table, name: str) -> Encounter:
    """Return an encounter, which is empty if nothing is staged under that name."""
    tier = max((character.tier for character in table.party), default=1)
    return Encounter(name, table.encounters.get(name, ()), len(table.party), tier)


def staged_encounters(table: Table) -> list[Encounter]:
    return [encounter_called(table, name) for name in table.encounters]
