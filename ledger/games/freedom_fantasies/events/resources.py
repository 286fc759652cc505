"""Events that change resources, Momentum, Stress, Supplies and Tension."""

from typing import ClassVar

from msgspec.structs import replace

from ledger.games.freedom_fantasies.events.rests import begin_conflict
from ledger.games.freedom_fantasies.state import RESOURCES, Table
from ledger.kit import tracks

SINGULARS = {"supplies": "supply", "favors": "favor"}
POOL_OWNERS = {"supplies": "The party", "tension": "The GM"}


class Gained(tracks.Moved, tag="gained"):
    """A character gained some of `what`. For Supplies and Tension, `who` is ""."""

    verb = "gains"
    sign: ClassVar[int] = 1  # -1 in a subclass that subtracts

    @property
    def landmark(self) -> str:  # type: ignore[override]
        return "loot" if self.what == "supplies" and self.sign * self.amount > 0 else ""

    def apply(self, table: Table) -> Table:
        change = self.sign * self.amount
        if not self.who:
            return replace(table, **{self.what: getattr(table, self.what) + change})
        if self.what in ("momentum", "stress"):
            return table.plus(self.who, self.what, change)
        character = table.characters[self.who]
        remaining = character.remaining(self.what) + change
        spent = {**character.spent, self.what: character.limit(self.what) - remaining}
        return table.with_character(self.who, spent=spent)

    def owner(self) -> str:
        return self.who or POOL_OWNERS[self.what]

    def unit(self) -> str:
        if self.amount == 1:
            return SINGULARS.get(self.what, self.what).title()
        return self.what.title()


class Spent(Gained, tag="spent"):
    verb = "spends"
    sign = -1

    def apply(self, table: Table) -> Table:
        if self.what in RESOURCES:
            table = begin_conflict(table)
        return super().apply(table)


class StressGained(Gained, tag="stress-gained"):
    rule = "Stress counts up, and no rest lowers it. Above 20, a character's story ends."


class StressLost(Spent, tag="stress-lost"):
    verb = "loses"
