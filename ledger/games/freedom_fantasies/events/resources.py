"""Events that change resources, Momentum, Stress, Supplies and Tension."""

from typing import ClassVar

from msgspec.structs import replace

from ledger.games.freedom_fantasies.events.rests import in_conflict
from ledger.games.freedom_fantasies.state import RESOURCES, Table
from ledger.kit import tracks

ONE = {"supplies": "supply", "favors": "favor"}
OWNERS = {"supplies": "The party", "tension": "The GM"}


class Gained(tracks.Moved, tag="gained"):
    verb = "gains"
    sign: ClassVar[int] = 1

    def apply(self, table: Table) -> Table:
        who, what, amount = self.who, self.what, self.sign * self.amount
        if not who:
            return replace(table, **{what: getattr(table, what) + amount})
        if what in ("momentum", "stress"):
            return table.plus(who, what, amount)
        old = table.characters[who]
        spent = {**old.spent, what: old.limit(what) - old.has(what) - amount}
        return table.with_character(who, spent=spent)

    def owner(self) -> str:
        return self.who or OWNERS[self.what]

    def unit(self) -> str:
        return (ONE.get(self.what, self.what) if self.amount == 1 else self.what).title()


class Spent(Gained, tag="spent"):
    verb, sign = "spends", -1

    def apply(self, table: Table) -> Table:
        return super().apply(in_conflict(table) if self.what in RESOURCES else table)


class StressGained(Gained, tag="stress-gained"):
    rule = "Stress counts up, and no rest lowers it. Above 20, a character's story ends."


class StressLost(Spent, tag="stress-lost"):
    verb = "loses"
