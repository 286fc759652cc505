"""Declares the commands for rests and downtime moves."""

from __future__ import annotations

from collections.abc import Collection
from typing import Annotated, Self

from msgspec.structs import replace

from ledger.games.daggerheart import shorthand
from ledger.games.daggerheart.commands.fields import Trait
from ledger.games.daggerheart.commands.rolls import NonAttackRoll
from ledger.games.daggerheart.state import RestLength, Table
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
    length: Annotated[RestLength, Ask("How long it is.")]


class Move(NonAttackRoll, hooks.FillsFromSeat, tag="move"):
    """Make a downtime move: tend, clear-stress, repair, prepare or project.

    The move takes effect when the rest finishes. If the GM asks for a roll on a project, give a
    trait and --vs. Two players on their own pages prepare together by each naming the other.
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
    on: Annotated[Who | None, Ask("Tend or repair for an ally.", shape="ALLY", label="ally")] = None
    together: Annotated[
        tuple[Who, ...],
        Ask("Prepare with an ally, which takes one of their moves.", "--with", "ALLY", "company"),
    ] = ()
    project: Annotated[CountdownName | None, Ask("The project to work on.", "-p")] = None
    extra: Annotated[
        bool, Ask("An extra move, which does not count against their moves.", gm=True)
    ] = False
    long: Annotated[
        bool,
        Ask(
            "Make the long rest's version of the move in a short rest.", label="long move", gm=True
        ),
    ] = False
    # A player may not use up an ally's move, so `from_seat` sets this. The allies in `together` are
    # then only invited, and each of them joins with a move of their own.
    invites: bool = False

    def allowed(self, table: Table, own: Collection[str]) -> bool:
        uses_only_own_moves = self.invites or all(name in own for name in self.together)
        return uses_only_own_moves and super().allowed(table, own)

    def from_seat(self, table: Table, own: Collection[str]) -> Self:
        return replace(self, invites=bool(self.together))


class FinishRest(Command, tag="rest-finish"):
    """Finish the rest: the moves take effect, and the GM gains Fear."""

    usage = RESTS("rest finish [FACES...]", "rest finish 3", rolls=True)
    tick: Annotated[
        CountdownName | None,
        Ask("Tick a long-term countdown.", shape="COUNTDOWN"),
    ] = None


class InterruptRest(Command, tag="rest-interrupt"):
    """Interrupt the rest. A short rest gives nothing, and a long rest becomes a short rest."""

    usage = RESTS("rest interrupt [REASON...]", 'rest interrupt "wolves in the reeds"')
    reason: Annotated[Text, Ask("What interrupts it.")] = ""
