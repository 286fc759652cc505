"""Reads a character class."""

import re
from typing import Any

from ledger.games.daggerheart.character import MOST_SLOTS
from ledger.games.daggerheart.importers import values
from ledger.games.daggerheart.importers.features import Feature
from ledger.games.daggerheart.importers.kinds import beastform
from ledger.games.daggerheart.importers.kinds.declaration import Kind, SrdLayout
from ledger.games.daggerheart.importers.mechanics.choose import all_mechanics
from ledger.games.daggerheart.importers.records import RawFeature, Record
from ledger.games.daggerheart.importers.unread_fields import Fields
from ledger.games.daggerheart.stat_blocks import TRAITS, CharacterClass, Cost
from ledger.kit import listed
from ledger.kit.importing import parsers

# These fields only give advice on making a character.
ADVICE_KEYS = re.compile(r"description|(?:suggested|background|connection)\w*")
GEAR_PARTS = ("primary", "secondary", "armor")
HOPE_FEATURE_COST = 3
CHAPTER = re.compile(
    r"HOPE FEATURE\n(?P<name>[^:\n]+):(?P<text>.*?)(?:\nCLASS FEATURES?(?P<rest>.*))?\Z", re.DOTALL
)
SUBCLASSES_HEADING = re.compile(r"\n[A-Z][A-Z ]*SUBCLASSES")


def _numbers(record: Record, features: list[Feature]) -> CharacterClass:
    mechanics = all_mechanics("class", features, record)
    costs = {name: known.cost for name, known in mechanics.items()}
    hope_features = (feature.name for feature in features if feature.cost.hope == HOPE_FEATURE_COST)
    return CharacterClass(
        hp=record.get("hp", parsers.between(1, MOST_SLOTS)),
        evasion=record.get("evasion", parsers.between(0, values.LARGEST_BONUS)),
        domains=record.get("domains", values.domains, ()),
        features={name: cost for name, cost in costs.items() if cost != Cost()},
        mechanics=mechanics,
        hope_feature=next(hope_features, ""),
        subclasses=record.get("subclasses", values.domains, ()),
        suggested_traits=record.get("traits", _traits, {}),
        suggested_gear=record.get("gear", values.domains, ()),
    )


def _traits(value: Any) -> dict[str, int]:
    """Parse six numbers, in the order of the traits on a sheet."""
    numbers = value if isinstance(value, list) else parsers.normalized(value).split(",")
    if len(numbers) != len(TRAITS):
        raise parsers.mismatch(value, f"six numbers, for {listed(TRAITS)}")
    return dict(zip(TRAITS, map(values.bonus, numbers), strict=True))


def _finish_srd(record: Record, given: Fields) -> None:
    record.fields["domains"] = [given.take("domain1"), given.take("domain2")]
    record.fields["subclasses"] = [given.take("subclass1"), given.take("subclass2")]
    record.fields["gear"] = [given.take(f"suggested{part}") for part in GEAR_PARTS]
    # The older layout has no list of Beastforms, but prints them after the Druid.
    if isinstance(extras := given.take("extras"), str):
        record.contains = list(beastform.records_in_markdown(extras, record.place))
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
    homebrew_keys=("hp", "evasion", "domains", "subclasses", "traits", "gear", "items"),
    srd=SrdLayout(
        identifying_keys=({"domain1", "subclass1"}, {"evasion", "hp"}),
        keys={
            "hp": ("hp",),
            "evasion": ("evasion",),
            "items": ("items",),
            "traits": ("suggested_traits",),
        },
        finish=_finish_srd,
    ),
)
