"""`encounter list`: what is staged, with its Battle Points against the party's budget."""

from collections.abc import Iterator
from typing import Any

from ledger.games.daggerheart.commands.adversaries import FOES
from ledger.games.daggerheart.descriptions import roster
from ledger.games.daggerheart.encounters import Encounter, staged_encounters
from ledger.kit import CampaignView, Query, counted
from ledger.kit.report import Block, Heading, Line


class ListEncounters(Query, tag="encounter-list"):
    """List what is staged, with its Battle Points."""

    usage = FOES("encounter list")

    def read(self, campaign: CampaignView) -> list[Encounter] | None:
        if campaign.players:
            return None
        return staged_encounters(campaign.state())

    def report(self, data: list[Encounter] | None) -> Iterator[Block]:
        if data is None:
            yield Heading("What is staged is the GM's secret.")
            return
        for encounter in data:
            points = counted(encounter.battle_points, "Battle Point")
            terms = ", ".join(encounter.budget_terms)
            yield Heading(f"{encounter.name}: {points} of {encounter.budget} ({terms})")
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
