"""Events that change a character's effort."""

from ledger.games.jackrealms.state import STARTING_EFFORT, Table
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
    says = f"Everyone's effort returns to {STARTING_EFFORT}."
    names: tuple[str, ...]

    def apply(self, table: Table) -> Table:
        for who in self.names:
            table = table.with_character(who, effort=STARTING_EFFORT)
        return table


class BoughtIn(Event, tag="bought-in"):
    """A character bought in. Separate events give them the chips and the injuries."""

    says = f"{{who}} buys in: {STARTING_EFFORT} chips for three injuries."
    rule = f"At 0 effort, a character can take three injuries for {STARTING_EFFORT} chips."
    who: str
