"""Reads an adversary's stat block."""

import re
from collections.abc import Iterator, Mapping

from ledger.games.daggerheart.importers import feature_rules, values
from ledger.games.daggerheart.importers.features import Feature
from ledger.games.daggerheart.importers.foundry.adversary import finish_adversary
from ledger.games.daggerheart.importers.kinds.declaration import FoundryLayout, Kind, SrdLayout
from ledger.games.daggerheart.importers.mechanics.choose import gm_mechanics
from ledger.games.daggerheart.importers.mechanics.terms import opening_cost
from ledger.games.daggerheart.importers.records import Record
from ledger.games.daggerheart.importers.unread_fields import Fields
from ledger.games.daggerheart.importers.values import LARGEST_STAT, NO_DAMAGE
from ledger.games.daggerheart.stat_blocks import (
    PHYSICAL,
    Cost,
    DamageType,
    Mechanics,
    StatBlock,
    Tactics,
)
from ledger.kit.importing import parse_field, parsers
from ledger.kit.importing.parsers import between


def _numbers(record: Record, features: list[Feature]) -> StatBlock:
    tactics = _tactics(record, features)
    return StatBlock(
        hp=record.get("hp", between(1, LARGEST_STAT)),
        stress=record.get("stress", between(0, LARGEST_STAT), 0),
        thresholds=record.get("thresholds", values.thresholds, None),
        difficulty=record.get("difficulty", between(1, LARGEST_STAT)),
        tactics=tactics,
    )


def _tactics(record: Record, features: list[Feature]) -> Tactics:
    damage = record.get("damage", values.damage, NO_DAMAGE)
    minion = _minion_number(record, features)
    horde = _horde_damage(record, features)
    default_role = "standard"
    if minion:
        default_role = "minion"
    elif horde:
        default_role = "horde"
    is_direct = damage.direct or feature_rules.is_direct(features)
    mechanics = gm_mechanics("adversary", features, record)
    usable = usable_features(features, mechanics)
    has_momentum = any(map(feature_rules.is_momentum, features))
    return Tactics(
        name=record.get("name", parsers.name),
        tier=record.get("tier", values.tier, 0),
        role=record.get("role", values.role, default_role),
        attack=record.get("attack", values.attack_modifier, ""),
        weapon=record.get("weapon", parsers.short_name, ""),
        range=record.get("range", values.attack_range, ""),
        damage=damage.roll,
        types=damage.types or record.get("type", values.damage_types, ()) or PHYSICAL,
        direct=record.get("direct", parsers.boolean, False) or is_direct,
        always_direct=feature_rules.is_always_direct(features),
        minion=minion,
        horde=horde,
        momentum=record.get("momentum", parsers.boolean, has_momentum),
        resists=_defenses(record, "resists", features, feature_rules.RESISTS),
        immune=_defenses(record, "immune", features, feature_rules.IMMUNE),
        experiences=record.get("experiences", values.experiences, {}),
        features=usable,
        mechanics=mechanics,
        reactions=tuple(
            each.name
            for each in features
            if each.name in usable and each.form not in ("", "action")
        ),
    )


def _minion_number(record: Record, features: list[Feature]) -> int:
    number = 0
    if written := feature_rules.value_in_name(features, "minion"):
        number = parse_field("feature Minion", between(1, LARGEST_STAT), written)
    return record.get("minion", between(0, LARGEST_STAT), number)


def _horde_damage(record: Record, features: list[Feature]) -> str:
    damage = NO_DAMAGE
    if written := feature_rules.value_in_name(features, "horde"):
        damage = parse_field("feature Horde", values.damage, written)
    return record.get("horde", values.damage, damage).roll


def _defenses(
    record: Record, key: str, features: list[Feature], pattern: re.Pattern[str]
) -> tuple[DamageType, ...]:
    """Return the types of damage that either a field or a passive feature protects against."""
    from_field = record.get(key, values.damage_types, None) or ()
    return values.damage_types([*from_field, *feature_rules.damage_types(features, pattern)])


def usable_features(features: list[Feature], mechanics: Mapping[str, Mechanics]) -> dict[str, Cost]:
    """Return the features that the GM chooses to use, each with its cost."""
    usable = {}
    for feature in features:
        cost = Cost(stress=feature.cost.stress, fear=feature.cost.fear)
        if feature.name not in mechanics:
            if cost != Cost() or _is_chosen_by_gm(feature):
                usable[feature.name] = cost
        elif ways := mechanics[feature.name].chosen_ways:
            usable[feature.name] = cost if feature.raw.cost else opening_cost(ways)
    return usable


def _is_chosen_by_gm(feature: Feature) -> bool:
    """Return whether the GM chooses when to use a feature. The ledger applies some others."""
    if feature_rules.is_momentum(feature):
        return False
    if feature.form:
        return feature.form != "passive"
    is_automatic = any(feature_rules.value_in_name([feature], word) for word in ("minion", "horde"))
    return feature.raw.has_action and not is_automatic


def _warnings(record: Record, block: StatBlock) -> Iterator[str]:
    tactics = block.tactics
    # Any damage defeats a Minion, so it needs no thresholds.
    falls_at_once = tactics.minion or (tactics.role == "minion" and block.hp == 1)
    if block.thresholds is None and not falls_at_once:
        yield "it has no thresholds, so any hit marks 1 HP"
    if not tactics.damage:
        yield "it has no damage, so its hits deal none"
    elif not tactics.attack:
        yield "it has no attack modifier, so it attacks at +0"
    if tactics.role == "minion" and not tactics.minion:
        yield "it has no feature such as Minion (3), so a hit defeats no further Minions"
    if tactics.role == "horde" and not tactics.horde:
        yield "it has no feature such as Horde (1d4+1), so its damage does not drop"
    if record.get("damage", values.damage, NO_DAMAGE).either:
        yield "its choice of physical or magic damage is kept as both at once"


def _finish_srd(record: Record, given: Fields) -> None:
    fields = record.fields
    if fields["thresholds"] is None:
        fields["thresholds"] = [given.take("thresholdMajor"), given.take("thresholdSevere")]
        record.labels["thresholds"] = "thresholdMajor and thresholdSevere"
    # In the SRD, `attack` is the weapon's name. A hand-written list may put the modifier there.
    weapon = str(fields.get("weapon")).replace("−", "-")
    if fields.get("attack") is None and values.ROLL.fullmatch(weapon):
        fields["attack"] = fields.pop("weapon")
        record.labels["attack"] = record.labels["weapon"]


KIND = Kind(
    numbers=_numbers,
    warnings=_warnings,
    pays_in=("fear", "stress"),
    homebrew_keys=(
        *("tier", "role", "difficulty", "thresholds", "hp", "stress", "attack", "weapon", "range"),
        *("damage", "type", "direct", "minion", "horde", "momentum", "resists", "immune"),
        *("experiences", "motives", "actions", "reactions", "passives"),
    ),
    srd=SrdLayout(
        identifying_keys=(
            {"difficulty", "atk", "motivesandtactics"},
            {"hp", "stress", "thresholds", "atk", "thresholdmajor", "weapondamage"},
        ),
        keys={
            "role": ("type",),
            "description": ("description", "desc"),
            "motives": ("motives_and_tactics", "motives"),
            "attack": ("atk",),
            "weapon": ("attack", "weaponName"),
            "range": ("range", "weaponRange"),
            "damage": ("damage", "weaponDamage"),
            "experiences": ("experience", "xp"),
            **{key: (key,) for key in ("tier", "difficulty", "thresholds", "hp", "stress")},
        },
        finish=_finish_srd,
    ),
    foundry=FoundryLayout(
        document_type="adversary",
        paths={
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
        finish=finish_adversary,
    ),
)
