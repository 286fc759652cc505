"""Events that change stress, burnout, coins and character points."""

from ledger.games.fallen_empire.state import Table
from ledger.kit import tracks


class OnSheet(tracks.Moved):
    def unit(self) -> str:
        return self.what.removesuffix("s" if self.amount == 1 and self.what != "stress" else "")


class Marked(OnSheet, tag="marked"):
    verb = "marks"

    def apply(self, table: Table) -> Table:
        return table.plus(self.who, self.what, self.amount)


class Cleared(OnSheet, tag="cleared"):
    verb = "clears"

    def apply(self, table: Table) -> Table:
        return table.plus(self.who, self.what, -self.amount)


class Gained(Marked, tag="gained"):
    verb = "gains"


class Spent(Cleared, tag="spent"):
    verb = "spends"
