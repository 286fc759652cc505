"""Reads a consumable or an item."""

from collections.abc import Iterator

from ledger.games.daggerheart.importers import values
from ledger.games.daggerheart.importers.features import Feature, own_feature
from ledger.games.daggerheart.importers.kinds.declaration import Kind, SrdLayout
from ledger.games.daggerheart.importers.mechanics.choose import mechanics_for
from ledger.games.daggerheart.importers.records import WRITTEN_KEYS, Record
from ledger.games.daggerheart.stat_blocks import Loot
from ledger.kit.importing import parsers

ONE_RELIC = "only carry one relic"


def _numbers(record: Record, features: list[Feature]) -> Loot:
    own = own_feature(record)
    return Loot(
        consumable=record.kind == "consumable",
        roll=record.get("roll", parsers.between(0, values.LARGEST_STAT), 0),
        relic=record.get("relic", parsers.boolean, ONE_RELIC in own.text.lower()),
        mechanics=mechanics_for(record.kind, own, record),
    )


def _warnings(record: Record, loot: Loot) -> Iterator[str]:
    if loot.consumable and any(way.when == "always" for way in loot.mechanics.ways):
        yield "its bonus has no until, so it counts while it is carried"


CONSUMABLE = Kind(
    numbers=_numbers,
    warnings=_warnings,
    homebrew_keys=("text", "roll", *WRITTEN_KEYS),
    srd=SrdLayout(
        identifying_keys=({"roll"}, {"name"}, {"description"}),
        keys={"roll": ("roll",), "text": ("description",)},
    ),
)
ITEM = CONSUMABLE._replace(homebrew_keys=(*CONSUMABLE.homebrew_keys, "relic"))
