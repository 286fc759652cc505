"""Minions, who are defeated by any damage.

The damage also spills over: for each full X that a "Minion (X)" takes, one more of its kind falls.
"""

import re
from collections.abc import Mapping, Sequence

from ledger.games.daggerheart.commands import Damage
from ledger.games.daggerheart.commands.damage import NO_SPILL
from ledger.games.daggerheart.rules import adversaries
from ledger.games.daggerheart.rules.guards import require_numbers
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
        damage_per_minion = require_numbers(turn.table, target).tactics.minion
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


def _minions_like(table: Table, foe: str) -> list[str]:
    """Return the undefeated minions that share this adversary's stat block, lowest number first."""
    tactics = require_numbers(table, foe).tactics
    if not tactics.minion:
        return []
    minions = []
    for name in table.undefeated_foes:
        numbers = table.foes[name].numbers
        if numbers and numbers.tactics.minion and numbers.tactics.name == tactics.name:
            minions.append(name)
    return sorted(minions, key=_number_at_end)


def _number_at_end(name: str) -> int:
    """Return 3 for "Rat3", and 0 for a name that has no number."""
    return int(re.findall(r"\d{0,9}$", name)[0] or 0)
