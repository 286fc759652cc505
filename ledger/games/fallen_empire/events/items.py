"""Events for restocking and for enchanted items."""

from ledger.games.fallen_empire.state import Table
from ledger.kit import Aside, Event, equipment, listed


class Restocked(Event, tag="restocked"):
    rule = "Restocking empties the equipment on hand, then fills it up to the rating."
    milestone = True
    who: str
    items: tuple[str, ...]  # everything that is on hand afterwards

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, equipment=dict.fromkeys(self.items, equipment.READY))

    def tell(self) -> str:
        return f"{self.who} restocks, and has {listed(self.items) or 'nothing'} on hand."

    def for_a_recap(self) -> str:
        return ""


class Enchanted(Aside, tag="enchanted"):
    says = "{who} enchants {item} with {path}."
    rule = "An enchanted item is used once, or fades when the next downtime starts."
    milestone = True
    who: str
    item: str
    path: str  # the path of magic that the stored spell belongs to

    def apply(self, table: Table) -> Table:
        items = table.characters[self.who].enchanted
        return table.with_character(self.who, enchanted=(*items, self.item))


class EnchantmentEnded(Aside, tag="enchantment-ended"):
    who: str
    item: str
    faded: bool = False  # it expired or was dropped, and so was never used

    def apply(self, table: Table) -> Table:
        items = list(table.characters[self.who].enchanted)
        items.remove(self.item)
        return table.with_character(self.who, enchanted=tuple(items))

    def tell(self) -> str:
        return f"{self.who}'s enchanted {self.item} {'fades' if self.faded else 'is used'}."
