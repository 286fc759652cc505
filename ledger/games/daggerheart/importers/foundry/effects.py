"""Tells which of a Foundry effect's changes are standing bonuses.

Foundry's effects have no conditions. An author writes the condition in the effect's text, and the
table switches the effect on and off. So the text decides whether a change always applies.
"""

import re
from collections.abc import Sequence
from typing import Any

from ledger.games.daggerheart.importers import features
from ledger.games.daggerheart.importers.foundry.damage import at, members
from ledger.games.daggerheart.stat_blocks import TRAITS
from ledger.kit.importing.parsers import as_whole
from ledger.kit.importing.records import Json

BONUSES = {
    "system.evasion": "evasion",
    "system.armorScore": "armor",
    "system.proficiency": "proficiency",
    "system.damageThresholds.major": "major",
    "system.damageThresholds.severe": "severe",
    "system.bonuses.roll.attack.bonus": "attack",
    "system.bonuses.roll.primaryWeapon.bonus": "attack",
    "system.bonuses.roll.primaryWeapon.attack": "attack",
    "system.bonuses.roll.secondaryWeapon.bonus": "attack",
    "system.bonuses.damage.primaryWeapon.bonus": "damage",
    **{f"system.traits.{trait}.value": trait for trait in TRAITS},
}
# How a text speaks of each bonus, where that is not by the bonus's own name.
WORDS = {
    **dict.fromkeys(("major", "severe"), "threshold"),
    **{trait: f"{trait}|traits" for trait in TRAITS},
    "damage": "damage|weapon",
}
CONDITION = re.compile(
    r"\b(?:when|whenever|while|whilst|if|unless|until|before|after|once|each|during|against|within"
    r"|versus|vs|only|mark|spend|can|may|next|as long as|provided|at night|underwater)\b"
    r"|\bon (?:an?|your|the) (?:success|fail|hit|miss|crit|first|roll with)"
    r"|^(?:on|in|at|with|for)\b"
    r"|\b(?:rolls?|evasion|score|thresholds?) (?:in|at|from|with|made|to|under|for|that|you)\b"
)
# The ledger knows no distances, and a pair of weapons is for Melee range.
PAIRED = re.compile(r"(?:(?:against|to) targets )?within melee range")
BY_TIER = re.compile(r"(?:ITEM\.)?@(?:system|item)\.tier(?: ?\+ ?(\d))?")
ADDS, SUBTRACTS = ("add", "armor", 2), ("subtract",)


def is_on(effect: Json) -> bool:
    """An effect that is not transferred is one that an action puts on its target."""
    is_off = effect.get("disabled") and not _is_paired(effect)
    return not is_off and bool(effect.get("transfer", True))


def _is_paired(effect: Json) -> bool:
    """Foundry itself switches a pair of weapons' bonus off while no target is in Melee range."""
    keys = {BONUSES.get(key_of_change(change)) for change in changes(effect)}
    return at(effect, "system.rangeDependence.range") == "melee" and keys == {"damage"}


def changes(effect: Json) -> list[Json]:
    return members(effect.get("changes") or at(effect, "system.changes"))


def key_of_change(change: Json) -> str:
    is_armor = change.get("type") == "armor"
    return "system.armorScore" if is_armor else str(change.get("key"))[:80]


def plain_bonus(change: Json, tier: Any) -> tuple[str, int] | None:
    """Return the bonus that a change raises, and by how much, if that is a plain number."""
    how, raw = as_whole(change.get("type", change.get("mode"))), change.get("value")
    bonus = BONUSES.get(key_of_change(change))
    amount = as_whole(raw.get("max") if isinstance(raw, dict) else raw)
    if isinstance(amount, str) and (by_tier := BY_TIER.fullmatch(amount.strip())):
        tier = as_whole(tier)
        amount = tier + int(by_tier[1] or 0) if isinstance(tier, int) else None
    if not bonus or type(amount) is not int or how not in (*ADDS, *SUBTRACTS):
        return None
    return bonus, -amount if how in SUBTRACTS else amount


def mentions(bonus: str, text: str) -> bool:
    return bool(re.search(WORDS.get(bonus, bonus), text))


def is_standing(effect: Json, bonus: str, sentences: Sequence[str]) -> bool:
    """Return whether an effect with this text gives the bonus at all times."""
    by_range = at(effect, "system.rangeDependence")
    if by_range and at(by_range, "enabled") is not False and bonus != "damage":
        return False
    if features.is_limited(sentences):
        return False
    if bonus in features.opening_bonuses(sentences):
        return True
    clauses = features.clauses_of(sentences)
    if bonus == "damage":
        clauses = [PAIRED.sub("", clause) for clause in clauses]
    for count, clause in enumerate(clauses):
        if CONDITION.search(clause):
            # A bonus that is given before the condition begins does not hang on it.
            earlier = (text for text in clauses[:count] if re.search(r"\d|tier", text))
            return any(mentions(bonus, text) for text in earlier)
    return True
