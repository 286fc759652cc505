"""Vulnerable and Hidden, and the one extra die that sources of advantage come to."""

from collections.abc import Iterable

from ledger.games.daggerheart.character import HIDDEN, VULNERABLE, has
from ledger.games.daggerheart.commands import Throw
from ledger.games.daggerheart.events.effects import EffectEnded
from ledger.games.daggerheart.events.rolls import Reasons
from ledger.games.daggerheart.state import Table
from ledger.kit import Events

SWAYS = {VULNERABLE: 1, HIDDEN: -1}


def swaying(table: Table, roll: Throw, targets: Iterable[str]) -> Reasons:
    """The conditions that count for this roll. A secret one changes nobody's dice."""
    found = []
    for name in () if roll.plain or roll.called else targets:
        if who := table.characters.get(name) or table.foes.get(name):
            effects = (
                table.foes[name].conditions
                if name in table.foes
                else table.characters[name].effects
            )
            found += [(name, VULNERABLE)] * who.vulnerable + [(name, HIDDEN)] * has(effects, HIDDEN)
    return tuple(found)


def edge(roll: Throw, because: Reasons, target: str = "") -> int:
    """1 for advantage and -1 for disadvantage. Their sources cancel one for one."""
    sways = sum(SWAYS[condition] for name, condition in because if name == target)
    return max(-1, min(1, roll.advantage - roll.disadvantage + sways))


def effects_on(table: Table, who: str) -> dict[str, str]:
    if who in table.characters:
        return table.characters[who].effects
    foe = table.foes[who]
    return foe.conditions | (foe.numbers.effects if foe.numbers else {})


def ended(table: Table, who: str, name: str) -> EffectEnded:
    return EffectEnded(who, name, public=who in table.foes and name in table.foes[who].conditions)


def endings(table: Table, who: str) -> list[tuple[EffectEnded, str]]:
    """The event that would end each of someone's effects, and when that effect ends by itself.

    An adversary can have a condition both in the open and in secret, and each ends on its own.
    """
    if who in table.characters:
        held = [(table.characters[who].effects, False)]
    else:
        foe = table.foes[who]
        held = [(foe.conditions, True), (foe.numbers.effects if foe.numbers else {}, False)]
    return [
        (EffectEnded(who, name, public=public), until)
        for effects, public in held
        for name, until in effects.items()
    ]


def unhide(table: Table, who: str) -> Events:
    """Attacking ends Hidden."""
    yield from (event for event, _ in endings(table, who) if has([event.name], HIDDEN))
