"""Reads an environment. The library keeps its Difficulty and its texts."""

from ledger.games.daggerheart.importers import values
from ledger.games.daggerheart.importers.features import Feature
from ledger.games.daggerheart.importers.kinds.declaration import Kind, SrdLayout
from ledger.games.daggerheart.importers.records import Record
from ledger.games.daggerheart.stat_blocks import Environment
from ledger.kit.importing import parsers

KEYS = {"impulse", "impulses", "potentialadversaries"}


def _numbers(record: Record, features: list[Feature]) -> Environment:
    # The SRD has words here for an environment that goes by its adversaries.
    written = record.get("difficulty", parsers.normalized, "")
    difficulty = None
    if not written[:1].isalpha():
        difficulty = record.get("difficulty", parsers.between(1, values.LARGEST_STAT), None)
    type_name = record.get("type", parsers.short_name, "").lower()
    return Environment(record.get("tier", values.tier, 0), type_name, difficulty)


KIND = Kind(
    numbers=_numbers,
    pays_in=("fear", "stress", "hope"),
    homebrew_keys=(
        *("tier", "type", "difficulty", "impulses", "adversaries"),
        *("actions", "reactions", "passives"),
    ),
    srd=SrdLayout(
        identifying_keys=(KEYS,),
        keys={
            "description": ("description", "desc"),
            "impulses": ("impulses", "impulse"),
            "adversaries": ("potential_adversaries",),
            **{key: (key,) for key in ("tier", "type", "difficulty")},
        },
    ),
)
