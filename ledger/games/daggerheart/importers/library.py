"""The reader of Daggerheart's library files."""

from collections.abc import Iterable, Mapping, Sequence
from importlib import resources
from typing import Any

from ledger.games.daggerheart.importers import homebrew_toml, json_search, srd_and_daggerforge
from ledger.games.daggerheart.importers.file_names import with_kind_from_file
from ledger.games.daggerheart.importers.gaps import gaps_in
from ledger.games.daggerheart.importers.listings import make_listing
from ledger.games.daggerheart.importers.records import Record
from ledger.kit import Library, Listing
from ledger.kit.importing import Budget, Json, LibraryReader


class DaggerheartLibrary(LibraryReader[Record]):
    formats_hint = (
        "The library reads the community SRD's JSON and CSV, Foundry's JSON, DaggerForge's JSON, "
        "and its own TOML."
    )
    homebrew_hint = (
        "Write adversaries, gear or cards as homebrew: a TOML file in which each starts with a "
        "line like [[adversary]]. The help for `library add` says more."
    )
    keywords = (
        *("adversar", "weapon", "armor", "armour", "classes", "abilities"),
        *("thresholds", "evasion", "recall"),
        *("ancestries", "communities", "consumables", "beastforms"),
    )
    stat_block_labels = ("Difficulty", "Thresholds")

    def listing(self, record: Record) -> tuple[Listing[Any], list[str]]:
        return make_listing(record)

    def from_toml(self, document: Json) -> Iterable[Record]:
        return homebrew_toml.records(document)

    def from_json(self, document: Any, budget: Budget) -> Iterable[Record]:
        for record in json_search.records(document, budget):
            budget.spend("entries", len(record.contains))
            yield from (record, *record.contains)

    def in_file(self, record: Record, file: str) -> Record:
        return with_kind_from_file(record, file)

    def gaps(self, library: Library, added: Mapping[str, int]) -> Iterable[str]:
        return gaps_in(library, added)

    def from_csv(self, kind: str, place: str, row: Json) -> Record:
        return srd_and_daggerforge.read_entry(kind, place, row)

    def kind_of_header(self, cells: Sequence[str]) -> str | None:
        return srd_and_daggerforge.kind_of(cells)

    def sample(self) -> bytes:
        return resources.files(__package__).joinpath("sample.toml").read_bytes()
