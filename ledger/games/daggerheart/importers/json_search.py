"""Searches a JSON document for library entries, whatever they are wrapped in."""

from collections import Counter
from typing import Any

from ledger.games.daggerheart.importers import srd_and_daggerforge as srd
from ledger.games.daggerheart.importers.foundry import documents as foundry
from ledger.games.daggerheart.importers.kinds import environment
from ledger.games.daggerheart.importers.records import Record, in_another_layout, skipped
from ledger.kit import Refusal, shortened
from ledger.kit.importing import UNRECOGNIZED, BadField, Budget, Json, as_whole, key_of

LONGEST_LIST = 10_000
ENVIRONMENT_TYPES = ("event", "exploration", "traversal")
# Any kind of thing may have these keys, so they do not show that an entry is like its neighbours.
COMMON_KEYS = {"name", "description", "desc", "tier", "type", "text", "level"}


def records(document: Any, budget: Budget) -> list[Record]:
    entries = _search(document if isinstance(document, list) else [document], budget)
    foreign = sum(record.other_layout for record in entries)
    readable = sum(bool(record.kind) for record in entries)
    if foreign <= readable:
        return entries
    # Another tool wrote this file, so skip any entry with unread fields instead of half reading it.
    return [
        in_another_layout(record.place, record.fields.get("name"), record.unread)
        if record.unread
        else record
        for record in entries
    ]


def _search(collection: list[Any] | Json, budget: Budget) -> list[Record]:
    """Return a record for each entry in a list or an object, however deep it lies."""
    is_list = isinstance(collection, list)
    members = collection if isinstance(collection, list) else list(collection.values())
    if {dict, list}.isdisjoint(map(type, members)):
        return []
    if len(members) > LONGEST_LIST:
        raise Refusal(f"it has a list of over {LONGEST_LIST:,} entries.")
    budget.spend("objects, lists and rows", len(members))
    kinds = [_kind_of_named(member) for member in members]
    usual_kind = _commonest(kinds) if is_list else None
    keys = range(1, len(members) + 1) if is_list else collection
    entries: list[Record] = []
    for key, member, kind in zip(keys, members, kinds, strict=True):
        place = f"entry {shortened(str(key), 40)}"
        if not kind and usual_kind and _is_incomplete_entry(usual_kind, member):
            kind = usual_kind
        if foundry.is_document(member):
            budget.spend("entries")
            entries.append(foundry.read_document(member, place))
        elif kind:
            budget.spend("entries")
            entries.append(srd.read_entry(kind, place, member))
        elif isinstance(member, dict):
            entries += _search_unknown_object(member, place, budget, is_in_list=is_list)
        elif isinstance(member, list):
            entries += _search(member, budget)
        elif usual_kind:
            fault = BadField("fields", "it has none, unlike the others.")
            entries.append(Record(usual_kind, place, {}, fault=fault))
    return entries


def _commonest(kinds: list[str | None]) -> str | None:
    counts = Counter(filter(None, kinds))
    return counts.most_common(1)[0][0] if counts else None


def _search_unknown_object(
    value: Json, place: str, budget: Budget, *, is_in_list: bool
) -> list[Record]:
    """Search an object that no layout fits. It is either a wrapper, or an entry to be skipped."""
    if len(value) > srd.MOST_FIELDS:
        return _search(value, budget)
    by_key = _by_key(value)
    name = by_key.get("name") or by_key.get("title")
    if _is_environment(by_key):
        budget.spend("entries")
        return [srd.read_entry("environment", place, value)]
    if is_in_list and not name and (kind := _kind_of(value)):
        budget.spend("entries")
        return [srd.read_entry(kind, place, value)]
    # Another tool may keep the numbers in an object of their own, or have no `name` beside them.
    candidates = [value]
    if name:
        candidates += (part for part in value.values() if _is_nameless_object(part))
    if any(_kind_of(candidate) and _has_a_number(candidate) for candidate in candidates):
        return [in_another_layout(place, name, (label[:40] for label in value))]
    inner = _search(value, budget)
    looks_like_an_entry = name or is_in_list
    if looks_like_an_entry and all(record.skip_reason == UNRECOGNIZED for record in inner):
        return [skipped(place, name, UNRECOGNIZED)]
    return inner


def _by_key(value: Json) -> Json:
    return {key_of(label): part for label, part in value.items()}


def _could_be_an_entry(value: Any) -> bool:
    return isinstance(value, dict) and 0 < len(value) <= srd.MOST_FIELDS


def _kind_of(value: Any) -> str | None:
    return srd.kind_of(value) if _could_be_an_entry(value) else None


def _kind_of_named(value: Any) -> str | None:
    kind = _kind_of(value)
    return kind if kind and _has_name(value) else None


def _has_name(value: Json) -> bool:
    return _could_be_an_entry(value) and any(
        key_of(label) == "name" and not isinstance(part, dict) for label, part in value.items()
    )


def _is_nameless_object(value: Any) -> bool:
    return isinstance(value, dict) and not _has_name(value)


def _has_a_number(value: Json) -> bool:
    """Tell a stat block from a file of translations, which has the same keys but only words."""
    return any(type(as_whole(part)) is int for part in value.values())


def _is_incomplete_entry(kind: str, value: Any) -> bool:
    """Return whether a value is an entry of this kind that lacks some of its fields."""
    if not _could_be_an_entry(value):
        return False
    by_key = _by_key(value)
    own_keys = {key_of(key) for keys in srd.keys_of(kind).values() for key in keys}
    is_other_kind = kind != "environment" and _is_environment(by_key)
    return bool(by_key.keys() & (own_keys - COMMON_KEYS)) and not is_other_kind


def _is_environment(by_key: Json) -> bool:
    if "name" not in by_key:
        return False
    if isinstance(by_key.get("type"), str) and key_of(by_key["type"]) in ENVIRONMENT_TYPES:
        return True
    return bool(by_key.keys() & environment.KEYS)
