"""Works out what a character attacks with, and every bonus to its attack and damage rolls."""

import re
from collections.abc import Collection, Iterator

from msgspec import Struct

from ledger.games.daggerheart.character import Character
from ledger.games.daggerheart.rules.guards import require_targetable
from ledger.games.daggerheart.standing import Numbers, Standing, standing_steps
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
from ledger.games.daggerheart.steps import FeatureStep, is_dice
from ledger.kit import Advice, Refusal, notation, shortened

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
    return [*character.weapons, *table.companions_of(who), *character.loadout, SPELL, UNARMED]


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
    numbers = Numbers(character, character.bonus_sources)
    for source, step in _steps_for_attack(character, name, types):
        if is_dice(step.amount):
            damage_bonuses.append((source, str(step.amount)))
        elif (amount := numbers.amount(step.amount)) and step.bonus == "attack":
            attack_bonuses.append((source, amount))
        elif amount:
            damage_bonuses.append((source, f"{amount:+}"))

    proficiency = character.proficiency
    dice = with_dice_count(damage, proficiency) if damage else weapon.dice(proficiency, rolled=True)
    return WieldedWeapon(
        name=name,
        trait=weapon.trait,
        attack=tuple(attack_bonuses),
        damage=((name, dice), *damage_bonuses) if dice else (),
        types=types,
    )


def _steps_for_attack(
    character: Character, name: str, types: Collection[DamageType]
) -> Iterator[tuple[str, FeatureStep]]:
    """Yield each bonus of a feature or a consumable that counts in this attack, with its source."""
    waiting = [
        Standing(effect, step) for effect, boon in character.boons.items() for step in boon.waiting
    ]
    weapon = character.weapons.get(name)
    for held in (*standing_steps(character), *waiting):
        needs = held.step.needs
        # A weapon's own feature counts only in attacks with that weapon.
        if held.step.bonus not in ("attack", "damage") or held.weapon not in ("", name):
            continue
        if needs.weapon and (
            weapon is None or (needs.weapon == "melee" and weapon.range != "Melee")
        ):
            continue
        if needs.damage in ("", *types) and Numbers(character, character.bonus_sources).are_met(
            needs
        ):
            yield held.source, held.step


def _usual_weapon(character: Character) -> str:
    """Return the name of the primary weapon, or else of the secondary, or else "Unarmed"."""
    weapons = character.weapons
    return min(weapons, key=lambda name: weapons[name].secondary, default=UNARMED)


def _as_weapon(table: Table, character: Character, name: str) -> Weapon:
    """Return an equipped weapon, or a weapon that stands for a companion, fists or a spell."""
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
