"""Reads the attack, defenses and features of a Foundry adversary."""

import re
from typing import NamedTuple

from ledger.games.daggerheart.importers import feature_rules
from ledger.games.daggerheart.importers.features import parse_features
from ledger.games.daggerheart.importers.foundry import actions, effects
from ledger.games.daggerheart.importers.foundry.damage import AttackDamage, damage_of
from ledger.games.daggerheart.importers.foundry.fields import at, label, members, unread_paths
from ledger.games.daggerheart.importers.records import RawFeature, Record
from ledger.games.daggerheart.stat_blocks import ROLES
from ledger.kit import listed
from ledger.kit.importing import Json, parsers

# Any other item on an adversary is a feature.
POSSESSIONS = ("weapon", "armor", "loot", "consumable")
DEFENSE_KEY = re.compile(
    r"system\.resistance\.(?P<type>physical|magic)(?:al)?\.(?P<defense>resistance|immunity)"
)
DEFENSE_PATTERNS = {"resistance": feature_rules.RESISTS, "immunity": feature_rules.IMMUNE}
LOOKUP = re.compile(r"@Lookup\[([^\[\]]*)\]")


class EffectChange(NamedTuple):
    holder: Json  # the adversary itself, or one of its features
    effect: Json
    key: str


def finish_adversary(record: Record, document: Json) -> None:
    items = members(document.get("items"))
    feature_items = [item for item in items if item.get("type") not in POSSESSIONS]
    changes = [
        EffectChange(holder, effect, effects.key_of_change(change))
        for holder in (document, *feature_items)
        for effect in filter(effects.is_on, members(holder.get("effects")))
        for change in effects.changes(effect)
    ]
    if any(change.key in effects.SLOT_KEYS for change in changes):
        record.skip_reason = (
            "its HP and Stress are built up by effects, so the file holds no stat block"
        )
        return
    system = document["system"]
    damage = damage_of(system.get("attack"), by_proficiency=False)
    _read_attack(record, damage, feature_items)
    _read_defenses_and_experiences(record, system)

    lookups = {
        # Punctuation in a name would read as the end of a clause.
        "@name": re.sub("[:,;]", "", str(document.get("name"))),
        "@system.attack.damageFormula": damage.roll,
        "@system.attack.altDamageFormula": damage.horde_roll,
    }
    record.features = [_feature(item, lookups, record.warnings) for item in feature_items]
    features_by_id = dict(zip(map(id, feature_items), record.features, strict=True))
    record.warnings += _effect_warnings(changes, features_by_id)
    for item in feature_items:
        paths = unread_paths(item, ["description"])
        record.unread += (f"{path} of {label(item)}" for path in paths)
    if possessions := [label(item) for item in items if item.get("type") in POSSESSIONS]:
        record.warnings.append(f"what it carries is not read: {listed(possessions)}")


def _read_attack(record: Record, damage: AttackDamage, feature_items: list[Json]) -> None:
    """Read the attack, and the role, which says whether the attack has a Horde's lower damage."""
    fields = record.fields
    fields |= {"damage": damage.roll, "type": damage.types, "direct": damage.direct}
    record.warnings += damage.warnings
    if not fields["attack"]:
        # Foundry leaves a modifier of +0 empty.
        fields["attack"] = 0 if damage.roll else None
    role = str(fields["role"] or "").lower()
    fields["role"] = role
    if role and role not in ROLES:
        fields["role"] = None
        record.warnings.append("its role is a custom one, which the file does not describe")
    names = (str(item.get("name")) for item in feature_items)
    if role == "horde" and not any(re.match(r"Horde ?\(.*\d", name) for name in names):
        fields["horde"] = damage.horde_roll


def _read_defenses_and_experiences(record: Record, system: Json) -> None:
    for field, defense in (("resists", "resistance"), ("immune", "immunity")):
        record.fields[field] = [
            damage_type
            for damage_type in ("physical", "magical")
            if at(system, f"resistance.{damage_type}.{defense}")
        ]
    record.fields["experiences"] = {
        str(experience["name"]): experience.get("value") or 0
        for experience in members(system.get("experiences"))
        if experience.get("name")
    }


def _feature(item: Json, lookups: Json, warnings: list[str]) -> RawFeature:
    def look_up(reference: re.Match[str]) -> str:
        return str(lookups.get(reference[1]) or reference[1])[: parsers.LONGEST_NAME]

    own_actions = members(at(item, "system.actions"))
    texts = [at(item, "system.description"), *(action.get("description") for action in own_actions)]
    text = LOOKUP.sub(look_up, str(next(filter(None, texts), "")))
    # An action without a cost is only the outcome of the one that is paid for.
    costs = list(filter(None, map(_fear_and_stress_cost, own_actions)))
    cost = costs[0] if costs else {}
    if any(other != cost for other in costs):
        warnings.append(f"the actions of {label(item)} differ in cost, and only one is charged")
    warnings += actions.warn_of_unmentioned(label(item), own_actions, text, charged=cost)
    return RawFeature(
        item.get("name"),
        text,
        form=at(item, "system.featureForm"),
        action_cost=cost,
        has_action=any(action.get("actionType") != "passive" for action in own_actions),
    )


def _fear_and_stress_cost(action: Json) -> Json:
    cost = actions.fixed_cost(action)
    return {resource: cost[resource] for resource in cost if resource in ("fear", "stress")}


def _effect_warnings(
    changes: list[EffectChange], features_by_id: dict[int, RawFeature]
) -> list[str]:
    """Warn that effects are not applied, except a defense that the feature's text also gives."""
    keys_by_name: dict[str, list[str]] = {}
    for holder, effect, key in changes:
        feature = features_by_id.get(id(holder))
        if feature is None:
            keys_by_name.setdefault(label(effect), []).append(key)
        elif not _is_defense_in_text(key, feature):
            keys_by_name.setdefault(label(holder), []).append(key)
    return [effects.not_applied_warning(name, keys) for name, keys in keys_by_name.items()]


def _is_defense_in_text(key: str, feature: RawFeature) -> bool:
    match = DEFENSE_KEY.fullmatch(key)
    if match is None:
        return False
    pattern = DEFENSE_PATTERNS[match["defense"]]
    return match["type"] in feature_rules.damage_types(parse_features([feature]), pattern)
