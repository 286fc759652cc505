"""Works out what a character attacks with, and every bonus to its attack and damage rolls."""

import re
from collections.abc import Iterator

from msgspec import Struct

from ledger.games.daggerheart import holdings
from ledger.games.daggerheart.character import Character
from ledger.games.daggerheart.commands import EndEffect
from ledger.games.daggerheart.holdings import Held
from ledger.games.daggerheart.moments import name_of
from ledger.games.daggerheart.rules.guards import require_targetable
from ledger.games.daggerheart.stat_blocks import (
    PHYSICAL,
    SPELL,
    SPELLCAST,
    UNARMED,
    DamageType,
    Weapon,
    with_dice_count,
)
from ledger.games.daggerheart.state import Table
from ledger.games.daggerheart.steps import Way
from ledger.kit import Advice, Refusal, Suggest, notation, shortened

# Matches any character that has no place in plain dice such as d8+3.
NOT_PLAIN_DICE = r"[^\dd\s+−-]"


class WieldedWeapon(Struct, frozen=True):
    """A weapon, spell or companion, with its wielder's Proficiency and bonuses worked in."""

    name: str
    trait: str
    attack: tuple[tuple[str, int], ...]  # (source, bonus) pairs for the attack roll
    damage: tuple[tuple[str, str], ...]  # (source, dice or bonus), dice first; empty if unknown
    types: tuple[DamageType, ...]


def weapon_choices(table: Table, who: str | None) -> list[str]:
    """Return the names of everything that a character can attack with."""
    if who not in table.characters:
        return []
    character = table.characters[who]
    features = (name for name, _, _ in attack_features(table, who) if name not in character.loadout)
    form = character.form[:1] if character.form else ()
    return [
        *form,
        *character.weapons,
        *table.companions_of(who),
        *character.loadout,
        *features,
        SPELL,
        UNARMED,
    ]


def attack_features(table: Table, who: str) -> Iterator[tuple[str, Held, Way]]:
    """Yield each way that someone can use to roll against targets, after its name."""
    for held in holdings.held_by(table, who):
        for way in held.mechanics.chosen_ways:
            if way.when == "use" and way.has_a_roll and (way.is_an_attack or way.needs_targets):
                yield name_of(held, way), held, way


def wielded(
    table: Table, who: str, name: str | None, damage: str = "", types: tuple[DamageType, ...] = ()
) -> WieldedWeapon:
    """Return the named weapon, or else the usual one. `damage` and `types` replace its own."""
    character = table.characters[who]
    name = name or _usual_weapon(character)
    weapon = _as_weapon(table, character, name)
    is_primary = name in character.weapons and not weapon.secondary

    attack_bonuses = []
    damage_bonuses = []
    companions_effects = table.companions[name].boons.items() if name in table.companions else ()
    sources = [(effect, boon.bonuses) for effect, boon in companions_effects]
    for source, bonuses in (*character.bonus_sources, *sources):
        is_from_a_weapon = source in character.weapons
        # A weapon's bonus to attack is only for its own attacks.
        if bonuses.attack and (not is_from_a_weapon or source == name):
            attack_bonuses.append((source, bonuses.attack))
        # A weapon's bonus to damage, as a secondary weapon has, is only for the primary weapon.
        if bonuses.damage and (not is_from_a_weapon or is_primary):
            damage_bonuses.append((source, f"{bonuses.damage:+}"))

    # If a weapon offers a choice of damage type, the first is the default.
    types = types or (weapon.types[:1] if weapon.either else weapon.types)
    proficiency = character.proficiency
    dice = with_dice_count(damage, proficiency) if damage else weapon.dice(proficiency, rolled=True)
    return WieldedWeapon(
        name=name,
        trait=weapon.trait,
        attack=tuple(attack_bonuses),
        damage=((name, dice), *damage_bonuses) if dice else (),
        types=types,
    )


def _usual_weapon(character: Character) -> str:
    """Return the name of a Beastform, or else of the primary weapon, the secondary or "Unarmed"."""
    if character.form and character.form[1].attack:
        return character.form[0]
    weapons = character.weapons
    return min(weapons, key=lambda name: weapons[name].secondary, default=UNARMED)


def _as_weapon(table: Table, character: Character, name: str) -> Weapon:
    """Return an equipped weapon, or a weapon that stands for a companion, fists or a spell."""
    if form := character.form:
        if name == form[0] and form[1].attack:
            return form[1].attack
        if name in character.weapons:
            leave = Suggest(EndEffect, "To drop out of it", who=character.name, effect=form[0])
            raise Refusal(f"{character.name} cannot use a weapon in a Beastform.", leave)
    if name in character.weapons:
        return character.weapons[name]
    if name in table.companions:
        require_targetable(table, name)
        companion = table.companions[name]
        return Weapon(SPELLCAST, companion.damage, companion.types)
    if name == UNARMED:
        return Weapon(max("strength", "finesse", key=character.trait), "d4", PHYSICAL)
    # The sheet does not hold the damage of a spell or a domain card.
    return Weapon(SPELLCAST, "", ("magic",))


def weapon_dice(text: str, *advice: Advice) -> str:
    """Validate damage that is rolled once per Proficiency, and tidy "1D8 + 3" into "d8+3"."""
    terms = notation.parse(text).terms
    has_single_dice = bool(terms) and all(term.dice <= 1 for term in terms)
    if not has_single_dice or re.search(NOT_PLAIN_DICE, text.lower()):
        raise Refusal(
            f"{shortened(text)!r} is not a weapon's damage: Proficiency gives the number of dice.",
            "Give one die and any flat bonus, as in d8+3.",
            *advice,
        )
    return re.sub(r"\s|0*1(?=d)", "", text.lower())
