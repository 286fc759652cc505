"""The `data.json` of DaggerForge, an Obsidian plugin."""

from collections.abc import Iterator

from ledger.importers.library.records import BadField, Feature, Json, Record, picked, tables

KEYS = {
    "role": "type",
    "description": "desc",
    "attack": "atk",
    "weapon": "weaponName",
    "range": "weaponRange",
    "damage": "weaponDamage",
    "experiences": "xp",
    "major": "thresholdMajor",
    "severe": "thresholdSevere",
    **{key: key for key in ("name", "tier", "motives", "difficulty", "hp", "stress")},
}


def is_one(document: Json) -> bool:
    return isinstance(document.get("adversaries"), list) and any(
        isinstance(each, dict) and ("weaponDamage" in each or "thresholdMajor" in each)
        for each in document["adversaries"]
    )


def records(document: Json) -> Iterator[Record]:
    for number, entry in enumerate(tables(document["adversaries"], "adversaries"), 1):
        fields, _ = picked(entry, KEYS)
        fields["thresholds"] = [fields.pop("major"), fields.pop("severe")]
        labels = KEYS | {"thresholds": "thresholdMajor and thresholdSevere"}
        record = Record("adversary", f"entry {number}", fields, labels)
        try:
            features = tables(entry.get("features"), "features")
            yield record._replace(features=list(map(_feature, features)))
        except BadField as fault:
            yield record._replace(fault=fault)
    for number, entry in enumerate(tables(document.get("environments"), "environments"), 1):
        yield Record("", f"entry {number}", entry, unfit="the library keeps no environments")


def _feature(entry: Json) -> Feature:
    cost, text = entry.get("cost"), entry.get("desc") or ""
    return Feature(entry.get("name"), f"{cost}: {text}" if cost else text, entry.get("type"))
