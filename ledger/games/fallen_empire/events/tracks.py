"""Events that change stress, burnout, coins and character points."""

from ledger.games.fallen_empire.state import RESOURCES, Table
from ledger.kit import tracks


class AmountChanged(tracks.Moved):
    """The base of these events. `what` is the name of the character's field that changes."""

    def unit(self) -> str:
        if self.amount == 1 and self.what in RESOURCES:
            return self.what.removesuffix("s")
        return self.what


class Marked(AmountChanged, tag="marked"):
    verb = "marks"

    def apply(self, table: Table) -> Table:
        return table.plus(self.who, self.what, self.amount)


class Cleared(AmountChanged, tag="cleared"):
    verb = "clears"

    def apply(self, table: Table) -> Table:
        return table.plus(self.who, self.what, -self.amount)


class Gained(Marked, tag="gained"):
    verb = "gains"

    def apply(self, table: Table) -> Table:
        table = super().apply(table)
        return table.with_character(self.who, unpaid_work=()) if self.what == "coins" else table

    @property
    def landmark(self) -> str:  # type: ignore[override]
        return "loot" if self.what == "coins" and self.amount else ""


class Spent(Cleared, tag="spent"):
    verb = "spends"
