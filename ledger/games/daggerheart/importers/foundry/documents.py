"""Turns a Foundry document, such as an adversary or a weapon, into a record for the library."""

from collections.abc import Collection
from typing import Any

from ledger.games.daggerheart.importers.foundry.fields import at, unread_paths
from ledger.games.daggerheart.importers.kinds.registry import KINDS
from ledger.games.daggerheart.importers.records import Record, not_kept, skipped
from ledger.kit import shortened
from ledger.kit.importing import BadField, Json, key_of

LAYOUTS = {
    kind.foundry.document_type: (name, kind.foundry) for name, kind in KINDS.items() if kind.foundry
}
# Why a document is skipped, if its type has no layout.
SKIP_REASONS = {
    "character": "it is a character, which ledger import takes",
    "class": "Foundry keeps a class's features in other documents, so its classes are not read",
    "feature": not_kept("features apart from their owners"),
    **dict.fromkeys(
        (
            *("ancestry", "community", "subclass", "beastform"),
            *("loot", "consumable", "environment"),
        ),
        "Foundry's documents of this kind are not read, but the SRD's lists are",
    ),
    "companion": not_kept("companions"),
}
# These fields of a record are all read from the attack's damage.
DAMAGE_FIELDS = ("damage", "type", "horde")


def is_document(value: Any) -> bool:
    if not isinstance(value, dict) or not isinstance(value.get("system"), dict):
        return False
    return "type" in value or "_id" in value


def read_document(document: Json, place: str, applied_elsewhere: Collection[str] = ()) -> Record:
    """Read a document. `applied_elsewhere` has the keys of effects that the caller applies."""
    document_type = str(document.get("type"))
    type_key = key_of(document_type)
    if type_key not in LAYOUTS:
        unknown = not_kept(f"Foundry documents of type {shortened(document_type, 30)!r}")
        return skipped(place, document.get("name"), SKIP_REASONS.get(type_key, unknown))
    kind, layout = LAYOUTS[type_key]
    record = Record(
        kind,
        place,
        fields={"name": document.get("name")},
        labels=dict.fromkeys(DAMAGE_FIELDS, "system.attack.damage"),
        unread=unread_paths(document, layout.paths.values()),
        applied_elsewhere=applied_elsewhere,
    )
    for field, path in layout.paths.items():
        record.fields[field] = at(document["system"], path)
        record.labels[field] = f"system.{path}"
    try:
        layout.finish(record, document)
    except BadField as fault:
        record.fault = fault
    return record
