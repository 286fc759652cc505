"""Reads a piece of armor."""

from ledger.games.daggerheart.character import MOST_SLOTS
from ledger.games.daggerheart.importers import values
from ledger.games.daggerheart.importers.bonuses import total_bonuses
from ledger.games.daggerheart.importers.features import Feature
from ledger.games.daggerheart.importers.foundry.gear import read_gear_features
from ledger.games.daggerheart.importers.kinds.declaration import FoundryLayout, Kind, SrdLayout
from ledger.games.daggerheart.importers.mechanics.choose import gear_mechanics
from ledger.games.daggerheart.importers.records import Record
from ledger.games.daggerheart.stat_blocks import Armor
from ledger.kit.importing import BadField, Json, parsers


def _numbers(record: Record, features: list[Feature]) -> Armor:
    thresholds = record.get("thresholds", values.thresholds)
    if thresholds is None or thresholds.severe is None:
        raise BadField(record.labels.get("thresholds", "thresholds"), "armor has two, as in 5/11.")
    tier = record.get("tier", values.tier, 1)
    return Armor(
        thresholds=thresholds,
        score=record.get("score", parsers.between(0, MOST_SLOTS)),
        tier=tier,
        bonuses=total_bonuses(features, record.bonuses, tier),
        mechanics=gear_mechanics("armor", features, record),
    )


def _finish_foundry(record: Record, document: Json) -> None:
    # Older versions of the system keep the Armor Score in another field.
    if record.fields["score"] is None:
        record.fields["score"] = document["system"].get("baseScore")
        record.labels["score"] = "system.baseScore"
    read_gear_features(record, document)


KIND = Kind(
    numbers=_numbers,
    homebrew_keys=("tier", "thresholds", "score"),
    srd=SrdLayout(
        identifying_keys=({"basethresholds", "basescore"},),
        keys={"tier": ("tier",), "thresholds": ("base_thresholds",), "score": ("base_score",)},
    ),
    foundry=FoundryLayout(
        document_type="armor",
        paths={
            "tier": "tier",
            "description": "description",
            "thresholds": "baseThresholds",
            "score": "armor.max",
        },
        finish=_finish_foundry,
    ),
)
