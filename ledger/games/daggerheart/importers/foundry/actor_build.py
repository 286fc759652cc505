"""Reads what a Foundry character chose: their heritage, their classes and their advancements."""

from collections.abc import Iterator, Sequence

from ledger.games.daggerheart.advancement import TAKES_A_WHOLE_LEVEL
from ledger.games.daggerheart.build import Advancement, AdvancementKind, Build, ClassTaken
from ledger.games.daggerheart.character import tier_of
from ledger.games.daggerheart.importers.foundry import actor_items
from ledger.games.daggerheart.importers.foundry.fields import at
from ledger.games.daggerheart.stat_blocks import STAGES, TRAITS
from ledger.kit.importing import Json, parsers

# Foundry's type of level-up choice -> the advancement
ADVANCEMENTS: dict[str, AdvancementKind] = {
    "trait": "traits",
    "hitPoint": "hp",
    "stress": "stress",
    "experience": "experiences",
    "domainCard": "card",
    "evasion": "evasion",
    "subclass": "subclass",
    "proficiency": "proficiency",
    "multiclass": "multiclass",
}


def build_of(actor: Json, level: int) -> Build:
    items = actor["items"]
    advancements = tuple(_advancements(actor["system"]))
    return Build(
        # Without a record of its level-ups, the sheet's numbers are taken to include them all.
        since=1 if advancements else level,
        ancestry=_name_of(actor_items.of_type(items, "ancestry")),
        community=_name_of(actor_items.of_type(items, "community")),
        classes=tuple(_classes(actor)),
        advancements=advancements,
    )


def _name_of(items: Sequence[Json]) -> str:
    return parsers.short_name(items[0]["name"]) if items else ""


def _classes(actor: Json) -> Iterator[ClassTaken]:
    for is_second in (False, True):
        calling, subclass = (
            [
                item
                for item in actor_items.of_type(actor["items"], kind)
                if actor_items.is_multiclass(item) == is_second
            ]
            for kind in ("class", "subclass")
        )
        if not calling:
            return
        stage = int(subclass[0]["system"].get("featureState") or 1) if subclass else 1
        yield ClassTaken(
            _name_of(calling),
            domains=tuple(_second_domain(actor["system"])) if is_second else (),
            subclass=_name_of(subclass),
            stage=max(1, min(len(STAGES), stage)),
        )


def _choices(system: Json) -> Iterator[tuple[int, Json]]:
    """Yield each choice that was made at a level-up, after its level."""
    for level, gains in system["levelData"].get("levelups", {}).items():
        if str(level).isdecimal():
            yield from ((int(level), choice) for choice in gains.get("selections", ()))


def _second_domain(system: Json) -> set[str]:
    chosen = (at(choice, "secondaryData.domain") for _, choice in _choices(system))
    return {parsers.short_name(domain).title() for domain in chosen if domain}


def _advancements(system: Json) -> Iterator[Advancement]:
    whole_levels = set()
    for level, choice in _choices(system):
        kind = ADVANCEMENTS.get(choice["type"])
        # Foundry may list both boxes of an advancement that takes a whole level.
        if kind is None or (kind, level) in whole_levels:
            continue
        if kind in TAKES_A_WHOLE_LEVEL:
            whole_levels.add((kind, level))
        traits = tuple(trait for trait in choice.get("data") or () if trait in TRAITS)
        yield Advancement(kind, level, int(choice.get("tier") or tier_of(level)), traits)
