"""Reads a domain card."""

from collections.abc import Iterator

from msgspec.structs import replace

from ledger.games.daggerheart.character import MOST_SLOTS
from ledger.games.daggerheart.importers.features import Feature, own_feature
from ledger.games.daggerheart.importers.foundry import actions, effects
from ledger.games.daggerheart.importers.foundry.fields import at, members
from ledger.games.daggerheart.importers.kinds.declaration import FoundryLayout, Kind, SrdLayout
from ledger.games.daggerheart.importers.mechanics.choose import mechanics_for
from ledger.games.daggerheart.importers.records import WRITTEN_KEYS, Record
from ledger.games.daggerheart.stat_blocks import PrintedCard
from ledger.kit.importing import Json, parsers

FIELDS = ("level", "domain", "type", "recall", "text")


def _numbers(record: Record, features: list[Feature]) -> PrintedCard:
    card_type = record.get("type", parsers.name, "").lower()
    mechanics = mechanics_for("card", own_feature(record), record)
    return PrintedCard(
        recall=record.get("recall", parsers.between(0, MOST_SLOTS)),
        level=record.get("level", parsers.between(1, 10), 1),
        domain=record.get("domain", parsers.name, ""),
        type=card_type,
        mechanics=replace(mechanics, spell=card_type in ("spell", "grimoire")),
    )


def _warnings(record: Record, card: PrintedCard) -> Iterator[str]:
    if record.fields.get("has_effect") and not (card.mechanics and card.mechanics.ways):
        yield "a card's standing effect is not applied: give it with ledger effect add"


def _finish_foundry(record: Record, document: Json) -> None:
    domain = record.fields["domain"]
    if isinstance(domain, str):
        record.fields["domain"] = domain[:1].upper() + domain[1:]
    own_actions = members(at(document, "system.actions"))
    text = str(record.fields["text"] or "")
    record.warnings += actions.warn_of_unmentioned("it", own_actions, text, charged={})
    in_force = filter(effects.is_on, members(document.get("effects")))
    record.fields["has_effect"] = any(map(effects.changes, in_force))


KIND = Kind(
    numbers=_numbers,
    warnings=_warnings,
    homebrew_keys=(*FIELDS, *WRITTEN_KEYS),
    srd=SrdLayout(
        identifying_keys=({"recall", "domain"}, {"recall", "text"}, {"level", "domain"}),
        keys={field: (field,) for field in FIELDS},
    ),
    foundry=FoundryLayout(
        document_type="domaincard",
        paths={
            "text": "description",
            "recall": "recallCost",
            "level": "level",
            "domain": "domain",
            "type": "type",
        },
        finish=_finish_foundry,
    ),
)
