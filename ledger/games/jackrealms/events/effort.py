"""Events that change a character's effort."""

from ledger.games.jackrealms.state import EFFORT, Table
from ledger.kit import Aside, Event, tracks


class EffortGained(tracks.Moved, tag="effort-gained"):
    verb = "gains"

    def apply(self, table: Table) -> Table:
        return table.plus(self.who, "effort", self.amount)


class EffortSpent(tracks.Moved, tag="effort-spent"):
    verb = "spends"

    def apply(self, table: Table) -> Table:
        return table.plus(self.who, "effort", -self.amount)


class EffortRenewed(Aside, tag="effort-renewed"):
    says = f"Everyone's effort returns to {EFFORT}."
    names: tuple[str, ...]

    def apply(self, table: Table) -> Table:
        for who in self.names:
            table = table.with_character(who, effort=EFFORT)
        return table


class BoughtIn(Event, tag="bought-in"):
    says = f"{{who}} buys in: {EFFORT} chips for three injuries."
    rule = f"At 0 effort, a character can take three injuries for {EFFORT} chips."
    who: str
