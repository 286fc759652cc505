"""Works out whether a roll has advantage or disadvantage against each of its targets."""

from collections import Counter
from collections.abc import Iterable
from typing import TypeVar

from msgspec.structs import replace

from ledger.games.daggerheart import holdings
from ledger.games.daggerheart.character import HIDDEN, VULNERABLE
from ledger.games.daggerheart.commands import DualityRoll
from ledger.games.daggerheart.events.rolls import Conditions
from ledger.games.daggerheart.situation import Situation
from ledger.games.daggerheart.state import Table

# A roll's "edge" is one of these three.
ADVANTAGE = 1
NO_EDGE = 0
DISADVANTAGE = -1

# a target's condition -> the edge that it gives to rolls against that target
EDGE_OF_CONDITION = {VULNERABLE: ADVANTAGE, HIDDEN: DISADVANTAGE}

EASY_TO_HIT = "easy to hit"
# a target's bonus -> how it is told, in place of a condition
WORDS_FOR_BONUS = {"advantage-against": EASY_TO_HIT, "disadvantage-against": "hard to hit"}

R = TypeVar("R", bound=DualityRoll)


def target_conditions(
    table: Table, roll: DualityRoll, targets: Iterable[str], *, is_attack: bool = False
) -> Conditions:
    """Return the targets' conditions that give this roll advantage or disadvantage.

    An adversary's secret conditions do not count, because an extra die would give them away.
    """
    if roll.plain or roll.called:
        return ()
    conditions = []
    for name in targets:
        conditions += [
            (name, each) for each in EDGE_OF_CONDITION if holdings.is_under(table, name, each)
        ]
        if is_attack:
            attack = Situation("", ("attack",), (name,))
            for held in holdings.steps_that_count(
                table, name, attack, WORDS_FOR_BONUS, public=True
            ):
                conditions.append((name, f"{WORDS_FOR_BONUS[held.step.bonus]} ({held.source})"))
    return tuple(conditions)


def with_own_edges(
    table: Table, roll: R, situation: Situation
) -> tuple[R, tuple[tuple[str, str], ...]]:
    """Return a roll with the advantage and disadvantage of its roller's features and effects.

    Return each of those too, as its source and "advantage" or "disadvantage".
    """
    kinds = ("advantage", "disadvantage", "no-disadvantage")
    edges = [
        (held.source, held.step.bonus)
        for held in holdings.steps_that_count(table, situation.who, situation, kinds)
    ]
    if not edges or roll.called:
        return roll, ()
    counts = Counter(kind for _, kind in edges)
    is_spared = counts["no-disadvantage"] > 0
    roll = replace(
        roll,
        advantage=roll.advantage + counts["advantage"],
        disadvantage=0 if is_spared else roll.disadvantage + counts["disadvantage"],
    )
    counted = ("advantage",) if is_spared else ("advantage", "disadvantage")
    return roll, tuple((source, kind) for source, kind in edges if kind in counted)


def without_those_ignored(table: Table, conditions: Conditions, roll: Situation) -> Conditions:
    """Leave out the conditions that give disadvantage, if a feature spares the roller that."""
    if not holdings.steps_that_count(table, roll.who, roll, ("no-disadvantage",)):
        return conditions
    return tuple((name, condition) for name, condition in conditions if _is_easier(condition))


def _is_easier(condition: str) -> bool:
    return condition == VULNERABLE or condition.startswith(EASY_TO_HIT)


def edge_against(target: str, roll: DualityRoll, conditions: Conditions) -> int:
    """Return the edge against one target. Each disadvantage cancels one advantage."""
    balance = roll.advantage - roll.disadvantage
    for name, condition in conditions:
        if name == target:
            balance += ADVANTAGE if _is_easier(condition) else DISADVANTAGE
    if balance == 0:
        return NO_EDGE
    return ADVANTAGE if balance > 0 else DISADVANTAGE
