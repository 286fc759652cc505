"""Equipping: one primary weapon, one secondary and one armor."""

import re

from msgspec.structs import replace

from ledger.games.daggerheart.character import Character
from ledger.games.daggerheart.commands import Equip, Unequip
from ledger.games.daggerheart.commands.fields import types_of
from ledger.games.daggerheart.events import gear as events
from ledger.games.daggerheart.rules.effective_numbers import with_numbers_in_play
from ledger.games.daggerheart.rules.guards import living
from ledger.games.daggerheart.stat_blocks import Armor, Bonuses, Thresholds, Weapon, thresholds_from
from ledger.games.daggerheart.state import Table
from ledger.kit import (
    Advice,
    Events,
    Fix,
    Give,
    Omit,
    Refusal,
    Step,
    Terminal,
    Turn,
    characters,
    decides,
    names,
    notation,
    same_as,
    shortened,
    tables,
)

ONLY_WEAPONS = ("trait", "damage", "type", "secondary", "powerful", "fixed")
NOT_PLAIN_DICE = r"[^\dd\s+−-]"


@decides(Equip)
def equip(turn: Turn[Table], command: Equip) -> Events:
    character, name = living(turn.table, command.who), command.name
    if command.armor or command.thresholds:
        names.require_unused(name, character.weapons, "armor")
        name = same_as(name, [*character.worn, *character.stowed]) or name
        yield with_numbers_in_play(turn.table, _worn(character, name, _armor(command)))
        return
    weapon = _weapon(command)
    names.require_unused(name, character.worn, "weapon")
    for old, held in character.weapons.items():
        if held.secondary == weapon.secondary or same_as(name, [old]):
            yield _put_away(turn.table, command.who, old)
    character = turn.table.characters[command.who]
    proficiency = character.proficiency + weapon.bonuses.proficiency
    stowed = same_as(name, character.stowed) if weapon.bonuses.armor > 0 else None
    marked = character.stowed[stowed] if stowed else 0
    yield events.WeaponEquipped(command.who, stowed or name, weapon, proficiency, marked)


@decides(Unequip)
def unequip(turn: Turn[Table], command: Unequip) -> Events:
    character = turn.table.characters[command.who]
    if command.thing in character.weapons:
        yield _put_away(turn.table, command.who, command.thing)
    else:
        level, stay = character.sheet.level, _marks_on(character, *character.weapons)
        limits = Thresholds(level, 2 * level)
        event = events.ArmorChanged(command.who, command.thing, None, limits, stay, stay)
        yield with_numbers_in_play(turn.table, event)


def _put_away(table: Table, who: str, weapon: str) -> events.WeaponUnequipped:
    return events.WeaponUnequipped(who, weapon, _marks_on(table.characters[who], weapon))


def _marks_on(character: Character, *weapons: str) -> int:
    """The marked Armor Slots that these weapons give. A shield's are the last to be marked."""
    bare = replace(character, weapons=tables.without(character.weapons, *weapons))
    return max(0, character.armor - bare.slots("armor").max)


def _cleared_a_shield(table: Table, step: Step) -> bool:
    for event in step.events:
        if isinstance(event, events.WeaponUnequipped | events.ArmorChanged):
            character = table.characters[event.who]
            if _marks_on(character, *character.weapons):
                return True
    return False


SHIELDS_KEEP_MARKS = Fix(3, "a shield now keeps the slots that are marked on it", _cleared_a_shield)


def _worn(character: Character, name: str, armor: Armor) -> events.ArmorChanged:
    # With no armor on record, the marks on the sheet are taken to be this armor's.
    is_same = name in character.worn or not (character.worn or character.sheet.unarmored)
    stay = 0 if is_same else _marks_on(character, *character.weapons)
    marked = character.armor if is_same else character.stowed.get(name, 0) + stay
    level, base = character.sheet.level, armor.thresholds
    limits = Thresholds(base.major + level, (base.severe or 0) + level)
    return events.ArmorChanged(character.name, name, armor, limits, marked, stay)


def _bonuses(listed: Bonuses, command: Equip) -> Bonuses:
    return replace(
        characters.filled(listed, command, "evasion", "attack"),
        traits=listed.traits | command.traits,
    )


def _armor(command: Equip) -> Armor:
    if given := [field for field in ONLY_WEAPONS if getattr(command, field)]:
        raise Refusal(f"{command.name} is armor, not a weapon.", Omit(command, *given))
    if command.armor is None and command.score is None:
        raise Refusal("armor needs its score.", Give(command, "score"))
    armor = command.armor or Armor(Thresholds(1, 1), 0)
    return replace(
        armor,
        thresholds=thresholds_from(command.thresholds) if command.thresholds else armor.thresholds,
        score=armor.score if command.score is None else command.score,
        bonuses=_bonuses(armor.bonuses, command),
    )


def _weapon(command: Equip) -> Weapon:
    if command.weapon is None and not (command.trait and command.damage):
        if command.trait or command.damage:
            raise Refusal(
                "a weapon needs both its trait and its damage.",
                Give(command, "damage" if command.trait else "trait"),
            )
        raise Refusal(
            f"the library has no weapon or armor called {shortened(command.name)!r}.",
            "By hand, a weapon takes its trait and damage, and armor its thresholds and score.",
            Terminal("To fill the library: ledger library add PATH"),
        )
    weapon = command.weapon or Weapon("", "")
    bonuses = _bonuses(weapon.bonuses, command)
    fixed = command.fixed or (weapon.fixed and not command.damage)
    damage = command.damage or weapon.damage
    if_fixed = Give(command, "fixed", why="if its damage does not go by Proficiency")
    return replace(
        weapon,
        trait=command.trait or weapon.trait,
        damage=_fixed_dice(damage) if fixed else weapon_dice(damage, if_fixed),
        fixed=fixed,
        types=types_of(command.type) or weapon.types,
        either=weapon.either and not command.type,
        secondary=command.secondary or weapon.secondary,
        powerful=command.powerful or weapon.powerful,
        bonuses=bonuses if command.score is None else replace(bonuses, armor=command.score),
    )


def _fixed_dice(text: str) -> str:
    """Return damage whose counted dice stay as they are written, such as 3d6+2."""
    notation.parse(text)
    if re.search(NOT_PLAIN_DICE, text.lower()):
        raise Refusal(
            f"{shortened(text)!r} is not a weapon's damage.",
            "Give its dice and any flat bonus, as in 3d6+2.",
        )
    return re.sub(r"\s", "", text.lower())


def weapon_dice(text: str, *advice: Advice) -> str:
    """A weapon's damage as it is kept: d8+3."""
    terms = notation.parse(text).terms
    if not terms or any(term.dice > 1 for term in terms) or re.search(NOT_PLAIN_DICE, text.lower()):
        raise Refusal(
            f"{shortened(text)!r} is not a weapon's damage: Proficiency gives the number of dice.",
            "Give one die and any flat bonus, as in d8+3.",
            *advice,
        )
    return re.sub(r"\s|0*1(?=d)", "", text.lower())
