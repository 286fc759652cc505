"""Adversaries, weapons, armor and domain cards of Foundry VTT's Daggerheart system."""

import re
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

from ledger.core import limits
from ledger.core.text import listed, shortened
from ledger.games.daggerheart.importers import features, values
from ledger.games.daggerheart.importers.foundry import effects as effects
from ledger.games.daggerheart.importers.foundry import gear
from ledger.games.daggerheart.importers.foundry.damage import (
    at,
    damage_of,
    fixed_cost,
    label,
    members,
    unsaid_numbers,
)
from ledger.games.daggerheart.importers.unread_fields import rule_paths
from ledger.games.daggerheart.stat_blocks import ROLES, SPELLCAST
from ledger.kit.importing.markup import plain
from ledger.kit.importing.parsers import as_whole
from ledger.kit.importing.records import BadField, Feature, Json, Record, key_of, not_kept

KINDS = {"adversary": "adversary", "weapon": "weapon", "armor": "armor", "domaincard": "card"}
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
    "card": {
        "text": "description",
        "recall": "recallCost",
        "level": "level",
        "domain": "domain",
        "type": "type",
    },
}
# Under `system`, these are read by code rather than through PATHS.
READ_APART = (
    r"attack\.damage\.(?:main|parts|resources|direct)|attack\.roll\.(?:type|useDefault)|baseScore"
    r"|experiences|resistance\.\w+\.(?:resistance|immunity)|actions|(?:weapon|armor)Features"
)
# These hold no rule: bookkeeping, what is marked just now, and leftovers of Foundry's forms.
NO_RULE = (
    r"attribution|notes|gmNotes|size|hordeHp|quantity|equipped|inVault|attached|marks"
    r"|armor\.current|resources\.\w+\.(?:value|isReversed)|resource\.(?:value|icon|dieFaces)"
    r"|attack\.(?:_id|img|name|description|baseAction|chatDisplay|originItem|roll\.diceRolling)"
    r"|attack\.(?:type|damage\.includeBase)|featureForm|identifier|origin\w*|granter"
)
KNOWN = {
    kind: re.compile(rf"system\.(?:{'|'.join([*paths.values(), READ_APART, NO_RULE])})")
    for kind, paths in (PATHS | {"feature": {"text": "description"}}).items()
}
# Every document has these values unless its author changes them.
DEFAULTS = {
    "system.criticalThreshold": 20,
    "system.attack.target.amount": 1,
    "system.rules.attack.damage.hpDamageMultiplier": 1,
    "system.rules.attack.damage.hpDamageTakenMultiplier": 1,
}
LEFT = {
    "character": "it is a character, which ledger import takes",
    "class": "Foundry keeps a class's features in other documents, so its classes are not read",
    "feature": not_kept("features apart from their owners"),
    "ancestry": not_kept("ancestries"),
    "community": not_kept("communities"),
    "subclass": not_kept("subclasses"),
    "loot": not_kept("loot"),
    **{
        kind: not_kept(f"{kind}s")
        for kind in ("environment", "consumable", "beastform", "companion")
    },
}
# Any other item on an adversary is a feature.
THINGS = ("weapon", "armor", "loot", "consumable")
SLOTS = ("system.resources.hitPoints.max", "system.resources.stress.max")
GUARDS = {"resistance": features.RESISTS, "immunity": features.IMMUNE}


def is_one(document: Any) -> bool:
    return (
        isinstance(document, dict)
        and isinstance(document.get("system"), dict)
        and bool(document.keys() & {"type", "_id"})
    )


def record(document: Json, place: str, applied_elsewhere: Collection[str] = ()) -> Record:
    """`applied_elsewhere` has the keys of the effects that the caller applies itself."""
    document_type, name = str(document.get("type")), {"name": document.get("name")}
    if (kind := KINDS.get(key_of(document_type))) is None:
        other = not_kept(f"Foundry documents of type {shortened(document_type, 30)!r}")
        return Record("", place, name, unfit=LEFT.get(key_of(document_type), other))
    fields = {key: at(document["system"], path) for key, path in PATHS[kind].items()}
    labels = {key: f"system.{path}" for key, path in PATHS[kind].items()}
    labels = dict.fromkeys(("damage", "type", "horde"), "system.attack.damage") | labels
    found = Record(kind, place, fields | name, labels, unread=list(_unread(document, kind)))
    try:
        if kind == "adversary":
            return _adversary(found, document)
        if kind == "card":
            return _card(found, document)
        found = _weapon(found, document) if kind == "weapon" else _armor(found, document)
        return gear.with_features(found, document, applied_elsewhere)
    except BadField as fault:
        return found._replace(fault=fault)


def _unread(document: Json, kind: str) -> Iterator[str]:
    for path in islice(rule_paths(document.get("system"), "system", KNOWN[kind]), 50):
        if path not in DEFAULTS or as_whole(at(document, path)) != DEFAULTS[path]:
            yield path


def _adversary(found: Record, document: Json) -> Record:
    system, fields, carried = document["system"], found.fields, members(document.get("items"))
    items = [item for item in carried if item.get("type") not in THINGS]
    changes = [
        (holder, effect, effects.key_of_change(change))
        for holder in (document, *items)
        for effect in filter(effects.is_on, members(holder.get("effects")))
        for change in effects.changes(effect)
    ]
    if any(key in SLOTS for _, _, key in changes):
        return found._replace(
            unfit="its HP and Stress are built up by effects, so the file holds no stat block"
        )
    damage = damage_of(system.get("attack"), by_proficiency=False)
    fields |= {"damage": damage.roll, "type": damage.types, "direct": damage.direct}
    warnings, unread = damage.warnings, list(found.unread)
    # Foundry leaves +0 empty.
    fields["attack"] = fields["attack"] or (0 if damage.roll else None)
    fields["role"] = role = str(fields["role"] or "").lower()
    if role and role not in ROLES:
        fields["role"] = None
        warnings.append("its role is one of a world's own, which the file does not describe")
    if role == "horde" and not any(
        re.match(r"Horde ?\(.*\d", str(item.get("name"))) for item in items
    ):
        fields["horde"] = damage.reduced
    for ours, theirs in (("resists", "resistance"), ("immune", "immunity")):
        kinds = ("physical", "magical")
        fields[ours] = [kind for kind in kinds if at(system, f"resistance.{kind}.{theirs}")]
    fields["experiences"] = {
        str(experience.get("name") or "Experience"): experience.get("value") or 0
        for experience in members(system.get("experiences"))
        if experience.get("name")
    }
    looked_up = {
        # Punctuation in a name would read as the end of a clause.
        "@name": re.sub("[:,;]", "", str(document.get("name"))),
        "@system.attack.damageFormula": damage.roll,
        "@system.attack.altDamageFormula": damage.reduced,
    }
    own_features = [_feature(item, looked_up, warnings) for item in items]
    for item in items:
        unread += (f"{path} of {label(item)}" for path in _unread(item, "feature"))
    warnings += _unapplied(changes, dict(zip(map(id, items), own_features, strict=True)))
    if things := [label(item) for item in carried if item.get("type") in THINGS]:
        warnings.append(f"what it carries is not read: {listed(things)}")
    return found._replace(features=own_features, warnings=warnings, unread=unread)


def _unapplied(changes: list[tuple[Json, Json, str]], by_item: dict[int, Feature]) -> list[str]:
    """An adversary's effects are not applied, except for a resistance that its text gives too."""
    left: dict[str, list[str]] = {}
    for holder, effect, key in changes:
        feature = by_item.get(id(holder))
        if not (feature and _is_in_text(key, feature)):
            left.setdefault(label(holder if feature else effect), []).append(key)
    return [gear.not_applied(name, keys) for name, keys in left.items()]


def _is_in_text(key: str, feature: Feature) -> bool:
    guard = re.fullmatch(r"system\.resistance\.(physical|magic)(?:al)?\.(resistance|immunity)", key)
    if guard is None:
        return False
    return guard[1] in features.damage_types(features.read([feature]), GUARDS[guard[2]])


def _feature(item: Json, looked_up: Json, warnings: list[str]) -> Feature:
    actions = members(at(item, "system.actions"))
    texts = [at(item, "system.description"), *(action.get("description") for action in actions)]
    text = re.sub(
        r"@Lookup\[([^\[\]]*)\]",
        lambda lookup: str(looked_up.get(lookup[1]) or lookup[1])[: values.LONGEST_NAME],
        str(next(filter(None, texts), "")),
    )
    prices = [
        {what: amount for what, amount in fixed_cost(action).items() if what in ("fear", "stress")}
        for action in actions
    ]
    # A later action without a cost is the outcome of the one that is paid for.
    cost = next(filter(None, prices), {})
    if any(price and price != cost for price in prices):
        warnings.append(f"the actions of {label(item)} differ in cost, and only one is charged")
    warnings += _unsaid(label(item), actions, text, cost)
    has_action = any(action.get("actionType") != "passive" for action in actions)
    form = at(item, "system.featureForm")
    return Feature(item.get("name"), text, form, action_cost=cost, has_action=has_action)


def _unsaid(name: str, actions: list[Json], text: str, charged: Json) -> list[str]:
    """Actions mostly repeat a text that is kept, so only what they add to it is reported."""
    said = plain(text[: limits.TEXT]) if actions else ""
    numbers = [number for action in actions for number in unsaid_numbers(action, said, charged)]
    return [f"{name} has {listed(dict.fromkeys(numbers))}, which no text gives"] if numbers else []


def _weapon(found: Record, document: Json) -> Record:
    fields, attack = found.fields, document["system"].get("attack")
    damage = damage_of(attack, by_proficiency=True)
    roll = damage.roll or ""
    if "@" in roll:
        return found._replace(unfit=f"its damage is a formula: {shortened(roll, 40)}")
    is_usual = re.fullmatch(r"d\d+(?:[+-]\d+)?", roll.replace(" ", ""))
    fields |= {"damage": roll, "type": damage.types, "direct": damage.direct, "fixed": not is_usual}
    if not fields["trait"] and at(attack, "roll.type") == SPELLCAST:
        fields["trait"] = SPELLCAST
    return found._replace(warnings=damage.warnings)


def _armor(found: Record, document: Json) -> Record:
    if found.fields["score"] is not None:
        return found
    found.fields["score"] = document["system"].get("baseScore")
    return found._replace(labels={**found.labels, "score": "system.baseScore"})


def _card(found: Record, document: Json) -> Record:
    """A card in the library is its recall cost and its text, as it is in the SRD's lists."""
    fields, actions = found.fields, members(at(document, "system.actions"))
    if isinstance(domain := fields["domain"], str):
        fields["domain"] = domain[:1].upper() + domain[1:]
    warnings = _unsaid("it", actions, str(fields["text"] or ""), {})
    if any(map(effects.changes, filter(effects.is_on, members(document.get("effects"))))):
        warnings.append("a card's standing effect is not applied: give it with ledger effect add")
    return found._replace(warnings=warnings)
