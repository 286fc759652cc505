"""Reads a Foundry effect: whether it is on, and which stats its changes raise."""

import re
from typing import Any

from ledger.games.daggerheart.importers.foundry.fields import at, members
from ledger.games.daggerheart.stat_blocks import TRAITS
from ledger.kit import listed
from ledger.kit.importing import Json, as_whole

# Foundry's key for a change -> the ledger's name for that stat
SLOT_KEYS = {
    "system.resources.hitPoints.max": "hp",
    "system.resources.stress.max": "stress",
}
STAT_KEYS = {
    "system.armorScore": "armor",
    "system.evasion": "evasion",
    "system.proficiency": "proficiency",
    "system.damageThresholds.major": "major",
    "system.damageThresholds.severe": "severe",
    **{f"system.traits.{trait}.value": trait for trait in TRAITS},
}
ROLL_KEYS = {
    "system.bonuses.roll.attack.bonus": "attack",
    "system.bonuses.roll.primaryWeapon.bonus": "attack",
    "system.bonuses.roll.primaryWeapon.attack": "attack",
    "system.bonuses.roll.secondaryWeapon.bonus": "attack",
    "system.bonuses.damage.primaryWeapon.bonus": "damage",
}
# What a character's sheet has a number for, and what a piece of gear can give a bonus to.
SHEET_KEYS = SLOT_KEYS | STAT_KEYS
GEAR_KEYS = STAT_KEYS | ROLL_KEYS

# Older changes give their operation as a number.
OPERATIONS = dict(enumerate(("custom", "multiply", "add", "downgrade", "upgrade", "override")))
SIGNS = {"add": 1, "armor": 1, "subtract": -1}
TIER_PLUS = re.compile(r"(?:ITEM\.)?@(?:system|item)\.tier(?: ?\+ ?(\d))?")


def is_on(effect: Json) -> bool:
    """Return whether an effect applies to the owner of its item."""
    # An effect that is not transferred is one that an action puts on its target.
    if not effect.get("transfer", True):
        return False
    return not effect.get("disabled") or _is_paired_weapon_bonus(effect)


def _is_paired_weapon_bonus(effect: Json) -> bool:
    """Recognize the bonus that Foundry itself disables while no target is in Melee range."""
    stats = {GEAR_KEYS.get(key_of_change(change)) for change in changes(effect)}
    return at(effect, "system.rangeDependence.range") == "melee" and stats == {"damage"}


def changes(effect: Json) -> list[Json]:
    return members(effect.get("changes") or at(effect, "system.changes"))


def key_of_change(change: Json) -> str:
    if change.get("type") == "armor":
        return "system.armorScore"
    return str(change.get("key"))[:80]


def operation(change: Json) -> str:
    """Return how a change alters its stat, as in "add" or "override"."""
    written = as_whole(change.get("type", change.get("mode")))
    return OPERATIONS.get(written, "") if isinstance(written, int) else str(written)


def gear_bonus(change: Json, tier: Any) -> tuple[str, int] | None:
    """Return the stat that a change on gear raises, and by how much, if that is a plain number."""
    stat = GEAR_KEYS.get(key_of_change(change))
    sign = SIGNS.get(operation(change))
    value = change.get("value")
    amount = as_whole(value.get("max") if isinstance(value, dict) else value)
    if isinstance(amount, str) and (formula := TIER_PLUS.fullmatch(amount.strip())):
        tier = as_whole(tier)
        amount = tier + int(formula[1] or 0) if isinstance(tier, int) else None
    if not stat or not sign or type(amount) is not int:
        return None
    return stat, sign * amount


def not_applied_warning(name: str, keys: list[str]) -> str:
    stats = listed(dict.fromkeys(key.removeprefix("system.") for key in keys))
    return f"{name} is only a reminder: its effect on {stats} is not applied"
