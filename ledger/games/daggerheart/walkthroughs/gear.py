"""Asks for a character's starting weapons and armor."""

from collections.abc import Sequence
from typing import Any

from ledger.games.daggerheart import commands
from ledger.games.daggerheart.character import Character
from ledger.games.daggerheart.listing_descriptions import HANDS
from ledger.games.daggerheart.stat_blocks import SPELLCAST, Armor, Weapon
from ledger.games.daggerheart.unchosen import missing_parts
from ledger.games.daggerheart.walkthroughs.listings import Walk, as_choice, mention_lack
from ledger.games.daggerheart.walkthroughs.traits import with_sign
from ledger.kit import Listing, listed, same_as
from ledger.kit.walkthroughs import Choice, Step

STARTING_TIER = 1
NO_SECONDARY = "-"


def choose(walk: Walk, who: str) -> None:
    character = walk.table.characters[who]
    missing = missing_parts(character)
    calling = walk.library.get("class", character.build.classes[0].name)
    suggested = calling.numbers.suggested_gear if calling else ()
    if "a weapon" in missing:
        # No step stands for this, since the ledger counts hands nowhere else.
        ignores_burden = bool(calling and "ignore burden" in " ".join(calling.texts.values()))
        _choose_weapons(walk, character, suggested, ignores_burden=ignores_burden)
    if "armor" in missing:
        choices = [_armor(each, suggested) for each in _starting(walk, "armor")]
        _equip(walk, who, "Armor", "armor", choices)


def _choose_weapons(
    walk: Walk, character: Character, suggested: Sequence[str], *, ignores_burden: bool
) -> None:
    who = character.name
    usable = [each for each in _starting(walk, "weapon") if _can_wield(character, each.numbers)]
    # The weapons of their best traits come first.
    usable.sort(key=lambda listing: -_bonus(character, listing.numbers))
    primary = [_weapon(each, character, suggested) for each in usable if not each.numbers.secondary]
    _equip(walk, who, "Primary weapon", "a primary weapon", primary)

    held = walk.table.characters[who].weapons.values()
    has_a_free_hand = any(weapon.hands < 2 or ignores_burden for weapon in held)
    secondary = [_weapon(each, character, suggested) for each in usable if each.numbers.secondary]
    if has_a_free_hand and secondary:
        is_usual = bool(suggested) and not any(choice.suggested for choice in secondary)
        none = Choice(NO_SECONDARY, "No secondary weapon", suggested=is_usual)
        _equip(walk, who, "Secondary weapon", "a secondary weapon", [*secondary, none])


def _equip(walk: Walk, who: str, topic: str, what: str, choices: list[Choice]) -> None:
    if not choices:
        mention_lack(walk, f"tier {STARTING_TIER} {topic.lower()} for {who}")
        return
    choices.sort(key=lambda choice: not choice.suggested)
    is_needed = all(choice.value != NO_SECONDARY for choice in choices)
    name = walk.pick(Step(topic, f"Choose {what}", choices, can_wait=is_needed))
    if name and name != NO_SECONDARY:
        walk.do(commands.Equip(who, name))


def _starting(walk: Walk, kind: str) -> list[Listing[Any]]:
    return [each for each in walk.listings(kind) if each.numbers.tier == STARTING_TIER]


def _can_wield(character: Character, weapon: Weapon) -> bool:
    is_magic = weapon.trait == SPELLCAST or "physical" not in weapon.types
    return bool(character.spellcast) or not is_magic


def _bonus(character: Character, weapon: Weapon) -> int:
    return character.trait(character.spellcast if weapon.trait == SPELLCAST else weapon.trait)


def _weapon(listing: Listing[Weapon], character: Character, suggested: Sequence[str]) -> Choice:
    weapon = listing.numbers
    return as_choice(
        listing,
        f"{weapon.trait.title()} {with_sign(_bonus(character, weapon))}",
        f"{weapon.damage} {listed(weapon.types, 'or' if weapon.either else 'and')}",
        weapon.range,
        HANDS[weapon.hands],
        suggested=bool(same_as(listing.name, suggested)),
    )


def _armor(listing: Listing[Armor], suggested: Sequence[str]) -> Choice:
    armor = listing.numbers
    return as_choice(
        listing,
        f"Base thresholds {armor.thresholds}",
        f"Armor Score {armor.score}",
        suggested=bool(same_as(listing.name, suggested)),
    )
