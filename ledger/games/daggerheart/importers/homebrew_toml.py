"""The ledger's own TOML. It is written by hand, so a key that it does not know is a slip."""

from collections.abc import Collection, Iterator
from difflib import get_close_matches
from typing import Any

from ledger.core.text import listed, shortened
from ledger.games.daggerheart.stat_blocks import ROLES
from ledger.kit.importing.records import BadField, Feature, Json, Record, key_of

SHARED = ("name", "description", "features")
KEYS = {
    "adversary": (
        *("tier", "role", "difficulty", "thresholds", "hp", "stress", "attack", "weapon", "range"),
        *("damage", "type", "direct", "minion", "horde", "momentum", "resists", "immune"),
        *("experiences", "motives", "actions", "reactions", "passives"),
    ),
    "weapon": (
        *("tier", "trait", "damage", "type", "range", "hands"),
        *("secondary", "powerful", "fixed"),
    ),
    "armor": ("tier", "thresholds", "score"),
    "class": ("hp", "evasion", "domains"),
    "card": ("level", "domain", "type", "recall", "text"),
}
SPELLINGS = {
    **dict.fromkeys(("adversaries", "foe", "foes"), "adversary"),
    **{f"{kind}s": kind for kind in ("weapon", "armor", "card")},
    **{key: f"{key}s" for key in ("feature", "action", "reaction", "passive", "experience")},
    "classes": "class",
    "atk": "attack",
    "burden": "hands",
    "hitpoints": "hp",
    "recallcost": "recall",
}
FORMS = {"features": "", "passives": "passive", "actions": "action", "reactions": "reaction"}
COSTS = ("fear", "stress", "hope")


def is_one(document: Json) -> bool:
    return any(_key(label) in KEYS and _holds_tables(value) for label, value in document.items())


def records(document: Json) -> Iterator[Record]:
    if not is_one(document):
        return
    for label, value in document.items():
        kind = _known(label, KEYS)
        if not _holds_tables(value):
            raise BadField(label, "it is not a table.", f"Start each with a line [[{kind}]].")
        for number, entry in enumerate(_entries(value), 1):
            yield _record(kind, f"{kind} {number}", entry)


def _key(label: str) -> str:
    return SPELLINGS.get(key_of(label), key_of(label))


def _known(label: str, keys: Collection[str]) -> str:
    if _key(label) in keys:
        return _key(label)
    close = get_close_matches(_key(label)[:50], keys, 1)
    hint = f"Did you mean {close[0]}?" if close else f"The keys are {listed(keys)}."
    raise BadField(shortened(label), "there is no such key.", hint)


def _holds_tables(value: Any) -> bool:
    return isinstance(value, dict) or (
        isinstance(value, list) and all(isinstance(each, dict) for each in value)
    )


def _entries(value: Any) -> list[Json]:
    """`[[weapon]]` with a name, or `[weapon.Name]`."""
    if isinstance(value, list):
        return value
    if all(isinstance(each, dict) for each in value.values()):
        return [{"name": name} | each for name, each in value.items()]
    return [value]


def _record(kind: str, place: str, entry: Json) -> Record:
    fields = {_key(label): value for label, value in entry.items()}
    record = Record(kind, place, fields, {_key(label): label for label in entry})
    try:
        for label in entry:
            if record.labels[_known(label, (*SHARED, *KEYS[kind]))] != label:
                raise BadField(label, "it is given twice.")
        features = [each for key in FORMS for each in _features(key, fields.get(key, {}))]
    except BadField as fault:
        return record._replace(fault=fault)
    # A stat block's "type" is its role, and `foe add --type` is its damage's.
    if kind == "adversary" and "role" not in fields and key_of(str(fields.get("type"))) in ROLES:
        fields["role"] = fields.pop("type")
    return record._replace(features=features)


def _features(key: str, value: Any) -> Iterator[Feature]:
    """`Name = "Text"`, `Name = {text = "Text", fear = 1}`, or a list with `"Name: Text"`."""
    if isinstance(value, dict):
        value = [
            {"name": name} | (each if isinstance(each, dict) else {"text": each})
            for name, each in value.items()
        ]
    for each in value if isinstance(value, list) else [value]:
        if isinstance(each, str):
            name, _, text = each.partition(":")
            yield Feature(name, text, FORMS[key])
        elif isinstance(each, dict):
            parts = {_known(label, ("name", "text", *COSTS)): part for label, part in each.items()}
            cost = {what: parts[what] for what in COSTS if what in parts}
            yield Feature(parts.get("name"), parts.get("text"), FORMS[key], cost)
        else:
            raise BadField(key, 'each is written as Name = "What it does."')
