"""The event for a roll."""

from typing import Any

from ledger.games.freedom_fantasies.events.rests import in_conflict
from ledger.games.freedom_fantasies.state import Table
from ledger.kit import RollEvent, listed, signed

OUTCOMES = {
    "failure": "A failure",
    "partial": "A partial success",
    "fantastic": "A fantastic success",
}


class Rolled(RollEvent, tag="rolled"):
    rule = (
        "Below the DC is a failure, up to 9 above it a partial success, and from 10 above, or on "
        "a natural 20, a fantastic one. Each net advantage or disadvantage adds a d20."
    )
    faces: tuple[int, ...]
    kept: int
    total: int
    dc: int
    outcome: str
    ability: str = ""
    bonus: int = 0
    mod: int = 0

    def aim(self) -> tuple[str, ...]:
        return (self.ability,)

    def apply(self, table: Table) -> Table:
        return in_conflict(table)

    def facts(self) -> dict[str, Any]:
        return {"total": self.total, "outcome": self.outcome}

    def tallies(self) -> dict[str, str]:
        return {"Outcomes": self.outcome.title()}

    def tell(self) -> str:
        die = f"{self.kept} (of {listed(self.faces)})" if self.faces[1:] else str(self.kept)
        if self.bonus or self.mod:
            die += f"{signed(self.bonus)}{signed(self.mod)} = {self.total}"
        rolls = f"{self.who} rolls {self.ability}".rstrip()
        return f"{rolls}: {die} against DC {self.dc}. {OUTCOMES[self.outcome]}."
