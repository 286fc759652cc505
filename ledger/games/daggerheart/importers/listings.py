"""Validates a record from any layout, and turns it into a listing."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from msgspec.structs import asdict

from ledger.games.daggerheart.importers import costs, values
from ledger.games.daggerheart.importers.features import Feature, parse_features
from ledger.games.daggerheart.importers.kinds.registry import KINDS
from ledger.games.daggerheart.importers.records import Record
from ledger.games.daggerheart.stat_blocks import STAGES
from ledger.kit import Listing, listed
from ledger.kit.importing import field_names, parse_field, parsers

PROSE_KEYS = ("description", "motives", "impulses", "adversaries", "items", "misprint")


def make_listing(record: Record) -> tuple[Listing[Any], list[str]]:
    """Return the listing, and a warning for each part of the entry that it lacks or leaves out."""
    kind = KINDS[record.kind]
    name = record.get("name", parsers.name)
    features = parse_features(record.features)
    texts = {feature.name: feature.text for feature in features}
    if own_text := record.get("text", values.text, ""):
        texts[name] = own_text
    numbers = kind.numbers(record, features)
    about = {key: record.get(key, values.text, "") for key in PROSE_KEYS}
    for feature_name, note in record.notes.items():
        texts[feature_name] = f"{texts.get(feature_name, '')} ({note})".strip()
    listing = Listing(
        record.kind,
        name,
        numbers,
        texts,
        forms=_forms(record, features),
        about={key: text for key, text in about.items() if text},
    )

    warnings = [f"not read: {field_names(record.unread)}"] if record.unread else []
    warnings += record.warnings
    warnings += filter(None, (_cost_warning(feature, kind.pays_in) for feature in features))
    warnings += kind.warnings(record, numbers)
    return listing, list(dict.fromkeys(warnings))


def _forms(record: Record, features: Iterable[Feature]) -> dict[str, str]:
    """Return feature name -> how it is used or, for a subclass, the stage that gives it."""
    if record.kind == "subclass":
        return {feature.name: STAGES[feature.raw.stage] for feature in features}
    return {feature.name: feature.form for feature in features if feature.form}


def _cost_warning(feature: Feature, pays_in: Collection[str]) -> str:
    """Warn if the cost that the file gives as numbers is not the one that `use` will charge."""
    charged = {
        resource: amount
        for resource, amount in asdict(feature.cost).items()
        if amount and resource in pays_in
    }
    stated = {}
    for resource, written in (feature.raw.cost or feature.raw.action_cost).items():
        if amount := parse_field(f"the cost of {feature.name}", costs.parse_amount, written):
            stated[resource] = amount
    if all(charged.get(resource) == amount for resource, amount in stated.items()):
        return ""
    if feature.raw.cost or not charged:
        free = {resource: amount for resource, amount in stated.items() if resource not in charged}
        return f"{feature.name} costs {_in_words(free)}, which is not charged"
    return (
        f"{feature.name} costs {_in_words(charged)} as its text says, "
        f"though its action has {_in_words(stated)}"
    )


def _in_words(cost: Mapping[str, int]) -> str:
    return listed(f"{amount} {resource.title()}" for resource, amount in cost.items())
