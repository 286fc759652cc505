"""What a character attacks with, and all that adds to it."""

from typing import NamedTuple

from ledger.games.daggerheart.rules.guards import require_in_reach
from ledger.games.daggerheart.stat_blocks import (
    PHYSICAL,
    SPELL,
    SPELLCAST,
    UNARMED,
    DamageType,
    Weapon,
    scaled,
)
from ledger.games.daggerheart.state import Table


class Arms(NamedTuple):
    name: str
    trait: str
    attack: tuple[tuple[str, int], ...]
    damage: tuple[tuple[str, str], ...]  # nothing, if it is not known
    types: tuple[DamageType, ...]


def choices(table: Table, who: str | None) -> list[str]:
    if who not in table.characters:
        return []
    character = table.characters[who]
    companions = (name for name, each in table.companions.items() if each.owner == who)
    return [*character.weapons, *companions, *character.loadout, SPELL, UNARMED]


def wielded(table: Table, who: str, name: str | None, damage: str = "") -> Arms:
    """By default the primary weapon. `damage` takes the place of its own."""
    character = table.characters[who]
    by_place = sorted(character.weapons, key=lambda each: character.weapons[each].secondary)
    name = name or next(iter(by_place), UNARMED)
    if name in character.weapons:
        weapon = character.weapons[name]
    elif name in table.companions:
        require_in_reach(table, name)
        weapon = Weapon(SPELLCAST, table.companions[name].damage, table.companions[name].types)
    elif name == UNARMED:
        weapon = Weapon(max("strength", "finesse", key=character.trait), "d4", PHYSICAL)
    else:
        weapon = Weapon(SPELLCAST, "", ("magic",))
    is_primary = name in character.weapons and not weapon.secondary
    attack, extra = [], []
    for source, bonuses in character.sources:
        other = character.weapons.get(source)
        if bonuses.attack and (other is None or other is weapon):
            attack.append((source, bonuses.attack))
        # A secondary weapon's bonus is to the primary's damage.
        if bonuses.damage and (other is None or is_primary):
            extra.append((source, f"{bonuses.damage:+}"))
    proficiency = character.proficiency
    dice = scaled(damage, proficiency) if damage else weapon.dice(proficiency, rolled=True)
    types = weapon.types[:1] if weapon.either else weapon.types
    return Arms(name, weapon.trait, tuple(attack), ((name, dice), *extra) if dice else (), types)
