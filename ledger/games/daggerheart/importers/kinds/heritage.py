"""Reads an ancestry or a community."""

import re

from ledger.games.daggerheart.importers.features import Feature
from ledger.games.daggerheart.importers.kinds.declaration import Kind, SrdLayout
from ledger.games.daggerheart.importers.mechanics.choose import all_mechanics
from ledger.games.daggerheart.importers.records import Record
from ledger.games.daggerheart.importers.unread_fields import BOOKKEEPING_KEYS, Fields
from ledger.games.daggerheart.stat_blocks import Heritage
from ledger.kit.importing import BadField

# An SRD entry of either kind has no other keys than these.
KEYS = re.compile(rf"name|description|notes?|feat\w*|{BOOKKEEPING_KEYS.pattern}")


def _numbers(record: Record, features: list[Feature]) -> Heritage:
    if not features:
        raise BadField("features", "it has none.")
    return Heritage(all_mechanics(record.kind, features, record))


def _finish_srd(record: Record, given: Fields) -> None:
    given.take("note")  # This only suggests adjectives.


def _kind(*identifying_keys: set[str]) -> Kind:
    layout = SrdLayout(identifying_keys, {"description": ("description",)}, _finish_srd, KEYS)
    return Kind(_numbers, homebrew_keys=(), srd=layout, pays_in=("hope", "stress"))


FEATURE_KEYS = {"feats", "feature", "feat1name", "feature1name"}
COMMUNITY = _kind({"note"}, FEATURE_KEYS)
ANCESTRY = _kind({"description"}, FEATURE_KEYS)
