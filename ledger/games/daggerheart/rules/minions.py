"""Minions, who are defeated by any damage.

The damage also spills over: for each full X that a "Minion (X)" takes, one more of its kind falls.
"""

import re
from collections.abc import Mapping, Sequence

from ledger.games.daggerheart import holdings
from ledger.games.daggerheart.commands import Damage
from ledger.games.daggerheart.commands.damage import NO_SPILL
from ledger.games.daggerheart.rules import adversaries
from ledger.games.daggerheart.rules.guards import require_numbers, require_undefeated
from ledger.games.daggerheart.situation import Situation
from ledger.games.daggerheart.state import Table
from ledger.kit import Events, Omit, Refusal, Turn, counted, listed, require_distinct


def require_can_spill_to(table: Table, targets: Sequence[str], chosen: Sequence[str]) -> None:
    """Refuse unless each minion that the GM chose to fall is of the same kind as a target."""
    if list(chosen) == [NO_SPILL] and NO_SPILL not in table.foes:
        return
    require_distinct(chosen)
    candidates = dict.fromkeys(
        name
        for target in targets
        if target in table.foes
        for name in _minions_like(table, target)
        if name not in targets
    )
    for name in chosen:
        if name not in candidates:
            raise Refusal(
                f"{name} is not another standing minion of the kind that is hit.",
                f"Choose from {listed(candidates)}." if candidates else Omit(Damage, "spill"),
            )


def spill(turn: Turn[Table], damage_by_foe: Mapping[str, int], chosen: Sequence[str]) -> Events:
    """Defeat the further minions that damage spills over to. The GM may have `chosen` which."""
    defeated_count = 0
    for target, damage in damage_by_foe.items():
        damage_per_minion = damage_for_each(turn.table, target)
        if not damage_per_minion:
            continue
        candidates = _minions_like(turn.table, target)
        if chosen:
            candidates = [name for name in chosen if name in candidates]
        for name in candidates[: damage // damage_per_minion]:
            defeated_count += 1
            hp_left = require_numbers(turn.table, name).hp.free
            yield from adversaries.mark(turn, name, "hp", hp_left)

    # Refusing after the ledger has rolled would reveal the roll. In that case, if too many minions
    # were chosen, the first ones are defeated and the rest survive.
    chosen_count = sum(name in turn.table.foes for name in chosen)
    if defeated_count < chosen_count and not turn.dice.any_sealed:
        cause = f"that damage fells only {counted(defeated_count, 'more minion')}."
        raise Refusal(cause, "Name fewer.")


def damage_for_each(table: Table, foe: str) -> int:
    """Return the damage that fells each further Minion of a kind, or 0 if `foe` is no Minion."""
    require_numbers(table, foe)
    steps = holdings.steps_that_count(table, foe, Situation(foe, ()), ("minion",))
    return max((int(str(held.step.amount)) for held in steps), default=0)


def taking_part(table: Table, named: Sequence[str]) -> list[str]:
    """Return who acts as one: those who are named or, if that is only one, all of its kind."""
    kin = _of_the_same_kind(table, named[0])
    for name in named:
        require_undefeated(table, name)
        if name not in kin:
            raise Refusal(
                f"{name} is not of the same kind as {named[0]}.", "Name one kind at a time."
            )
    return list(named) if len(named) > 1 else kin


def _minions_like(table: Table, foe: str) -> list[str]:
    """Return the undefeated minions that share this adversary's stat block, lowest number first."""
    kin = _of_the_same_kind(table, foe) if damage_for_each(table, foe) else []
    return [name for name in kin if damage_for_each(table, name)]


def _of_the_same_kind(table: Table, foe: str) -> list[str]:
    kind = require_numbers(table, foe).tactics.name
    standing = {name: table.foes[name].numbers for name in table.undefeated_foes}
    kin = (name for name, numbers in standing.items() if numbers and numbers.tactics.name == kind)
    return sorted(kin, key=_number_at_end)


def _number_at_end(name: str) -> int:
    """Return 3 for "Rat3", and 0 for a name that has no number."""
    return int(re.findall(r"\d{0,9}$", name)[0] or 0)
