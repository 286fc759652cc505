"""Reads the features and bonuses of a Foundry weapon or armor."""

import re
from collections import Counter
from collections.abc import Collection, Iterator

from ledger.games.daggerheart.importers.bonuses import (
    STANDARD_FEATURES,
    has_later_condition,
    opening_bonuses,
)
from ledger.games.daggerheart.importers.feature_rules import POWERFUL_NAMES
from ledger.games.daggerheart.importers.features import sentences_of
from ledger.games.daggerheart.importers.foundry import actions, effects
from ledger.games.daggerheart.importers.foundry.effect_conditions import always_applies
from ledger.games.daggerheart.importers.foundry.fields import label, members
from ledger.games.daggerheart.importers.mechanics.reader import standing_steps_in
from ledger.games.daggerheart.importers.records import RawFeature, Record
from ledger.games.daggerheart.importers.values import plain_text
from ledger.kit import limits, listed
from ledger.kit.importing import Json, key_of

# Older versions of the system carry out Powerful and Massive with changes to these keys.
EXTRA_DIE_KEYS = (
    "system.bonuses.damage.primaryWeapon.extraDice",
    "system.rules.weapon.dropLowestDamageDice",
)
PARAGRAPH_END = re.compile(r"</p>|</li>|<br ?/?>|\n")
LABELLED_LINE = re.compile(r"(?:• )?(?:Feature: )?(?P<name>[^:.]{1,40}): (?P<text>.+)")

Features = dict[str, RawFeature]


def read_gear_features(record: Record, document: Json) -> None:
    """Add the gear's features and bonuses to its record, with warnings on what is not applied."""
    system = document["system"]
    own_effects = members(document.get("effects"))
    features = _gather_features(record.kind, system, own_effects)
    bonuses: Counter[str] = Counter()
    for effect in own_effects:
        _read_effect(record, effect, features[_name(effect)], system, bonuses)
    texts = [_description(system), *(feature.text for feature in features.values())]
    all_text = plain_text(" ".join(texts))
    for action in members(system.get("actions")):
        if numbers := list(actions.unmentioned(action, all_text, charged={})):
            record.warnings.append(f"{label(action)} has {listed(numbers)}, which no text gives")
    for feature in features.values():
        is_known = key_of(feature.standard_key or "") in (*STANDARD_FEATURES, *POWERFUL_NAMES)
        if feature.standard_key and not feature.text and not is_known:
            record.warnings.append(f"the file has only the name of its feature {feature.name[:40]}")
    record.features = list(features.values())
    record.bonuses = bonuses


def _read_effect(
    record: Record, effect: Json, feature: RawFeature, system: Json, bonuses: Counter[str]
) -> None:
    """Add to `bonuses` each change that always applies, and warn of the others."""
    unapplied = []
    for change in effects.changes(effect):
        key = effects.key_of_change(change)
        if bonus := effects.gear_bonus(change, system.get("tier")):
            stat, amount = bonus
            if always_applies(effect, stat, feature, _description(system)):
                bonuses[stat] += amount
                continue
        is_powerful = key in EXTRA_DIE_KEYS and key_of(feature.name) in POWERFUL_NAMES
        if effect.get("transfer", True) and not is_powerful and key not in record.applied_elsewhere:
            unapplied.append(key)
    if unapplied:
        from_text = _stats_raised_by_text(feature)
        unapplied = [key for key in unapplied if effects.GEAR_KEYS.get(key) not in from_text]
    if unapplied:
        record.warnings.append(effects.not_applied_warning(label(effect), unapplied))


def _stats_raised_by_text(feature: RawFeature) -> Collection[str]:
    """Return the stats that a feature's text raises, whatever becomes of its effect."""
    sentences = sentences_of(feature.name, plain_text(feature.text[: limits.TEXT]))
    if not feature.always_on or has_later_condition(sentences):
        return ()
    steps, _ = standing_steps_in(sentences)
    by_steps = {step.bonus for step in steps}
    if "thresholds" in by_steps:
        by_steps |= {"major", "severe"}
    return {*opening_bonuses(sentences), *by_steps}


def _gather_features(kind: str, system: Json, own_effects: list[Json]) -> Features:
    """Return the gear's features by name.

    One feature may be spread over effects, actions, a line of the description and a standard key.
    """
    parts = [*own_effects, *members(system.get("actions"))]
    features: Features = {}
    for part in parts:
        name = _name(part)
        if name not in features or not features[name].text:
            features[name] = RawFeature(name, str(part.get("description") or ""))
    _add_described_features(features, _description(system))
    for choice in members(system.get(f"{kind}Features")):
        _add_standard_feature(features, choice, parts)
    for name, feature in features.items():
        with_changes = [
            effect for effect in own_effects if _name(effect) == name and effects.changes(effect)
        ]
        # If an effect supplies the bonuses, do not add the standard bonuses for the name too.
        if with_changes:
            is_on = any(map(effects.is_on, with_changes))
            features[name] = feature._replace(standard_key="", always_on=is_on)
    return features


def _add_described_features(features: Features, description: str) -> None:
    """Take each `Name: text` line that gives a bonus, or that explains a feature with no text."""
    for name, text in _labelled_lines(description):
        known_name = _same_name(name, features)
        if known_name is None:
            if opening_bonuses(sentences_of(name, text)):
                features[name] = RawFeature(name, text)
        elif not features[known_name].text:
            features[known_name] = RawFeature(known_name, text)


def _labelled_lines(description: str) -> Iterator[tuple[str, str]]:
    for line in PARAGRAPH_END.split(description)[:50]:
        if labelled := LABELLED_LINE.match(plain_text(line)):
            yield labelled["name"].strip(), labelled["text"]


def _add_standard_feature(features: Features, choice: Json, parts: list[Json]) -> None:
    """Mark or add the feature that the author chose from the system's list of standard ones."""
    key = str(choice.get("value"))
    linked_ids = str([choice.get("effectIds"), choice.get("actionIds")])
    linked = (part for part in parts if part.get("_id") and repr(part["_id"]) in linked_ids)
    name = next(map(_name, linked), None) or _same_name(key, features)
    if name is None:
        # A key such as `veryHeavy` becomes "Very Heavy".
        name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", key).title()
    features[name] = features.get(name, RawFeature(name, ""))._replace(standard_key=key)


def _same_name(name: str, features: Features) -> str | None:
    return next((other for other in features if key_of(other) == key_of(name)), None)


def _name(part: Json) -> str:
    return str(part.get("name") or "Feature")


def _description(system: Json) -> str:
    return str(system.get("description") or "")[: limits.TEXT]
