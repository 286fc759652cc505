"""Events for Damage, healing and the end of a character's story."""

from typing import ClassVar

from ledger.games.freedom_fantasies.events.rests import begin_conflict
from ledger.games.freedom_fantasies.state import Table
from ledger.kit import Aside, Colour, Event, Score


class DamageTaken(Event, tag="damage-taken"):
    verb: ClassVar[str] = "takes"
    colour: ClassVar[Colour] = "red"
    rule = (
        "Damage counts up. Above their HP a character is wounded, and above twice that their "
        "story ends."
    )
    who: str
    amount: int
    working: str = ""  # the dice that gave the amount, if it was rolled

    def apply(self, table: Table) -> Table:
        return begin_conflict(table).plus(self.who, "damage", self.amount)

    def tell(self) -> str:
        working = f" ({self.working})" if self.working else ""
        return f"{self.who} {self.verb} {self.amount} Damage{working}."

    def score(self) -> Score:
        return Score(f"{self.who} {self.verb}", self.amount, "Damage", self.colour, self.working)


class Healed(DamageTaken, tag="healed"):
    verb = "heals"
    colour = "green"
    rule = ""

    def apply(self, table: Table) -> Table:
        return table.plus(self.who, "damage", -self.amount)


class Wounded(Aside, tag="wounded"):
    says = "{who} is wounded."
    landmark = "fall"
    milestone = True
    who: str


class StoryEnded(Aside, tag="story-ended"):
    says = "{who}'s story ends, with {cause}."
    landmark = "death"
    milestone = True
    who: str
    cause: str

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, ended=True)
