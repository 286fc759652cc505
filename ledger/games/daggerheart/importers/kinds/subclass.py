"""Reads a subclass, whose features come in three stages."""

from collections.abc import Iterator

from ledger.games.daggerheart.importers.features import Feature
from ledger.games.daggerheart.importers.kinds.declaration import Kind, SrdLayout
from ledger.games.daggerheart.importers.mechanics.choose import all_mechanics
from ledger.games.daggerheart.importers.records import Record
from ledger.games.daggerheart.importers.unread_fields import Fields
from ledger.games.daggerheart.stat_blocks import STAGES, TRAITS, Subclass
from ledger.kit import listed
from ledger.kit.importing import BadField, parsers


def _numbers(record: Record, features: list[Feature]) -> Subclass:
    if not features:
        raise BadField("foundation", "it has no features.")
    stages = (
        all_mechanics("subclass", (each for each in features if each.raw.stage == stage), record)
        for stage in range(len(STAGES))
    )
    spellcast = record.get("spellcast", parsers.one_of((*TRAITS, "none")), "none")
    return Subclass("" if spellcast == "none" else spellcast, tuple(stages))


def _warnings(record: Record, subclass: Subclass) -> Iterator[str]:
    if empty := [
        name for name, features in zip(STAGES, subclass.stages, strict=True) if not features
    ]:
        yield f"it has no features for its {listed(empty, 'or')}"


def _finish_srd(record: Record, given: Fields) -> None:
    given.take("extras")  # This is the companion's sheet, whose rules the ledger has built in.


KIND = Kind(
    numbers=_numbers,
    warnings=_warnings,
    pays_in=("hope", "stress"),
    homebrew_keys=("spellcast", *STAGES),
    srd=SrdLayout(
        identifying_keys=({"foundation", "foundations", "foundation1name"},),
        keys={"description": ("description",), "spellcast": ("spellcast_trait",)},
        finish=_finish_srd,
    ),
)
