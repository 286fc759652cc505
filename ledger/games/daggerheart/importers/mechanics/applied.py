"""Says how much of each of a listing's features the ledger applies: all, part or none."""

from collections.abc import Mapping
from typing import Any

from ledger.games.daggerheart.importers import feature_rules
from ledger.games.daggerheart.importers.bonuses import has_only_bonuses, total_bonuses
from ledger.games.daggerheart.importers.features import Feature, sentences_of
from ledger.games.daggerheart.importers.records import RawFeature
from ledger.games.daggerheart.stat_blocks import (
    Armor,
    Beastform,
    Bonuses,
    Cost,
    Environment,
    Heritage,
    Loot,
    Mechanics,
    PrintedCard,
    StatBlock,
    Subclass,
    Tactics,
    Weapon,
)
from ledger.kit import Listing

ALL, PART, NONE = "all", "part", "none"


def applied_in(listing: Listing[Any]) -> dict[str, str]:
    mechanics = mechanics_in(listing)
    shares = {}
    for name, text in listing.texts.items():
        known = mechanics.get(name) or Mechanics()
        form = listing.forms.get(name, "")
        feature = Feature(
            name, text, form, Cost(), sentences_of(name, text), RawFeature(name, text)
        )
        if known.ways or known.sets_uses or known.source == "table":
            shares[name] = PART if known.rest else ALL
        elif known.cost != Cost() or known.per or known.place:
            shares[name] = PART
        else:
            shares[name] = _by_its_own_numbers(listing.numbers, feature)
    return shares


def mechanics_in(listing: Listing[Any]) -> Mapping[str, Mechanics | None]:
    numbers = listing.numbers
    match numbers:
        case StatBlock():
            return numbers.tactics.mechanics
        case PrintedCard() | Loot():
            return {listing.name: numbers.mechanics}
        case Subclass():
            return {name: known for stage in numbers.stages for name, known in stage.items()}
        case Heritage():
            return numbers.features
    by_name: Mapping[str, Mechanics] = numbers.mechanics
    return by_name


def _by_its_own_numbers(numbers: Any, feature: Feature) -> str:
    """Return the share of a feature that has no steps, since a field may stand for it."""
    match numbers:
        case StatBlock():
            return _by_tactics(numbers.tactics, feature)
        case Environment():
            return NONE if numbers.features.get(feature.name, Cost()) == Cost() else PART
        case Weapon() | Armor():
            is_powerful = feature_rules.is_powerful([feature]) and isinstance(numbers, Weapon)
            if is_powerful or has_only_bonuses(feature):
                return ALL
            if isinstance(numbers, Weapon) and numbers.either:
                return ALL if feature_rules.offers_either_type([feature]) else NONE
            return NONE if total_bonuses([feature], {}) == Bonuses() else PART
        case Beastform() if numbers.builds_on:
            return PART if numbers.attack else ALL  # A hybrid's player keeps to its limits.
    return NONE


def _by_tactics(tactics: Tactics, feature: Feature) -> str:
    is_named_for_a_rule = any(
        getattr(tactics, rule) and feature_rules.value_in_name([feature], rule)
        for rule in ("minion", "horde")
    )
    if is_named_for_a_rule or (tactics.momentum and feature_rules.is_momentum(feature)):
        return ALL
    defenses = (feature_rules.RESISTS, feature_rules.IMMUNE)
    if feature_rules.is_direct([feature]) or any(
        feature_rules.damage_types([feature], pattern) for pattern in defenses
    ):
        return ALL if len(feature.sentences) == 1 else PART
    return NONE if tactics.features.get(feature.name, Cost()) == Cost() else PART
