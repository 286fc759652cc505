"""Reads a Beastform: from a list of them, or from the Markdown in the SRD's older Druid."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from ledger.games.daggerheart.importers import values
from ledger.games.daggerheart.importers.features import Feature
from ledger.games.daggerheart.importers.kinds.declaration import Kind, SrdLayout
from ledger.games.daggerheart.importers.mechanics import table
from ledger.games.daggerheart.importers.mechanics.choose import all_mechanics
from ledger.games.daggerheart.importers.records import RawFeature, Record
from ledger.games.daggerheart.stat_blocks import (
    PHYSICAL,
    TRAITS,
    Beastform,
    Bonuses,
    FormRecipe,
    Weapon,
)
from ledger.kit.importing import parsers

TIER_OR_FORM = re.compile(r"^## TIER (\d)\s*$|^### (.{1,80})$", re.MULTILINE | re.IGNORECASE)
NUMBERS_LINE = re.compile(r"^> ([^|\n]+)\|([^|\n]+)\|([^|\n]+)$", re.MULTILINE)
ADVANTAGES_LINE = re.compile(r"advantage on:\** *(.+)$", re.MULTILINE | re.IGNORECASE)
FEATURE_HEADING = re.compile(r"^\*{3}([^*\n]{1,80}):\*{3}", re.MULTILINE)


def _numbers(record: Record, features: list[Feature]) -> Beastform:
    bonuses = Bonuses()
    for key in ("trait", "evasion"):
        if bonus := record.get(key, _bonus, None):
            bonuses = bonuses.plus(*bonus)
    name = record.get("name", parsers.name)
    recipes = {feature.name: _recipe(name, feature) for feature in features}
    others = (feature for feature in features if not recipes[feature.name])
    mechanics = all_mechanics("beastform", others, record)
    return Beastform(
        tier=_tier(record),
        bonuses=bonuses,
        attack=record.get("attack", _attack, None),
        advantages=record.get("advantages", values.domains, ()),
        mechanics={name: known for name, known in mechanics.items() if known.ways},
        builds_on=next(filter(None, recipes.values()), None),
    )


def _recipe(form: str, feature: Feature) -> FormRecipe | None:
    """Return how a form is made from others, if this is the feature that says so."""
    entry = table.look_up("recipe", f"{form}: {feature.name}", feature.text)
    if entry is None or entry.difference:
        return None
    return msgspec.convert(entry.written, FormRecipe)


def _tier(record: Record) -> int:
    tier = record.get("tier", values.tier)
    name = record.get("name", parsers.name)
    entry = table.look_up("beastform", name, f"tier {tier} {record.get('attack', values.text, '')}")
    if entry is None or not entry.misprints:
        return tier
    record.fields["misprint"] = " ".join(entry.misprints)
    return int(entry.written["tier"])


def _bonus(value: Any) -> tuple[str, int]:
    """Parse `Agility +1` or `Evasion +2`. A bare number is for Evasion."""
    words = parsers.normalized(value).lower()
    parts = re.fullmatch(rf"(evasion|{'|'.join(TRAITS)})? ?([+-]? ?\d+)", words)
    if parts is None:
        raise parsers.mismatch(value, "a bonus, as in Agility +1")
    return parts[1] or "evasion", values.bonus(parts[2])


def _attack(value: Any) -> Weapon:
    """Parse `Melee Agility d4 phy`. The range and the trait may come in either order."""
    words = parsers.normalized(value).lower()
    dice = re.search(r"\b1?d\d", words)
    trait = next((trait for trait in TRAITS if trait in words), None)
    if dice is None or trait is None:
        raise parsers.mismatch(value, "an attack, as in Melee Agility d6+1 phy")
    damage = values.weapon_damage(words[dice.start() :])
    reach = words[: dice.start()].replace(trait, "").strip(" ,")
    return Weapon(
        trait, damage.roll, damage.types or PHYSICAL, range=values.attack_range(reach or "Melee")
    )


def records_in_markdown(text: str, place: str) -> Iterator[Record]:
    """Yield a record for each form under a heading such as "## TIER 1"."""
    tier = None
    _, *parts = TIER_OR_FORM.split(text[:100_000])
    for new_tier, name, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        tier = new_tier or tier
        if not (name and tier):
            continue
        opening, *features = FEATURE_HEADING.split(body)
        fields = {"name": name.strip().title(), "tier": tier}
        fields["description"] = opening.strip().partition("\n")[0]
        if numbers := NUMBERS_LINE.search(opening):
            fields |= dict(zip(("trait", "evasion", "attack"), numbers.groups(), strict=True))
        if advantages := ADVANTAGES_LINE.search(opening):
            fields["advantages"] = advantages[1]
        raw_features = list(map(RawFeature, features[::2], features[1::2]))
        yield Record("beastform", place, fields, features=raw_features)


KIND = Kind(
    numbers=_numbers,
    pays_in=("hope", "stress"),
    homebrew_keys=("tier", "trait", "evasion", "attack", "advantages"),
    srd=SrdLayout(
        identifying_keys=({"examples", "traitbonus"}, {"tier"}),
        keys={
            "description": ("examples",),
            "trait": ("trait_bonus",),
            "evasion": ("evasion_bonus",),
            **{key: (key,) for key in ("tier", "attack", "advantages")},
        },
    ),
)
