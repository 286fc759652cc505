"""Works out whether a roll has advantage or disadvantage against each of its targets."""

from collections.abc import Iterable

from ledger.games.daggerheart.character import HIDDEN, VULNERABLE, has_condition
from ledger.games.daggerheart.commands import DualityRoll
from ledger.games.daggerheart.events.rolls import Conditions
from ledger.games.daggerheart.state import Table

# A roll's "edge" is one of these three.
ADVANTAGE = 1
NO_EDGE = 0
DISADVANTAGE = -1

# a target's condition -> the edge that it gives to rolls against that target
EDGE_OF_CONDITION = {VULNERABLE: ADVANTAGE, HIDDEN: DISADVANTAGE}


def target_conditions(table: Table, roll: DualityRoll, targets: Iterable[str]) -> Conditions:
    """Return the targets' conditions that give this roll advantage or disadvantage.

    An adversary's secret conditions do not count, because an extra die would give them away.
    """
    if roll.plain or roll.called:
        return ()
    conditions = []
    for name in targets:
        if name in table.characters:
            is_vulnerable = table.characters[name].vulnerable
            effects = table.characters[name].effects
        elif name in table.foes:
            is_vulnerable = table.foes[name].vulnerable
            effects = table.foes[name].conditions
        else:
            effects = table.companions[name].effects
            is_vulnerable = has_condition(effects, VULNERABLE)
        if is_vulnerable:
            conditions.append((name, VULNERABLE))
        if has_condition(effects, HIDDEN):
            conditions.append((name, HIDDEN))
    return tuple(conditions)


def edge_against(target: str, roll: DualityRoll, conditions: Conditions) -> int:
    """Return the edge against one target. Each disadvantage cancels one advantage."""
    balance = roll.advantage - roll.disadvantage
    for name, condition in conditions:
        if name == target:
            balance += EDGE_OF_CONDITION[condition]
    if balance == 0:
        return NO_EDGE
    return ADVANTAGE if balance > 0 else DISADVANTAGE
