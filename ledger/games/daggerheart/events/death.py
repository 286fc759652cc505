"""Death moves, scars, and the ends of stories."""

from typing import Any, ClassVar

from ledger.core.vocabulary import Event, RollEvent, Voice
from ledger.games.daggerheart.state import Life, Table


class LifeEvent(Event):
    """Moves a character to another state."""

    milestone = True
    becomes: ClassVar[Life]
    who: str

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, state=self.becomes, split=0)

    def voice(self) -> Voice:
        return Voice.ASIDE


class Fell(LifeEvent, tag="fell"):
    landmark = "fall"
    becomes = "dying"


class FellUnconscious(LifeEvent, tag="fell-unconscious"):
    becomes = "unconscious"


class Woke(LifeEvent, tag="woke"):
    becomes = "active"


class Rose(LifeEvent, tag="rose"):
    becomes = "active"


class Died(LifeEvent, tag="died"):
    landmark = "death"
    becomes = "dead"


class Retired(LifeEvent, tag="retired"):
    becomes = "retired"
    last_scar: bool = False


class Resurrected(Event, tag="resurrected"):
    milestone = True
    who: str

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, state="active", hp=0, stress=0, hit=None)


class DeathMove(Event):
    """Once the move is chosen, it is too late for armor."""

    milestone = True
    who: str

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, hit=None)


class BlazedOut(DeathMove, tag="blazed-out"):
    action: str = ""


class Spared(DeathMove, tag="spared"):
    hp: int


class HopeDieSplit(DeathMove, tag="hope-die-split"):
    hp: int
    stress: int


class DeathRoll(RollEvent):
    milestone = True
    outcome: str

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, hit=None)

    def facts(self) -> dict[str, Any]:
        return {"outcome": self.outcome}


class DeathAvoided(DeathRoll, tag="death-avoided"):
    face: int
    level: int
    mod: int = 0


class RiskedItAll(DeathRoll, tag="risked-it-all"):
    hope: int
    fear: int

    def apply(self, table: Table) -> Table:
        split = self.hope if self.outcome == "hope" else 0
        return table.with_character(self.who, hit=None, split=split)


class ScarGained(Event, tag="scar-gained"):
    milestone = True
    who: str
    text: str = ""

    def apply(self, table: Table) -> Table:
        old = table.characters[self.who]
        hope = min(old.hope, old.hope_slots - 1)
        return table.with_character(self.who, scars=(*old.scars, self.text), hope=hope)


class ScarHealed(Event, tag="scar-healed"):
    milestone = True
    who: str
    index: int
    text: str = ""

    def apply(self, table: Table) -> Table:
        scars = table.characters[self.who].scars
        return table.with_character(self.who, scars=scars[: self.index] + scars[self.index + 1 :])
