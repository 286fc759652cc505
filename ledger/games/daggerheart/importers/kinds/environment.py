"""Reads an environment: its Difficulty and its features."""

from ledger.games.daggerheart.importers import values
from ledger.games.daggerheart.importers.features import Feature
from ledger.games.daggerheart.importers.kinds.adversary import usable_features
from ledger.games.daggerheart.importers.kinds.declaration import Kind, SrdLayout
from ledger.games.daggerheart.importers.mechanics.choose import gm_mechanics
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
    mechanics = gm_mechanics("environment", features, record)
    tier = record.get("tier", values.tier, 0)
    return Environment(tier, type_name, difficulty, usable_features(features, mechanics), mechanics)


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
