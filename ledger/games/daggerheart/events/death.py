"""Death moves, scars, and the ends of stories."""

from typing import Any, ClassVar

from ledger.games.daggerheart.character import Life
from ledger.games.daggerheart.state import Table
from ledger.kit import Blow, Event, RollEvent, Voice, listed, sentence, signed


class LifeEvent(Event):
    """Moves a character to another state."""

    milestone = True
    becomes: ClassVar[Life]
    who: str

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, state=self.becomes, split=0)

    def voice(self) -> Voice:
        return Voice.ASIDE


class BeganDying(LifeEvent, tag="fell"):
    says = "{who} is dying."
    rule = "Marking the last HP calls for a death move."
    landmark = "fall"
    becomes = "dying"

    def blow(self) -> Blow:
        return Blow("", (self.who,), fell=True)


class FellUnconscious(LifeEvent, tag="fell-unconscious"):
    says = "{who} falls unconscious, and the situation worsens."
    becomes = "unconscious"


class Woke(LifeEvent, tag="woke"):
    says = "{who} wakes."
    becomes = "active"


class StoodUp(LifeEvent, tag="rose"):
    says = "{who} is back on their feet."
    becomes = "active"


class Died(LifeEvent, tag="died"):
    says = "{who} dies."
    landmark = "death"
    becomes = "dead"


class Retired(LifeEvent, tag="retired"):
    becomes = "retired"
    last_scar: bool = False

    def tell(self) -> str:
        if not self.last_scar:
            return f"{self.who} retires."
        farewell = "Make time for a farewell at the session's end."
        return f"That was {self.who}'s last Hope slot, so they retire. {farewell}"


class Resurrected(Event, tag="resurrected"):
    says = "{who} returns from the dead."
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
    rule = "A Blaze of Glory is one last action roll, which is a critical success."
    action: str = ""
    hit: tuple[str, ...] = ()

    def facts(self) -> dict[str, Any]:
        return {"outcome": "critical"} | ({"hit": self.hit} if self.hit else {})

    def blow(self) -> Blow | None:
        return Blow(self.who, self.hit) if self.hit else None

    def tell(self) -> str:
        blaze = sentence(f"{self.who} goes out in a Blaze of Glory", self.action)
        return f"{blaze} A critical success{f' against {listed(self.hit)}' * bool(self.hit)}."


class Spared(DeathMove, tag="spared"):
    says = "{who} is spared the death move, and clears {hp} HP."
    rule = "A feature took the place of the death move."
    hp: int


class HopeDieSplit(DeathMove, tag="hope-die-split"):
    says = "{who} divides the Hope Die: {hp} for HP and {stress} for Stress."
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
    rule = "Avoiding death gives a scar if the Hope Die is at or under the character's level."
    face: int
    level: int
    mod: int = 0

    def tell(self) -> str:
        die = f"{self.face}{signed(self.mod)} = {self.face + self.mod}" if self.mod else self.face
        unscarred = " No scar." if self.outcome == "no-scar" else ""
        return f"{self.who} avoids death: Hope Die {die} against level {self.level}.{unscarred}"


class RiskedItAll(DeathRoll, tag="risked-it-all"):
    rule = (
        "Equal dice clear all HP and Stress. With Hope higher, that die is divided between HP and"
        " Stress. With Fear higher, the character dies."
    )
    hope: int
    fear: int

    def apply(self, table: Table) -> Table:
        split = self.hope if self.outcome == "hope" else 0
        return table.with_character(self.who, hit=None, split=split)

    def tell(self) -> str:
        result = f"{self.outcome.title()} is higher"
        if self.outcome == "critical":
            result = "A critical: all HP and Stress clear"
        return f"{self.who} risks it all: Hope {self.hope}, Fear {self.fear}. {result}."


class ScarGained(Event, tag="scar-gained"):
    rule = "A scar crosses out a Hope slot for good, with any Hope in it."
    milestone = True
    who: str
    text: str = ""

    def apply(self, table: Table) -> Table:
        old = table.characters[self.who]
        hope = min(old.hope, old.hope_slots - 1)
        return table.with_character(self.who, scars=(*old.scars, self.text), hope=hope)

    def tell(self) -> str:
        return sentence(f"{self.who} gains a scar, and crosses out a Hope slot", self.text)


class ScarDescribed(Event, tag="scar-described"):
    who: str
    index: int
    text: str

    def apply(self, table: Table) -> Table:
        scars = list(table.characters[self.who].scars)
        scars[self.index] = self.text
        return table.with_character(self.who, scars=tuple(scars))

    def tell(self) -> str:
        return sentence(f"{self.who}'s scar", self.text)


class ScarHealed(Event, tag="scar-healed"):
    milestone = True
    who: str
    index: int
    text: str = ""

    def apply(self, table: Table) -> Table:
        scars = table.characters[self.who].scars
        return table.with_character(self.who, scars=scars[: self.index] + scars[self.index + 1 :])

    def tell(self) -> str:
        return sentence(f"{self.who} heals a scar", self.text)
