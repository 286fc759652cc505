"""What a Foundry character has equipped, read as the library reads it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from msgspec.structs import asdict

from ledger.core.text import sentence
from ledger.games.daggerheart.commands import Equip
from ledger.games.daggerheart.importers.foundry import documents
from ledger.games.daggerheart.importers.library import listing
from ledger.games.daggerheart.stat_blocks import Armor, Weapon
from ledger.kit.importing.records import BadField, Json
from ledger.mechanics.names import fold


class Piece(NamedTuple):
    item: Json
    name: str
    numbers: Weapon | Armor

    @property
    def bonuses(self) -> dict[str, int]:
        """By the field or the trait that each raises."""
        fields: dict[str, Any] = asdict(self.numbers.bonuses)
        every: dict[str, int] = fields.pop("traits") | fields
        return {field: bonus for field, bonus in every.items() if bonus}

    @property
    def place(self) -> str:
        if isinstance(self.numbers, Armor):
            return "armor"
        return "secondary weapon" if self.numbers.secondary else "primary weapon"

    def equip(self, who: str) -> Equip:
        if isinstance(self.numbers, Armor):
            return Equip(who, self.name, armor=self.numbers)
        return Equip(who, self.name, weapon=self.numbers)


class Gear:
    """One piece for each place. `remarks` name each piece, and say why any was left out."""

    def __init__(self, items: Sequence[Json]) -> None:
        self.pieces: list[Piece] = []
        self.remarks: list[str] = []
        for item in items:
            if item.get("type") in ("weapon", "armor"):
                self.remarks.append(self._take(item))

    def _take(self, item: Json) -> str:
        if not item["system"].get("equipped"):
            return f"{item['name']} is not equipped, so it is not counted."
        left_out, record = (
            f"{item['name']} is left for ledger equip",
            documents.record(item, "", documents.SLOTS),
        )
        if record.unfit:
            return sentence(left_out, record.unfit)
        try:
            found, warnings = listing(record, "")
        except BadField as fault:
            return sentence(left_out, fault.cause)
        piece = Piece(item, found.name, found.numbers)
        for held in self.pieces:
            if held.place == piece.place or fold(held.name) == fold(piece.name):
                return sentence(left_out, f"{held.name} is the {held.place} already")
        self.pieces.append(piece)
        taken = f"{piece.place.capitalize()}: {piece.name}"
        return f"{taken} ({'; '.join(warnings)})" if warnings else taken

    def piece(self, item: Json) -> Piece | None:
        return next((each for each in self.pieces if each.item is item), None)

    @property
    def bonuses(self) -> Counter[str]:
        sums: Counter[str] = Counter()
        for piece in self.pieces:
            sums.update(piece.bonuses)
        return sums

    def commands(self, who: str) -> Iterator[Equip]:
        return (piece.equip(who) for piece in self.pieces)
