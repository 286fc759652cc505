"""What is staged, with its Battle Points against the party's budget."""

from collections.abc import Sequence
from typing import Any

from ledger.games.daggerheart.descriptions import roster
from ledger.games.daggerheart.stat_blocks import ROLES
from ledger.games.daggerheart.state import Staged, Table
from ledger.kit import Underway, counted
from ledger.kit.views import Seen, View

HEAVY = {"bruiser", "horde", "leader", "solo"}


def battle_points(staged: Sequence[Staged], party: int) -> int:
    """Minions cost their point for each group as large as the party, or part of one."""
    heads = dict.fromkeys(ROLES, 0)
    for each in staged:
        heads[each.numbers.tactics.role] += each.count
    heads["minion"] = -(-heads["minion"] // max(1, party))
    return sum(ROLES[role] * count for role, count in heads.items())


def adjustments(staged: Sequence[Staged], tier: int) -> dict[str, int]:
    """Those that can be read off an encounter. An easier or a harder fight is the GM's own."""
    roles = [each.numbers.tactics.role for each in staged for _ in range(each.count)]
    found = {
        "two or more Solos": -2 * (roles.count("solo") > 1),
        "a lower tier": int(any(0 < each.numbers.tactics.tier < tier for each in staged)),
        "no Bruiser, Horde, Leader or Solo": int(HEAVY.isdisjoint(roles)),
    }
    return {why: points for why, points in found.items() if points}


def look(table: Table) -> Seen:
    party, tier = len(table.party), max((each.tier for each in table.party), default=1)
    sections, facts = [], dict[str, Any]()
    for name, staged in table.encounters.items():
        points, base, changes = (
            battle_points(staged, party),
            3 * party + 2,
            adjustments(staged, tier),
        )
        budget = base + sum(changes.values())
        why = [
            f"{base} for {counted(party, 'character')}",
            *(f"{n:+} for {what}" for what, n in changes.items()),
        ]
        lines = [f"{roster([each])}, {each.numbers.tactics.role}" for each in staged]
        title = f"{name}: {counted(points, 'Battle Point')} of {budget} ({', '.join(why)})"
        sections.append(Underway(title, tuple(lines)))
        facts[name] = {
            "adversaries": [
                {"name": e.name, "count": e.count, "role": e.numbers.tactics.role} for e in staged
            ],
            "battle_points": points,
            "budget": budget,
            "adjustments": changes,
        }
    empty = Underway(
        "Nothing is staged.", ("Stage an adversary with foe add NAME --in ENCOUNTER.",)
    )
    return Seen(tuple(sections) or (empty,), {"encounters": facts})


LIST = View("encounter list", "List what is staged, with its Battle Points.", look)
