"""Reads the ledger's own TOML. People write it by hand, so an unknown key is refused as a typo."""

from collections.abc import Collection, Iterator, Mapping
from difflib import get_close_matches
from typing import Any

from ledger.games.daggerheart.importers.kinds.registry import KINDS
from ledger.games.daggerheart.importers.records import WRITTEN_KEYS, RawFeature, Record
from ledger.games.daggerheart.shelves import SHELVES
from ledger.games.daggerheart.stat_blocks import ROLES, STAGES
from ledger.kit import listed, shortened
from ledger.kit.importing import BadField, Json, key_of, kind_spellings

KEYS_OF_EVERY_KIND = ("name", "description", "features")
KIND_SPELLINGS = kind_spellings(SHELVES)
SPELLINGS = {
    **{key: f"{key}s" for key in ("feature", "action", "reaction", "passive", "experience")},
    "atk": "attack",
    "burden": "hands",
    "hitpoints": "hp",
    "recallcost": "recall",
    "setsuses": "sets_uses",
    "spellcasttrait": "spellcast",
}
# The keys that hold features, and the form that each gives them.
FEATURE_KEYS = {
    "features": "",
    "passives": "passive",
    "actions": "action",
    "reactions": "reaction",
    **dict.fromkeys(STAGES, ""),
}
COST_KEYS = ("fear", "stress", "hope")


def records(document: Json) -> Iterator[Record]:
    if not _is_homebrew(document):
        return
    for label, value in document.items():
        kind = _require_known_key(label, KINDS, KIND_SPELLINGS)
        if not _holds_tables(value):
            raise BadField(label, "it is not a table.", f"Start each with a line [[{kind}]].")
        for number, entry in enumerate(_entries(value), 1):
            yield _read_entry(kind, f"{kind} {number}", entry)


def _is_homebrew(document: Json) -> bool:
    return any(
        _key(label, KIND_SPELLINGS) in KINDS and _holds_tables(value)
        for label, value in document.items()
    )


def _key(label: str, spellings: Mapping[str, str] = SPELLINGS) -> str:
    key = key_of(label)
    return spellings.get(key, key)


def _require_known_key(
    label: str, keys: Collection[str], spellings: Mapping[str, str] = SPELLINGS
) -> str:
    key = _key(label, spellings)
    if key in keys:
        return key
    close = get_close_matches(key[:50], keys, 1)
    hint = f"Did you mean {close[0]}?" if close else f"The keys are {listed(keys)}."
    raise BadField(shortened(label), "there is no such key.", hint)


def _holds_tables(value: Any) -> bool:
    if isinstance(value, list):
        return all(isinstance(item, dict) for item in value)
    return isinstance(value, dict)


def _entries(value: Any) -> list[Json]:
    """Return the entries of one kind, written as `[[weapon]]`, `[weapon.Name]` or `[weapon]`."""
    if isinstance(value, list):
        return value
    if all(isinstance(entry, dict) for entry in value.values()):
        return [{"name": name} | entry for name, entry in value.items()]
    return [value]


def _read_entry(kind: str, place: str, entry: Json) -> Record:
    fields = {_key(label): value for label, value in entry.items()}
    record = Record(kind, place, fields, labels={_key(label): label for label in entry})
    known_keys = (*KEYS_OF_EVERY_KIND, *KINDS[kind].homebrew_keys)
    try:
        for label in entry:
            if record.labels[_require_known_key(label, known_keys)] != label:
                raise BadField(label, "it is given twice.")
        for key in FEATURE_KEYS:
            record.features += _features(key, fields.get(key, {}))
    except BadField as fault:
        record.fault = fault
    # In a printed stat block, "type" is the role. In `foe add --type` it is the damage's type.
    if "role" in known_keys and "role" not in fields and key_of(str(fields.get("type"))) in ROLES:
        fields["role"] = fields.pop("type")
    return record


def _features(key: str, value: Any) -> Iterator[RawFeature]:
    """Read `Name = "Text"`, `Name = {text = "Text", fear = 1}`, or a list of `"Name: Text"`."""
    form = FEATURE_KEYS[key]
    stage = STAGES.index(key) if key in STAGES else 0
    if isinstance(value, dict):
        items = [_as_table(name, item) for name, item in value.items()]
    else:
        items = value if isinstance(value, list) else [value]
    for item in items:
        if isinstance(item, str):
            name, _, text = item.partition(":")
            yield RawFeature(name, text, form, stage=stage)
        elif isinstance(item, dict):
            known_keys = ("name", "text", *COST_KEYS, *WRITTEN_KEYS)
            parts = {_require_known_key(label, known_keys): part for label, part in item.items()}
            cost = {resource: parts[resource] for resource in COST_KEYS if resource in parts}
            written = {key: parts[key] for key in WRITTEN_KEYS if key in parts}
            yield RawFeature(
                parts.get("name"), parts.get("text"), form, cost, stage=stage, written=written
            )
        else:
            raise BadField(key, 'each is written as Name = "What it does."')


def _as_table(name: str, feature: Any) -> Any:
    if isinstance(feature, dict):
        return {"name": name} | feature
    return {"name": name, "text": feature}
