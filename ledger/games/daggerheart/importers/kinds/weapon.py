"""Reads a weapon."""

import re
from collections.abc import Iterator

from ledger.games.daggerheart.importers import feature_rules, values
from ledger.games.daggerheart.importers.bonuses import total_bonuses
from ledger.games.daggerheart.importers.features import Feature
from ledger.games.daggerheart.importers.foundry.damage import damage_of
from ledger.games.daggerheart.importers.foundry.fields import at
from ledger.games.daggerheart.importers.foundry.gear import read_gear_features
from ledger.games.daggerheart.importers.kinds.declaration import FoundryLayout, Kind, SrdLayout
from ledger.games.daggerheart.importers.mechanics.choose import gear_mechanics
from ledger.games.daggerheart.importers.records import Record
from ledger.games.daggerheart.stat_blocks import PHYSICAL, SPELLCAST, TRAITS, Weapon
from ledger.kit import shortened
from ledger.kit.importing import Json, parsers


def _numbers(record: Record, features: list[Feature]) -> Weapon:
    fixed = record.get("fixed", parsers.boolean, False)
    tier = record.get("tier", values.tier, 1)
    damage = record.get("damage", values.damage if fixed else values.weapon_damage)
    types = damage.types or record.get("type", values.damage_types, ()) or PHYSICAL
    offers_a_choice = (
        damage.either
        or " or " in str(record.fields.get("type")).lower()
        or feature_rules.offers_either_type(features)
    )
    return Weapon(
        trait=record.get("trait", parsers.one_of((*TRAITS, SPELLCAST))),
        damage=damage.roll,
        types=types,
        either=len(types) > 1 and offers_a_choice,
        secondary=record.get("secondary", values.is_secondary, False),
        tier=tier,
        hands=record.get("hands", values.hands, 0),
        range=record.get("range", values.attack_range, ""),
        bonuses=total_bonuses(features, record.bonuses, tier),
        powerful=record.get("powerful", parsers.boolean, feature_rules.is_powerful(features)),
        fixed=fixed,
        mechanics=gear_mechanics("weapon", features, record),
    )


def _warnings(record: Record, weapon: Weapon) -> Iterator[str]:
    if record.get("damage", values.damage).direct or record.fields.get("direct"):
        yield "its damage is direct, which a weapon cannot hold: give damage --direct"


def _finish_foundry(record: Record, document: Json) -> None:
    attack = document["system"].get("attack")
    damage = damage_of(attack, by_proficiency=True)
    roll = damage.roll or ""
    if "@" in roll:
        record.skip_reason = f"its damage is a formula: {shortened(roll, 40)}"
        return
    goes_by_proficiency = re.fullmatch(r"d\d+(?:[+-]\d+)?", roll.replace(" ", ""))
    record.fields |= {
        "damage": roll,
        "type": damage.types,
        "direct": damage.direct,
        "fixed": not goes_by_proficiency,
    }
    if not record.fields["trait"] and at(attack, "roll.type") == SPELLCAST:
        record.fields["trait"] = SPELLCAST
    record.warnings += damage.warnings
    read_gear_features(record, document)


KIND = Kind(
    numbers=_numbers,
    warnings=_warnings,
    homebrew_keys=(
        *("tier", "trait", "damage", "type", "range", "hands"),
        *("secondary", "powerful", "fixed"),
    ),
    srd=SrdLayout(
        identifying_keys=({"trait", "burden", "primaryorsecondary"}, {"damage", "burden"}),
        keys={
            "secondary": ("primary_or_secondary",),
            "type": ("physical_or_magical",),
            "hands": ("burden",),
            **{key: (key,) for key in ("tier", "trait", "range", "damage")},
        },
    ),
    foundry=FoundryLayout(
        document_type="weapon",
        paths={
            "tier": "tier",
            "description": "description",
            "secondary": "secondary",
            "hands": "burden",
            "trait": "attack.roll.trait",
            "range": "attack.range",
        },
        finish=_finish_foundry,
    ),
)
