"""Dying, death moves, scars, retirement and resurrection."""

from __future__ import annotations

from typing import Any, ClassVar

from ledger.games.daggerheart.character import LifeState
from ledger.games.daggerheart.state import Table
from ledger.kit import (
    Blow,
    Colour,
    Event,
    RollEvent,
    Score,
    Voice,
    event_hooks,
    listed,
    sentence,
    signed,
)


class LifeEvent(event_hooks.HasPlural):
    """Changes a character's state, such as active or dying, to the one in `becomes`."""

    milestone = True
    becomes: ClassVar[LifeState]
    who: str

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, state=self.becomes, split=0)

    def voice(self) -> Voice:
        return Voice.ASIDE


class BeganDying(LifeEvent, tag="fell"):
    says = "{who} is dying."
    says_of_several = "{who} are dying."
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
    says_of_several = "{who} wake."
    becomes = "active"


class StoodUp(LifeEvent, tag="rose"):
    says = "{who} is back on their feet."
    becomes = "active"


class Died(LifeEvent, tag="died"):
    says = "{who} dies."
    landmark = "death"
    becomes = "dead"


class Retired(LifeEvent, tag="retired"):
    landmark = "retirement"
    becomes = "retired"
    last_scar: bool = False

    def tell(self) -> str:
        if not self.last_scar:
            return f"{self.who} retires."
        farewell = "Make time for a farewell at the session's end."
        return f"That was {self.who}'s last Hope slot, so they retire. {farewell}"

    def for_a_recap(self) -> str:
        return f"{self.who} retires{', with no Hope slot left' if self.last_scar else ''}."


class Resurrected(Event, tag="resurrected"):
    says = "{who} returns from the dead."
    milestone = True
    who: str

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, state="active", hp=0, stress=0, hit=None)


class DeathMove(Event):
    """A death move without dice. It ends the chance to mark armor against the last hit."""

    milestone = True
    who: str

    def apply(self, table: Table) -> Table:
        return table.with_character(self.who, hit=None)


class BlazedOut(DeathMove, tag="blazed-out"):
    rule = "A Blaze of Glory is one last action roll, which is a critical success."
    action: str = ""  # what they do, in the player's words
    hit: tuple[str, ...] = ()  # the targets, if the action is an attack

    def facts(self) -> dict[str, Any]:
        facts: dict[str, Any] = {"outcome": "critical"}
        if self.hit:
            facts["hit"] = self.hit
        return facts

    def blow(self) -> Blow | None:
        return Blow(self.who, self.hit) if self.hit else None

    def tell(self) -> str:
        blaze = sentence(f"{self.who} goes out in a Blaze of Glory", self.action)
        against = f" against {listed(self.hit)}" if self.hit else ""
        return f"{blaze} A critical success{against}."

    def score(self) -> Score:
        against = f" against {listed(self.hit)}" if self.hit else ""
        title = sentence(f"{self.who} goes out in a Blaze of Glory", self.action).removesuffix(".")
        return Score(title, None, f"Critical success{against}", "green")

    def for_a_recap(self) -> str:
        return sentence(f"{self.who} goes out in a Blaze of Glory", self.action)


class Spared(DeathMove, tag="spared"):
    says = "{who} is spared the death move, and clears {hp} HP."
    rule = "A feature took the place of the death move."
    hp: int


class HopeDieSplit(DeathMove, tag="hope-die-split"):
    says = "{who} divides the Hope Die: {hp} for HP and {stress} for Stress."
    hp: int
    stress: int

    def for_a_recap(self) -> str:
        return ""


class DeathRoll(RollEvent):
    """A death move with dice. It ends the chance to mark armor against the last hit."""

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
        text = f"{self.who} avoids death: {self._sum()}."
        return f"{text} No scar." if self.outcome == "no-scar" else text

    def score(self) -> Score:
        title, total = f"{self.who} avoids death", self.face + self.mod
        if self.outcome == "no-scar":
            return Score(title, total, "No scar", "green", self._sum())
        return Score(title, total, "A scar", "red", self._sum())

    def _sum(self) -> str:
        total = f"{signed(self.mod)} = {self.face + self.mod}" if self.mod else ""
        return f"Hope Die {self.face}{total} against level {self.level}"

    def for_a_recap(self) -> str:
        return f"{self.who} avoids death."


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
        return f"{self.who} risks it all: Hope {self.hope}, Fear {self.fear}. {self._result()}."

    def score(self) -> Score:
        colours: dict[str, Colour] = {"critical": "green", "hope": "gold"}
        title, colour = f"{self.who} risks it all", colours.get(self.outcome, "red")
        return Score(title, None, self._result(), colour, f"Hope {self.hope}, Fear {self.fear}")

    def _result(self) -> str:
        if self.outcome == "critical":
            return "A critical: all HP and Stress clear"
        return f"{self.outcome.title()} is higher"


class ScarGained(Event, tag="scar-gained"):
    rule = "A scar crosses out a Hope slot for good, with any Hope in it."
    milestone = True
    who: str
    text: str = ""

    def apply(self, table: Table) -> Table:
        character = table.characters[self.who]
        hope = min(character.hope, character.hope_slots - 1)
        return table.with_character(self.who, scars=(*character.scars, self.text), hope=hope)

    def tell(self) -> str:
        return sentence(f"{self.who} gains a scar, and crosses out a Hope slot", self.text)

    def for_a_recap(self) -> str:
        return sentence(f"{self.who} gains a scar", self.text)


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
