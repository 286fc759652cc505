"""Equipping and unequipping. A character has one primary weapon, one secondary and one armor.

Marked Armor Slots stay with the armor or the shield that gave them, so that taking it off and
putting it on again repairs nothing. A shield is any weapon that adds to the Armor Score.
"""

import re

from msgspec.structs import replace

from ledger.games.daggerheart.character import Character
from ledger.games.daggerheart.commands import Equip, Unequip
from ledger.games.daggerheart.commands.fields import damage_types
from ledger.games.daggerheart.events import gear as events
from ledger.games.daggerheart.rules.effective_numbers import with_numbers_in_play
from ledger.games.daggerheart.rules.guards import require_living
from ledger.games.daggerheart.rules.weapons import NOT_PLAIN_DICE, weapon_dice
from ledger.games.daggerheart.stat_blocks import (
    Armor,
    Bonuses,
    Thresholds,
    Weapon,
    thresholds_from,
    unarmored_thresholds,
)
from ledger.games.daggerheart.state import Table
from ledger.kit import (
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

# The fields of `Equip` that armor may not have.
WEAPON_ONLY_FIELDS = ("trait", "damage", "type", "secondary", "powerful", "fixed")


@decides(Equip)
def equip(turn: Turn[Table], command: Equip) -> Events:
    character = require_living(turn.table, command.who)
    if command.armor or command.thresholds:
        yield with_numbers_in_play(turn.table, _put_on_armor(character, command))
    else:
        yield from _take_up_weapon(turn, command)


@decides(Unequip)
def unequip(turn: Turn[Table], command: Unequip) -> Events:
    character = turn.table.characters[command.who]
    if command.thing in character.weapons:
        yield _put_away_weapon(character, command.thing)
        return
    shield_marks = _marks_on_shields(character, *character.weapons)
    taken_off = events.ArmorChanged(
        who=command.who,
        name=command.thing,
        armor=None,
        thresholds=unarmored_thresholds(character.sheet.level),
        marked=shield_marks,
        on_shield=shield_marks,
    )
    yield with_numbers_in_play(turn.table, taken_off)


def _take_up_weapon(turn: Turn[Table], command: Equip) -> Events:
    """Equip a weapon, first putting away any in the same slot or with the same name."""
    who = command.who
    weapon = _weapon_of(command)
    names.require_unused(command.name, turn.table.characters[who].worn, "weapon")
    for old_name, old_weapon in turn.table.characters[who].weapons.items():
        if old_weapon.secondary == weapon.secondary or same_as(command.name, [old_name]):
            yield _put_away_weapon(turn.table.characters[who], old_name)

    character = turn.table.characters[who]
    proficiency = character.proficiency + weapon.bonuses.proficiency
    is_shield = weapon.bonuses.armor > 0
    stowed_name = same_as(command.name, character.stowed) if is_shield else None
    marks = character.stowed[stowed_name] if stowed_name else 0
    yield events.WeaponEquipped(who, stowed_name or command.name, weapon, proficiency, marks)


def _put_away_weapon(character: Character, name: str) -> events.WeaponUnequipped:
    return events.WeaponUnequipped(character.name, name, _marks_on_shields(character, name))


def _put_on_armor(character: Character, command: Equip) -> events.ArmorChanged:
    names.require_unused(command.name, character.weapons, "armor")
    name = same_as(command.name, [*character.worn, *character.stowed]) or command.name
    armor = _armor_of(command)

    # If the sheet never said what armor is worn, assume that its marked slots belong to this armor.
    has_none_on_record = not (character.worn or character.sheet.unarmored)
    if name in character.worn or has_none_on_record:
        shield_marks = 0
        marks = character.armor
    else:
        shield_marks = _marks_on_shields(character, *character.weapons)
        marks = character.stowed.get(name, 0) + shield_marks
    level = character.sheet.level
    thresholds = Thresholds(armor.thresholds.major + level, (armor.thresholds.severe or 0) + level)
    return events.ArmorChanged(character.name, name, armor, thresholds, marks, shield_marks)


def _marks_on_shields(character: Character, *weapon_names: str) -> int:
    """Return how many marked Armor Slots these weapons gave. A shield's slots are marked last."""
    without_them = replace(character, weapons=tables.without(character.weapons, *weapon_names))
    return max(0, character.armor - without_them.slots("armor").max)


def _armor_of(command: Equip) -> Armor:
    """Return the library's armor, if it has one of this name, with the options applied."""
    if weapon_fields := [field for field in WEAPON_ONLY_FIELDS if getattr(command, field)]:
        raise Refusal(f"{command.name} is armor, not a weapon.", Omit(command, *weapon_fields))
    if command.armor is None and command.score is None:
        raise Refusal("armor needs its score.", Give(command, "score"))
    armor = command.armor or Armor(Thresholds(1, 1), score=0)
    return replace(
        armor,
        thresholds=thresholds_from(command.thresholds) if command.thresholds else armor.thresholds,
        score=armor.score if command.score is None else command.score,
        bonuses=_bonuses_of(command, armor.bonuses),
    )


def _weapon_of(command: Equip) -> Weapon:
    """Return the library's weapon, if it has one of this name, with the options applied."""
    if command.weapon is None:
        _require_trait_and_damage(command)
    weapon = command.weapon or Weapon(trait="", damage="")
    bonuses = _bonuses_of(command, weapon.bonuses)
    if command.score is not None:
        bonuses = replace(bonuses, armor=command.score)

    is_fixed = command.fixed or (weapon.fixed and not command.damage)
    damage = command.damage or weapon.damage
    if is_fixed:
        damage = _fixed_dice(damage)
    else:
        make_it_fixed = Give(command, "fixed", why="if its damage does not go by Proficiency")
        damage = weapon_dice(damage, make_it_fixed)
    return replace(
        weapon,
        trait=command.trait or weapon.trait,
        damage=damage,
        fixed=is_fixed,
        types=damage_types(command.type) or weapon.types,
        either=weapon.either and not command.type,
        secondary=command.secondary or weapon.secondary,
        powerful=command.powerful or weapon.powerful,
        bonuses=bonuses,
    )


def _require_trait_and_damage(command: Equip) -> None:
    if not command.trait and not command.damage:
        raise Refusal(
            f"the library has no weapon or armor called {shortened(command.name)!r}.",
            "By hand, a weapon takes its trait and damage, and armor its thresholds and score.",
            Terminal("To fill the library: ledger library add PATH"),
        )
    if not command.trait or not command.damage:
        missing_field = "damage" if command.trait else "trait"
        raise Refusal("a weapon needs both its trait and its damage.", Give(command, missing_field))


def _bonuses_of(command: Equip, from_library: Bonuses) -> Bonuses:
    bonuses = characters.with_given_fields(from_library, command, "evasion", "attack")
    return replace(bonuses, traits=from_library.traits | command.traits)


def _fixed_dice(text: str) -> str:
    """Validate and tidy damage that is the same at any Proficiency, such as 3d6+2."""
    notation.parse(text)
    if re.search(NOT_PLAIN_DICE, text.lower()):
        raise Refusal(
            f"{shortened(text)!r} is not a weapon's damage.",
            "Give its dice and any flat bonus, as in 3d6+2.",
        )
    return re.sub(r"\s", "", text.lower())


def _changed_gear_with_a_marked_shield(table: Table, step: Step) -> bool:
    for event in step.events:
        if isinstance(event, events.WeaponUnequipped | events.ArmorChanged):
            character = table.characters[event.who]
            if _marks_on_shields(character, *character.weapons):
                return True
    return False


SHIELDS_KEEP_MARKS = Fix(
    3, "a shield now keeps the slots that are marked on it", _changed_gear_with_a_marked_shield
)
