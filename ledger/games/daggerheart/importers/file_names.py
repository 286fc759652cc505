"""Settles the kind of an SRD entry by its file's name, where its own fields cannot."""

import re

from msgspec.structs import replace

from ledger.games.daggerheart.importers.records import Record, skipped
from ledger.games.daggerheart.shelves import SHELVES
from ledger.kit import listed, plural_of

# For each kind that its fields suggest: the kinds that it could be, and a word in each one's file.
LOOKALIKES = {
    "consumable": {"consumable": "consumable", "item": "item|loot"},
    "ancestry": {"ancestry": "ancestr", "community": "communit"},
}


def with_kind_from_file(record: Record, file: str) -> Record:
    candidates = LOOKALIKES.get(record.kind) if record.is_from_srd else None
    if not candidates:
        return record
    file_name = file.rpartition("/")[2].lower()
    kinds = [kind for kind, word in candidates.items() if re.search(word, file_name)]
    if len(kinds) == 1:
        return replace(record, kind=kinds[0])
    plurals = listed((plural_of(SHELVES, kind) for kind in candidates), "or")
    reason = f"only a file's name tells whether it lists {plurals}, and this name does not"
    return skipped(record.place, record.fields.get("name"), reason)
