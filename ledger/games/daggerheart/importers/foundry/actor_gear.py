"""Reads what a Foundry character has equipped, in the same way as the library reads gear."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec.structs import asdict, replace

from ledger.games.daggerheart.commands import Equip
from ledger.games.daggerheart.importers.foundry.documents import read_document
from ledger.games.daggerheart.importers.foundry.effects import SLOT_KEYS
from ledger.games.daggerheart.importers.listings import make_listing
from ledger.games.daggerheart.stat_blocks import Armor, Weapon
from ledger.kit import fold, sentence
from ledger.kit.importing import BadField, Json


class Piece(NamedTuple):
    item: Json
    name: str
    numbers: Weapon | Armor

    @property
    def bonuses(self) -> dict[str, int]:
        """The piece's bonuses, by the stat or the trait that each raises."""
        stats: dict[str, Any] = asdict(self.numbers.bonuses)
        traits = stats.pop("traits")
        return {stat: bonus for stat, bonus in (traits | stats).items() if bonus}

    @property
    def slot(self) -> str:
        if isinstance(self.numbers, Armor):
            return "armor"
        return "secondary weapon" if self.numbers.secondary else "primary weapon"

    def equip(self, who: str) -> Equip:
        # The sheet's numbers include any standing bonus, so the steps come in the final update.
        numbers = replace(self.numbers, mechanics={})
        if isinstance(numbers, Armor):
            return Equip(who, self.name, armor=numbers)
        return Equip(who, self.name, weapon=numbers)


class Gear:
    """A character's armor and weapons, with at most one piece in each slot."""

    def __init__(self, items: Sequence[Json]) -> None:
        self.pieces: list[Piece] = []
        self.remarks: list[str] = []  # a line of the report for each item, whether taken or not
        for item in items:
            if item.get("type") in ("weapon", "armor"):
                self.remarks.append(self._add(item))

    def _add(self, item: Json) -> str:
        """Add an item if it is equipped and can be read. Return its line of the report."""
        if not item["system"].get("equipped"):
            return f"{item['name']} is not equipped, so it is not counted."
        left_out = f"{item['name']} is left for ledger equip"
        record = read_document(item, place="", applied_elsewhere=SLOT_KEYS)
        if record.skip_reason:
            return sentence(left_out, record.skip_reason)
        if record.fault:
            return sentence(left_out, record.fault.cause)
        try:
            listing, warnings = make_listing(record)
        except BadField as fault:
            return sentence(left_out, fault.cause)
        piece = Piece(item, listing.name, listing.numbers)
        for other in self.pieces:
            if other.slot == piece.slot or fold(other.name) == fold(piece.name):
                return sentence(left_out, f"{other.name} is the {other.slot} already")
        self.pieces.append(piece)
        line = f"{piece.slot.capitalize()}: {piece.name}"
        return f"{line} ({'; '.join(warnings)})" if warnings else line

    def piece_for(self, item: Json | None) -> Piece | None:
        return next((piece for piece in self.pieces if piece.item is item), None)

    def bonuses(self) -> Counter[str]:
        totals: Counter[str] = Counter()
        for piece in self.pieces:
            totals.update(piece.bonuses)
        return totals
