"""What a Freedom Fantasies table can ask for."""

from typing import Annotated

from msgspec import Meta

from ledger.core.vocabulary import Amount, Command, Count, Modifier, Named, NewName, Text, Word
from ledger.dice.notation import Notation
from ledger.games.freedom_fantasies.state import Length
from ledger.mechanics.changes import Change
from ledger.mechanics.characters import OnSheet
from ledger.mechanics.names import Who
from ledger.mechanics.tracks import Clear as Clear
from ledger.mechanics.tracks import Gain as Gain
from ledger.mechanics.tracks import Mark as Mark
from ledger.mechanics.tracks import Spend as Spend

Edges = Annotated[int, Meta(ge=0, le=20)]


class SheetFields(OnSheet, kw_only=True):
    hp: Amount | Change | None = None
    stamina: Count | Change | None = None
    mana: Count | Change | None = None
    will: Count | Change | None = None
    favors: Count | Change | None = None
    abilities: dict[NewName, Modifier] = {}


class Add(SheetFields, tag="add"):
    """Add a character. The four resources start full."""

    name: NewName


class Set(SheetFields, tag="set"):
    """Change a sheet: Hit Points, the limits of resources, and abilities.

    A signed size, as in --hp +2, is a change. An ability keeps its sign as its value.
    """

    who: Who
    name: NewName | None = None


class Roll(Command, tag="roll"):
    """Roll a d20 and an ability against a DC."""

    who: Who
    ability: Annotated[Word, Named("ability")] | None = None
    vs: Modifier | None = None
    mod: Modifier = 0
    advantage: Edges = 0
    disadvantage: Edges = 0


class Damage(Command, tag="damage"):
    """Add Damage, as a number or as dice. Hit Points stay fixed."""

    who: Who
    amount: Notation

    def roller(self, role: str) -> str:
        return ""


class Heal(Damage, tag="heal"):
    """Take Damage off, as a number or as dice."""


class BeginRest(Command, tag="rest"):
    """Begin a rest. Its benefits come when it finishes."""

    length: Length


class FinishRest(Command, tag="rest-finish"):
    """Finish the rest.

    A short one's benefit goes to those named by --for, or else to all who still can take it and
    have something to regain. A long one costs 1 Supply each, and gives the GM Tension.
    """

    resting: tuple[Who, ...] = ()
    inn: bool = False
    without: tuple[Who, ...] = ()
    momentum: Amount | None = None


class InterruptRest(Command, tag="rest-interrupt"):
    """Interrupt the rest. It gives nothing and costs nothing."""

    reason: Text = ""
    resting: tuple[Who, ...] = ()
