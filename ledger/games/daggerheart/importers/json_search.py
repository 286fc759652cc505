"""Finds the entries in a JSON document by their own fields, whatever they are wrapped in."""

from collections import Counter
from typing import Any

from ledger.core.refusals import Refusal
from ledger.core.text import shortened
from ledger.games.daggerheart.importers import srd_and_daggerforge
from ledger.games.daggerheart.importers.foundry import documents
from ledger.kit.importing.budget import Budget
from ledger.kit.importing.parsers import as_whole
from ledger.kit.importing.records import (
    OTHER_LAYOUT,
    UNKNOWN_ENTRY,
    BadField,
    Json,
    Record,
    key_of,
    not_kept,
)

MOST_MEMBERS = 10_000
ENVIRONMENT = {"impulse", "impulses", "potentialadversaries"}
ENVIRONMENT_TYPES = ("event", "exploration", "traversal")
# Every kind of thing may have these, so they do not make an entry one of its neighbours' kind.
COMMON_KEYS = {"name", "description", "desc", "tier", "type", "text", "level"}


def records(document: Any, budget: Budget) -> list[Record]:
    found = _within(document if isinstance(document, list) else [document], budget)
    # One tool wrote the file. Those of its entries that only seem to fit are not half read.
    if sum(map(is_in_another_layout, found)) > sum(bool(record.kind) for record in found):
        return [
            srd_and_daggerforge.in_another_layout(
                record.place, record.fields.get("name"), record.unread
            )
            if record.unread
            else record
            for record in found
        ]
    return found


def is_in_another_layout(record: Record) -> bool:
    return record.unfit.startswith(OTHER_LAYOUT)


def _within(collection: list[Any] | Json, budget: Budget) -> list[Record]:
    """Return a record for each entry in a list or an object, however deep it lies."""
    is_list = isinstance(collection, list)
    values = collection if isinstance(collection, list) else list(collection.values())
    if {dict, list}.isdisjoint(map(type, values)):
        return []
    if len(values) > MOST_MEMBERS:
        raise Refusal(f"it has a list of over {MOST_MEMBERS:,} entries.")
    budget.spend("objects, lists and rows", len(values))
    kinds = [_flat_kind(value) for value in values]
    commonest = Counter(filter(None, kinds)).most_common(1)
    usual = commonest[0][0] if commonest and is_list else None
    keys = range(1, len(values) + 1) if is_list else collection
    found: list[Record] = []
    for key, value, kind in zip(keys, values, kinds, strict=True):
        place = f"entry {shortened(str(key), 40)}"
        if documents.is_one(value):
            budget.spend("entries")
            found.append(documents.record(value, place))
        elif kind or (usual and _is_like(usual, value)):
            budget.spend("entries")
            found.append(srd_and_daggerforge.record(kind or usual or "", place, value))
        elif isinstance(value, dict):
            found += _in_object(value, place, budget, is_listed=is_list)
        elif isinstance(value, list):
            found += _within(value, budget)
        elif usual:
            fault = BadField("fields", "it has none, unlike the others.")
            found.append(Record(usual, place, {}, fault=fault))
    return found


def _in_object(value: Json, place: str, budget: Budget, *, is_listed: bool) -> list[Record]:
    """An object that no reader knows is either a wrapper, or an entry that has to be left."""
    if len(value) > srd_and_daggerforge.MOST_FIELDS:
        return _within(value, budget)
    keyed = {key_of(label): part for label, part in value.items()}
    name = keyed.get("name") or keyed.get("title")
    if _is_environment(keyed):
        return [Record("", place, {"name": name}, unfit=not_kept("environments"))]
    if is_listed and not name and (kind := _fitting_kind(value)):
        budget.spend("entries")
        return [srd_and_daggerforge.record(kind, place, value)]
    # The numbers are there, but in an object of their own, or with no `name` beside them.
    parts = [part for part in value.values() if isinstance(part, dict) and not _has_name(part)]
    candidates = [value, *parts] if name else [value]
    if any(_fitting_kind(part) and _has_a_number(part) for part in candidates):
        return [srd_and_daggerforge.in_another_layout(place, name, (label[:40] for label in value))]
    inner = _within(value, budget)
    if any(record.unfit != UNKNOWN_ENTRY for record in inner) or not (name or is_listed):
        return inner
    return [Record("", place, {"name": name}, unfit=UNKNOWN_ENTRY)]


def _fitting_kind(value: Any) -> str | None:
    is_entry = isinstance(value, dict) and 0 < len(value) <= srd_and_daggerforge.MOST_FIELDS
    return srd_and_daggerforge.kind_of(value) if is_entry else None


def _flat_kind(value: Any) -> str | None:
    kind = _fitting_kind(value)
    return kind if kind and _has_name(value) else None


def _has_a_number(value: Json) -> bool:
    """A file of translations has the same keys as a stat block, but only words under them."""
    return any(type(as_whole(part)) is int for part in value.values())


def _has_name(value: Json) -> bool:
    return len(value) <= srd_and_daggerforge.MOST_FIELDS and any(
        key_of(label) == "name" and not isinstance(part, dict) for label, part in value.items()
    )


def _is_like(kind: str, value: Any) -> bool:
    """Return whether this is an entry of the kind that lacks some of its fields."""
    if not isinstance(value, dict) or len(value) > srd_and_daggerforge.MOST_FIELDS:
        return False
    keyed = {key_of(label): part for label, part in value.items()}
    own_keys = {
        key_of(key) for keys in srd_and_daggerforge.KEYS[kind].values() for key in keys.split()
    }
    return bool(keyed.keys() & (own_keys - COMMON_KEYS)) and not _is_environment(keyed)


def _is_environment(keyed: Json) -> bool:
    is_typed = isinstance(keyed.get("type"), str) and key_of(keyed["type"]) in ENVIRONMENT_TYPES
    return "name" in keyed and (is_typed or bool(keyed.keys() & ENVIRONMENT))
