"""What a Freedom Fantasies table can ask for."""

from typing import Annotated, Self

from msgspec import Meta

from ledger.games.freedom_fantasies.state import Length, Table
from ledger.kit import (
    PLAYERS,
    Amount,
    Ask,
    Command,
    Count,
    Modifier,
    Named,
    NewName,
    Notation,
    Section,
    Text,
    Who,
    Word,
)
from ledger.mechanics import sync
from ledger.mechanics.changes import Change
from ledger.mechanics.characters import Name, OnSheet, OtherName, require_no_stub
from ledger.mechanics.tracks import HOLDING, Holding, OnTrack, holding

PARTY, PLAY = Section("the party"), Section("play")
Edges = Annotated[int, Meta(ge=0, le=20)]
Limit = Annotated[Count | Change | None, Ask("Its limit.")]
Takers = Annotated[
    tuple[Who, ...], Ask("Who takes their once-only short-rest benefit.", "--for", "NAME", "names")
]


class SheetFields(OnSheet, kw_only=True):
    hp: Annotated[Amount | Change | None, Ask("Hit Points.")] = None
    stamina: Limit = None
    mana: Limit = None
    will: Limit = None
    favors: Limit = None
    abilities: Annotated[dict[NewName, Modifier], Ask("As in fight=2.", "--ability")] = {}


class Add(SheetFields, tag="add"):
    """Add a character. The four resources start full."""

    usage = PARTY("add NAME", "add Ilse --hp 8 --stamina 4 --ability fight=2")
    name: Name


class Set(SheetFields, tag="set"):
    """Change a sheet: Hit Points, the limits of resources, and abilities.

    A signed size, as in --hp +2, is a change. An ability keeps its sign as its value.
    """

    usage = PARTY("set NAME", "set ilse --mana 3", by=PLAYERS)
    who: Who
    name: OtherName = None

    def resolved(self, table: Table) -> Self:
        require_no_stub(table.characters[self.who].sheet.abilities, self.abilities, "ability")
        return self


class Sync(sync.Sync, tag="sync"):
    """Set current values to what the paper says, on the GM's word.

    A character has damage, stress, momentum, what is left of stamina, mana, will and favors,
    short-rest (ready or used) and state (active, ended or retired). The table has supplies and
    tension.
    """

    usage = PARTY(
        sync.SYNC, "sync ilse damage=3 mana=2", "sync supplies=4", shorthand=sync.owner_and_values
    )


class Roll(Command, tag="roll"):
    """Roll a d20 and an ability against a DC."""

    usage = PLAY("roll NAME [ABILITY]", "roll ilse fight --vs 12 --adv", by=PLAYERS, rolls=True)
    who: Who
    ability: Annotated[Word | None, Named("ability"), Ask("The ability.")] = None
    vs: Annotated[Modifier | None, Ask("The DC.", "-v", label="DC")] = None
    mod: Annotated[Modifier, Ask("A modifier.", "-m", label="modifier")] = 0
    advantage: Annotated[Edges, Ask("An advantage.", "--adv -a", counted=True)] = 0
    disadvantage: Annotated[Edges, Ask("A disadvantage.", "--dis", counted=True)] = 0


class Damage(Command, tag="damage"):
    """Add Damage, as a number or as dice. Hit Points stay fixed."""

    usage = PLAY("damage NAME AMOUNT...", "damage ilse 5", by=PLAYERS, rolls=True)
    who: Who
    amount: Annotated[Notation, Ask("How much: a number, or dice.")]

    def roller(self, role: str) -> str:
        return ""


class Heal(Damage, tag="heal"):
    """Take Damage off, as a number or as dice."""

    usage = PLAY("heal NAME AMOUNT...", "heal ilse 1d6+1", by=PLAYERS, rolls=True)


class _Holding(Holding):
    pools = {"supplies": True, "tension": False}


class Gain(_Holding, tag="gain"):
    """Gain Stamina, Mana, Will, Favors or Momentum or, with no name, Supplies or Tension."""

    usage = PLAY(
        f"gain {HOLDING}", "gain ilse momentum", "gain supplies 3", by=PLAYERS, shorthand=holding
    )


class Spend(_Holding, tag="spend"):
    """Spend Stamina, Mana, Will, Favors or Momentum or, with no name, Supplies or Tension."""

    usage = PLAY(
        f"spend {HOLDING}", "spend ilse stamina 2", "spend tension", by=PLAYERS, shorthand=holding
    )


class Mark(OnTrack, tag="mark"):
    """Gain Stress. Above 20, the story ends."""

    usage = PLAY("mark NAME TRACK [N]", "mark ilse stress 2", by=PLAYERS)


class Clear(OnTrack, tag="clear"):
    """Lose Stress, which no rest does."""

    usage = PLAY("clear NAME TRACK [N]", "clear ilse stress", by=PLAYERS)


class BeginRest(Command, tag="rest"):
    """Begin a rest, of ten minutes or of eight hours. Its benefits come when it finishes."""

    usage = PLAY("rest short|long", "rest short", "rest long")
    length: Annotated[Length, Ask("How long it is.")]


class FinishRest(Command, tag="rest-finish"):
    """Finish the rest.

    A short one's benefit goes to those named by --for, or else to all who still can take it and
    have something to regain. A long one costs 1 Supply each, and gives the GM Tension.
    """

    usage = PLAY("rest finish", "rest finish --for ilse", "rest finish --without jory")
    resting: Takers = ()
    inn: Annotated[bool, Ask("A long rest at an inn costs no Supplies.")] = False
    without: Annotated[
        tuple[Who, ...], Ask("Who goes without a Supply, for 4 Stress.", shape="NAME")
    ] = ()
    momentum: Annotated[
        Amount | None, Ask("The Momentum that a long rest gives; 1 by default.")
    ] = None


class InterruptRest(Command, tag="rest-interrupt"):
    """Interrupt the rest. It gives nothing and costs nothing."""

    usage = PLAY("rest interrupt [REASON...]", 'rest interrupt "a night raid" --for jory')
    reason: Annotated[Text, Ask("What interrupts it.")] = ""
    resting: Takers = ()
