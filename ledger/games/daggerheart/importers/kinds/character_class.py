"""Reads a character class."""

import re

from ledger.games.daggerheart.character import MOST_SLOTS
from ledger.games.daggerheart.importers import values
from ledger.games.daggerheart.importers.features import Feature
from ledger.games.daggerheart.importers.kinds.declaration import Kind, SrdLayout
from ledger.games.daggerheart.importers.records import RawFeature, Record
from ledger.games.daggerheart.importers.unread_fields import Fields
from ledger.games.daggerheart.stat_blocks import CharacterClass, Cost
from ledger.kit.importing import parsers

# These fields only give advice on making a character.
ADVICE_KEYS = re.compile(r"description|items|(?:subclass|suggested|background|connection)\w*")
CHAPTER = re.compile(
    r"HOPE FEATURE\n(?P<name>[^:\n]+):(?P<text>.*?)(?:\nCLASS FEATURES?(?P<rest>.*))?\Z", re.DOTALL
)
SUBCLASSES_HEADING = re.compile(r"\n[A-Z][A-Z ]*SUBCLASSES")


def _numbers(record: Record, features: list[Feature]) -> CharacterClass:
    costs = {feature.name: Cost(feature.cost.hope, feature.cost.stress) for feature in features}
    return CharacterClass(
        hp=record.get("hp", parsers.between(1, MOST_SLOTS)),
        evasion=record.get("evasion", parsers.between(0, values.LARGEST_BONUS)),
        domains=record.get("domains", values.domains, ()),
        features={name: cost for name, cost in costs.items() if cost != Cost()},
    )


def _finish_srd(record: Record, given: Fields) -> None:
    record.fields["domains"] = [given.take("domain1"), given.take("domain2")]
    if not record.features:
        # SRD 2.0 leaves a new class's whole chapter in its description.
        record.features = _features_in_chapter(str(given.take("description")))
    given.ignore(ADVICE_KEYS)


def _features_in_chapter(text: str) -> list[RawFeature]:
    chapter = CHAPTER.search(text[:20_000])
    if not chapter:
        return []
    features = [RawFeature(chapter["name"], chapter["text"])]
    class_features = SUBCLASSES_HEADING.split(chapter["rest"] or "")[0].strip()
    if class_features:
        features.append(RawFeature("Class features", class_features[:5_000], "passive"))
    return features


KIND = Kind(
    numbers=_numbers,
    pays_in=("hope", "stress"),
    homebrew_keys=("hp", "evasion", "domains"),
    srd=SrdLayout(
        identifying_keys=({"domain1", "subclass1"}, {"evasion", "hp"}),
        keys={"hp": ("hp",), "evasion": ("evasion",)},
        finish=_finish_srd,
    ),
)
