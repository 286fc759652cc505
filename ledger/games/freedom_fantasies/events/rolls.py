"""The event for a roll."""

from typing import Any

from ledger.games.freedom_fantasies.events.rests import begin_conflict
from ledger.games.freedom_fantasies.state import Table
from ledger.kit import Colour, RollEvent, Score, listed, signed

OUTCOME_WORDS = {
    "failure": "A failure",
    "partial": "A partial success",
    "fantastic": "A fantastic success",
}
OUTCOME_COLOURS: dict[str, Colour] = {"failure": "red", "partial": "gold", "fantastic": "green"}


class Rolled(RollEvent, tag="rolled"):
    rule = (
        "A total below the DC is a failure, and one up to 9 above it is a partial success. A "
        "higher total or a natural 20 is a fantastic success. Each net advantage or disadvantage "
        "adds a d20."
    )
    faces: tuple[int, ...]
    kept: int  # the face that counts: the highest with advantage, the lowest with disadvantage
    total: int
    dc: int
    outcome: str
    ability: str = ""
    bonus: int = 0  # the ability's bonus
    mod: int = 0  # any other modifier

    def aim(self) -> tuple[str, ...]:
        return (self.ability,)

    def apply(self, table: Table) -> Table:
        return begin_conflict(table)

    def facts(self) -> dict[str, Any]:
        return {"total": self.total, "outcome": self.outcome}

    def tallies(self) -> dict[str, str]:
        return {"Outcomes": self.outcome.title()}

    def tell(self) -> str:
        return f"{self._deed()}: {self._sum()}. {OUTCOME_WORDS[self.outcome]}."

    def score(self) -> Score:
        outcome = OUTCOME_WORDS[self.outcome].removeprefix("A ").capitalize()
        colour = OUTCOME_COLOURS[self.outcome]
        return Score(self._deed(), self.total, outcome, colour, f"{self._sum()}.")

    def _deed(self) -> str:
        return f"{self.who} rolls {self.ability}".rstrip()

    def _sum(self) -> str:
        result = str(self.kept)
        if len(self.faces) > 1:
            result += f" (of {listed(self.faces)})"
        if self.bonus or self.mod:
            result += f"{signed(self.bonus)}{signed(self.mod)} = {self.total}"
        return f"{result} against DC {self.dc}"
