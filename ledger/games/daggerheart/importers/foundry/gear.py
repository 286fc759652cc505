"""The features and bonuses of a weapon or armor in Foundry's Daggerheart system."""

import re
from collections import Counter
from collections.abc import Collection, Iterator

from ledger.core import limits
from ledger.core.text import listed
from ledger.games.daggerheart.importers import features
from ledger.games.daggerheart.importers.foundry import effects as effects
from ledger.games.daggerheart.importers.foundry.damage import at, label, members, unsaid_numbers
from ledger.kit.importing.markup import plain
from ledger.kit.importing.records import Feature, Json, Record, key_of

# Older versions of the system carry out Powerful and Massive with these.
EXTRA_DIE = (
    "system.bonuses.damage.primaryWeapon.extraDice",
    "system.rules.weapon.dropLowestDamageDice",
)
PARAGRAPH_END = re.compile(r"</p>|</li>|<br ?/?>|\n")


def with_features(record: Record, document: Json, applied_elsewhere: Collection[str]) -> Record:
    system, own_effects = document["system"], members(document.get("effects"))
    by_name = _features(record.kind, system, own_effects)
    bonuses: Counter[str] = Counter()
    warnings = list(record.warnings)
    for effect in own_effects:
        feature, left = by_name[_name(effect)], []
        for change in effects.changes(effect):
            key, bonus = (
                effects.key_of_change(change),
                effects.plain_bonus(change, system.get("tier")),
            )
            if bonus and _is_always_on(effect, bonus[0], feature, system):
                bonuses[bonus[0]] += bonus[1]
            elif key in EXTRA_DIE and key_of(feature.name) in features.POWERFUL:
                continue
            elif effect.get("transfer", True) and key not in applied_elsewhere:
                left.append(key)
        worded = _worded_bonuses(feature) if left else ()
        if left := [key for key in left if effects.BONUSES.get(key) not in worded]:
            warnings.append(not_applied(label(effect), left))
    said = plain(" ".join([_description(system), *(f.text for f in by_name.values())]))
    for action in members(system.get("actions")):
        if numbers := list(unsaid_numbers(action, said, {})):
            warnings.append(f"{label(action)} has {listed(numbers)}, which no text gives")
    for feature in by_name.values():
        is_known = key_of(feature.standard or "") in (*features.STANDARD, *features.POWERFUL)
        if feature.standard and not (feature.text or is_known):
            warnings.append(f"the file has only the name of its feature {feature.name[:40]}")
    return record._replace(features=list(by_name.values()), bonuses=bonuses, warnings=warnings)


def not_applied(name: str, keys: list[str]) -> str:
    changed = listed(dict.fromkeys(key.removeprefix("system.") for key in keys))
    return f"{name} is only a reminder: its effect on {changed} is not applied"


def _worded_bonuses(feature: Feature) -> Collection[str]:
    """Return the bonuses that a feature's text gives, whatever becomes of its effect."""
    sentences = features.sentences_of(feature.name, plain(feature.text[: limits.TEXT]))
    is_standing = feature.standing and not features.is_limited(sentences)
    return features.opening_bonuses(sentences) if is_standing else ()


def _name(part: Json) -> str:
    return str(part.get("name") or "Feature")


def _description(part: Json) -> str:
    return str(part.get("description") or "")[: limits.TEXT]


def _features(kind: str, system: Json, own_effects: list[Json]) -> dict[str, Feature]:
    """One feature may be spread over effects, actions, a key and a line of the description."""
    parts = [*own_effects, *members(system.get("actions"))]
    by_name: dict[str, Feature] = {}
    for part in parts:
        if _name(part) not in by_name or not by_name[_name(part)].text:
            by_name[_name(part)] = Feature(_name(part), str(part.get("description") or ""))
    for name, text in _labelled_lines(_description(system)):
        same = next((other for other in by_name if key_of(other) == key_of(name)), name)
        if same in by_name and not by_name[same].text:
            by_name[same] = Feature(same, text)
        elif same not in by_name and features.opening_bonuses(features.sentences_of(name, text)):
            by_name[name] = Feature(name, text)
    for chosen in members(system.get(f"{kind}Features")):
        key, ids = str(chosen.get("value")), str([chosen.get("effectIds"), chosen.get("actionIds")])
        linked = [_name(part) for part in parts if part.get("_id") and repr(part["_id"]) in ids]
        alike = [name for name in by_name if key_of(name) == key_of(key)]
        name = [*linked, *alike, re.sub(r"(?<=[a-z])(?=[A-Z])", " ", key).title()][0]
        by_name[name] = by_name.get(name, Feature(name, ""))._replace(standard=key)
    for name, feature in by_name.items():
        numbered = [e for e in own_effects if _name(e) == name and effects.changes(e)]
        # Where an effect has the numbers, the feature's name gives none of its own.
        if numbered:
            is_on = any(map(effects.is_on, numbered))
            by_name[name] = feature._replace(standard="", standing=is_on)
    return by_name


def _labelled_lines(description: str) -> Iterator[tuple[str, str]]:
    for line in PARAGRAPH_END.split(description)[:50]:
        if labelled := re.match(r"(?:• )?(?:Feature: )?([^:.]{1,40}): (.+)", plain(line)):
            yield labelled[1].strip(), labelled[2]


def _is_always_on(effect: Json, bonus: str, feature: Feature, system: Json) -> bool:
    own_text = _description(effect) or feature.text[: limits.TEXT]
    sentences = features.sentences_of(feature.name, plain(own_text))
    if not own_text:
        # The condition may be in the effect's name, or in what the item says of that bonus.
        described = features.sentences_of("", plain(_description(system)))
        candidates = [feature.name[: limits.TEXT].lower(), *described]
        sentences = [text for text in candidates if effects.mentions(bonus, text)]
        if re.match(r"(when|while|if)\b", candidates[0]):
            return False
    is_timed = any(at(effect, f"duration.{unit}") for unit in ("rounds", "turns", "seconds"))
    return effects.is_on(effect) and not is_timed and effects.is_standing(effect, bonus, sentences)
