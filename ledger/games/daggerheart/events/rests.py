"""Rests and downtime moves."""

from typing import Any

from msgspec.structs import replace

from ledger.core.vocabulary import Event, Voice
from ledger.games.daggerheart.state import DowntimeMove, Length, Rest, Table


class RestBegun(Event, tag="rest-begun"):
    milestone = True
    length: Length
    salvaged: bool = False

    def apply(self, table: Table) -> Table:
        # Armor is spent on a hit when it lands, not after sleeping on it.
        for name, character in table.characters.items():
            if character.hit:
                table = table.with_character(name, hit=None)
        return replace(table, rest=Rest(self.length, self.salvaged), underway=True)

    def voice(self) -> Voice:
        return Voice.ASIDE if self.salvaged else Voice.PLAIN


class MoveMade(Event, tag="move-made"):
    """`face` is a short rest's d4. `long` is a long-rest move in a short one."""

    who: str
    move: DowntimeMove
    face: int | None = None
    long: bool = False

    def apply(self, table: Table) -> Table:
        rest: Any = table.rest
        return replace(table, rest=replace(rest, moves=(*rest.moves, self.move)))


class RestFinished(Event, tag="rest-finished"):
    """The GM's Fear is `face`, a d4, plus `party` after a long rest."""

    landmark = "rest"
    milestone = True
    length: Length
    face: int
    party: int = 0
    short_rests: tuple[int, ...] = ()

    def apply(self, table: Table) -> Table:
        return replace(table, rest=None, short_rests=self.short_rests)


class RestInterrupted(Event, tag="rest-interrupted"):
    milestone = True
    length: Length
    reason: str = ""

    def apply(self, table: Table) -> Table:
        return replace(table, rest=None)
