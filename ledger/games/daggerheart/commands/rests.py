"""Rests and downtime moves."""

from __future__ import annotations

from collections.abc import Collection
from typing import Annotated, Self

from msgspec.structs import replace

from ledger.games.daggerheart import shorthand
from ledger.games.daggerheart.commands.fields import Trait
from ledger.games.daggerheart.commands.rolls import Check
from ledger.games.daggerheart.state import Length, Table
from ledger.kit import (
    PLAYERS,
    Ask,
    Command,
    CountdownName,
    Named,
    Section,
    Text,
    Who,
    Word,
    hooks,
)

RESTS = Section("rests and death")


class BeginRest(Command, tag="rest"):
    """Begin a short or a long rest. Each character then makes downtime moves."""

    usage = RESTS("rest short|long", "rest short", "rest long")
    length: Annotated[Length, Ask("How long it is.")]


class Move(Check, hooks.FillsFromSeat, tag="move"):
    """Make a downtime move: tend, clear-stress, repair, prepare or project.

    It lands when the rest finishes. A project may take a trait and --vs, if the GM asks for a roll.
    From players' own seats, two who name each other Prepare together.
    """

    usage = RESTS(
        "move NAME MOVE [PROJECT] [TRAIT] [FACES] [RESULT]",
        "move mira tend --on bram",
        "move mira prepare --with bram",
        "move mira project blade",
        by=PLAYERS,
        rolls=True,
        shorthand=shorthand.move,
    )
    who: Who
    move: Annotated[Word, Named("downtime move"), Ask("The move.")]
    trait: Trait | None = None
    on: Annotated[Who | None, Ask("Tend or repair for an ally.", "", "ALLY", "ally")] = None
    together: Annotated[
        tuple[Who, ...],
        Ask("Prepare with an ally, which takes one of their moves.", "--with", "ALLY", "company"),
    ] = ()
    project: Annotated[CountdownName | None, Ask("The project to work on.", "-p")] = None
    extra: Annotated[bool, Ask("An extra move, which uses none of the two.", gm=True)] = False
    long: Annotated[
        bool, Ask("A long rest's move, in a short rest.", label="long move", gm=True)
    ] = False
    invites: bool = False  # filled in for a seat: each ally joins with a move of their own

    def allowed(self, table: Table, own: Collection[str]) -> bool:
        is_own = self.invites or all(name in own for name in self.together)
        return is_own and super().allowed(table, own)

    def from_seat(self, table: Table, own: Collection[str]) -> Self:
        return replace(self, invites=bool(self.together))


class FinishRest(Command, tag="rest-finish"):
    """Finish the rest: the moves land, and the GM gains Fear."""

    usage = RESTS("rest finish [FACES...]", "rest finish 3", rolls=True)
    tick: Annotated[CountdownName | None, Ask("Tick a long-term countdown.", shape="COUNTDOWN")] = (
        None
    )


class InterruptRest(Command, tag="rest-interrupt"):
    """Interrupt the rest. A short one gives nothing; a long one becomes a short one."""

    usage = RESTS("rest interrupt [REASON...]", 'rest interrupt "wolves in the reeds"')
    reason: Annotated[Text, Ask("What interrupts it.")] = ""
