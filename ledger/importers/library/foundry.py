"""Adversaries, weapons and armor of Foundry VTT's Daggerheart system."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from ledger.games.daggerheart.blocks import ROLES, TRAITS
from ledger.importers.library.prose import plain
from ledger.importers.library.records import Feature, Json, Record, key_of

PATHS = {
    "adversary": {
        "tier": "tier",
        "role": "type",
        "description": "description",
        "motives": "motivesAndTactics",
        "difficulty": "difficulty",
        "hp": "resources.hitPoints.max",
        "stress": "resources.stress.max",
        "thresholds": "damageThresholds",
        "attack": "attack.roll.bonus",
        "weapon": "attack.name",
        "range": "attack.range",
    },
    "weapon": {
        "tier": "tier",
        "description": "description",
        "secondary": "secondary",
        "hands": "burden",
        "trait": "attack.roll.trait",
        "range": "attack.range",
    },
    "armor": {
        "tier": "tier",
        "description": "description",
        "thresholds": "baseThresholds",
        "score": "armor.max",
    },
}
BONUSES = {
    "system.evasion": "evasion",
    "system.armorScore": "armor",
    "system.proficiency": "proficiency",
    "system.damageThresholds.major": "major",
    "system.damageThresholds.severe": "severe",
    "system.bonuses.roll.attack.bonus": "attack",
    "system.bonuses.roll.primaryWeapon.bonus": "attack",
    "system.bonuses.damage.primaryWeapon.bonus": "damage",
    **{f"system.traits.{trait}.value": trait for trait in TRAITS},
}
# Any other item on an adversary is a feature.
THINGS = ("weapon", "armor", "loot", "consumable")
SLOTS = ("system.resources.hitPoints.max", "system.resources.stress.max")
CONDITION = re.compile(r"(when|while|if|on|before|after|once|each|mark|spend)\b", re.IGNORECASE)
BY_TIER = re.compile(r"(?:ITEM\.)?@system\.tier(?: ?\+ ?(\d))?")


def is_one(document: Any) -> bool:
    return isinstance(document, dict) and isinstance(document.get("system"), dict)


def record(document: Json, place: str) -> Record | None:
    """None for another kind of document, such as a character or a journal."""
    kind, system = key_of(str(document.get("type"))), document["system"]
    if kind not in PATHS:
        return None
    fields = {key: _at(system, path) for key, path in PATHS[kind].items()}
    labels = {key: f"system.{path}" for key, path in PATHS[kind].items()}
    labels |= dict.fromkeys(("damage", "type", "horde"), "system.attack.damage")
    found = Record(kind, place, fields | {"name": document.get("name")}, labels)
    return _adversary(found, document) if kind == "adversary" else _gear(found, document)


def _at(value: Any, path: str) -> Any:
    for key in path.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _each(value: Any) -> list[Json]:
    """Foundry keeps a collection as a list in one version, and by id in another."""
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [each for each in items if isinstance(each, dict)]


def _damage(system: Json) -> Json:
    damage = _at(system, "attack.damage")
    parts = [*_each([_at(damage, "main")]), *_each(_at(damage, "parts"))]
    return next((each for each in parts if each.get("applyTo", "hitPoints") == "hitPoints"), {})


def _formula(value: Any, dice: Any) -> Any:
    if _at(value, "custom.enabled"):
        return _at(value, "custom.formula")
    bonus = _at(value, "bonus")
    added = f"+{bonus}".replace("+-", "-") if bonus else ""
    return _at(value, "dice") and f"{dice or ''}{value['dice']}{added}"


def _changes(effect: Json) -> list[Json]:
    if effect.get("disabled") or not effect.get("transfer", True):
        return []
    return _each(effect.get("changes") or _at(effect, "system.changes"))


def _adversary(found: Record, document: Json) -> Record:
    system, fields = document["system"], found.fields
    items = [each for each in _each(document.get("items")) if each.get("type") not in THINGS]
    effects = (effect for each in (document, *items) for effect in _each(each.get("effects")))
    if any(change.get("key") in SLOTS for effect in effects for change in _changes(effect)):
        return found._replace(
            unfit="its HP and Stress are built up by effects, so the file holds no stat block"
        )
    damage = _damage(system)
    fields["damage"], reduced = (
        _formula(damage.get(key), _at(damage, f"{key}.flatMultiplier") or 1)
        for key in ("value", "valueAlt")
    )
    fields["type"] = damage.get("type")
    fields["direct"] = bool(damage.get("direct") or _at(system, "attack.damage.direct"))
    # Foundry leaves +0 empty.
    fields["attack"] = fields["attack"] or (0 if fields["damage"] else None)
    if str(fields["role"]).lower() not in ROLES:
        fields["role"] = None  # a world's own role is only an id here
    if fields["role"] == "horde" and not any(
        re.match(r"Horde ?\(.*\d", str(each.get("name"))) for each in items
    ):
        fields["horde"] = reduced
    for ours, theirs in (("resists", "resistance"), ("immune", "immunity")):
        kinds = ("physical", "magical")
        fields[ours] = [kind for kind in kinds if _at(system, f"resistance.{kind}.{theirs}")]
    fields["experiences"] = {
        str(each["name"]): each.get("value") or 0
        for each in _each(system.get("experiences"))
        if each.get("name")
    }
    looked_up = {"@name": document.get("name"), "@system.attack.altDamageFormula": reduced}
    looked_up["@system.attack.damageFormula"] = fields["damage"]
    return found._replace(features=[_feature(each, looked_up) for each in items])


def _feature(item: Json, looked_up: Json) -> Feature:
    text = re.sub(
        r"@Lookup\[([^\[\]]*)\]",
        lambda found: str(looked_up.get(found[1]) or found[1]),
        str(_at(item, "system.description") or ""),
    )
    return Feature(item.get("name"), text, _at(item, "system.featureForm"))


def _gear(found: Record, document: Json) -> Record:
    system, fields = document["system"], found.fields
    if found.kind == "weapon":
        damage = _damage(system)
        value = damage.get("value")
        if _at(value, "multiplier") == "flat" and not _at(value, "custom.enabled"):
            return found._replace(unfit="its damage does not go by Proficiency")
        fields["damage"], fields["type"] = _formula(value, ""), damage.get("type")
    elif fields["score"] is None:
        fields["score"] = system.get("baseScore")
        found = found._replace(labels={**found.labels, "score": "system.baseScore"})
    effects = _each(document.get("effects"))
    texts: dict[str, str] = {}
    for each in (*effects, *_each(system.get("actions"))):
        texts.setdefault(str(each.get("name") or "Feature"), str(each.get("description") or ""))
    for each in _each(system.get(f"{found.kind}Features")):
        key = str(each.get("value"))
        worded = each.get("effectIds") or each.get("actionIds")
        if not worded and key_of(key) not in map(key_of, texts):
            texts[re.sub(r"(?<=[a-z])(?=[A-Z])", " ", key).title()] = ""
    bonuses: Counter[str] = Counter()
    for effect in effects:
        bonuses.update(dict(_bonuses(effect, fields["tier"])))
    return found._replace(features=[Feature(*each) for each in texts.items()], bonuses=bonuses)


def _bonuses(effect: Json, tier: Any) -> Iterator[tuple[str, int]]:
    """Plain numbers only, and none that the table is meant to switch on and off."""
    if CONDITION.match(plain(str(effect.get("description") or "")[:200])):
        return
    for change in _changes(effect):
        how, raw = change.get("type", change.get("mode")), change.get("value")
        key = "armor" if how == "armor" else BONUSES.get(str(change.get("key")))
        value = str(raw.get("max") if isinstance(raw, dict) else raw).strip()
        if not key or how not in ("add", "armor", 2):
            continue
        if re.fullmatch(r"[+-]?\d{1,9}", value):
            yield key, int(value)
        elif (by_tier := BY_TIER.fullmatch(value)) and isinstance(tier, int):
            yield key, tier + int(by_tier[1] or 0)
