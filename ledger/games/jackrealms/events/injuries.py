"""Events that injure and heal limbs, and the event for a death."""

from typing import ClassVar

from ledger.games.jackrealms.state import CONDITIONS, LOST, Table
from ledger.kit import Aside, Event, Score


class LimbEvent(Event):
    """The base of the events that change a limb's condition."""

    verb: ClassVar[str]
    milestone = True
    who: str
    limb: str
    place: int  # the limb's position in `Table.limbs`
    condition: int  # its new condition, as a position in `CONDITIONS`

    def apply(self, table: Table) -> Table:
        injuries = list(table.characters[self.who].injuries)
        injuries[self.place] = self.condition
        return table.with_character(self.who, injuries=tuple(injuries))

    def tell(self) -> str:
        limb = self.limb.replace("-", " ")
        return f"{self.who} {self.verb}: {limb} now {CONDITIONS[self.condition]}."


class Injured(LimbEvent, tag="injured"):
    verb = "is injured"
    rule = "A limb goes from fresh to scuffed, broken and lost. Losing a vital one kills."

    def score(self) -> Score:
        limb = self.limb.replace("-", " ").capitalize()
        return Score(f"{self.who} is injured", None, f"{limb} {CONDITIONS[self.condition]}", "red")

    @property
    def landmark(self) -> str:  # type: ignore[override]
        return "fall" if self.condition == LOST else ""


class LimbImproved(LimbEvent, tag="limb-improved"):
    verb = "heals"


class Died(Aside, tag="died"):
    says = "{who} dies."
    landmark = "death"
    milestone = True
    who: str

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, dead=True, hand=None, payout=None, questions=0)
