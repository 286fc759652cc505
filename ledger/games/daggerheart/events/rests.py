"""Rests and downtime moves."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from ledger.games.daggerheart.events import tracks
from ledger.games.daggerheart.state import CLEARS, TRACKS, DowntimeMove, Length, Rest, Table
from ledger.kit import Aside, Event, Voice, countdown_events, countdowns, listed, sentence

MOVES = {
    "tend": "tends to wounds",
    "clear-stress": "takes time to clear Stress",
    "repair": "repairs armor",
    "prepare": "prepares",
}
# The event by which each kind of move lands.
LANDINGS: dict[type[Event], str] = {
    tracks.HitPointsCleared: "tend",
    tracks.StressCleared: "clear-stress",
    tracks.ArmorCleared: "repair",
    tracks.HopeGained: "prepare",
}


def gives(move: DowntimeMove, who: str = "") -> str:
    """What a downtime move will do when the rest finishes, for all or for one who makes it."""
    if move.kind == "prepare":
        if who:
            return f"prepares for {move.amount} Hope"
        each = f" each to {listed(move.targets)}" if move.targets[1:] else ""
        return f"gives {move.amount} Hope{each}"
    ally = "" if move.targets[0] == move.who else f" of {move.targets[0]}'s"
    return (
        f"clears {'all' if move.amount is None else move.amount}{ally} {TRACKS[CLEARS[move.kind]]}"
    )


def _gave(move: DowntimeMove, target: str, amount: int) -> str:
    """What a move did for one of its targets, once the rest has finished."""
    if move.kind == "prepare":
        return f"prepares for {amount} Hope" if amount else "prepares with no room for more Hope"
    track = TRACKS[CLEARS[move.kind]]
    if amount:
        return gives(replace(move, amount=amount))
    if target == move.who:
        return f"has no {track} to clear"
    return f"finds none of {target}'s {track} to clear"


class RestBegun(Event, tag="rest-begun"):
    milestone = True
    length: Length
    salvaged: bool = False

    def apply(self, table: Table) -> Table:
        # Armor is spent on a hit when it lands, not after sleeping on it.
        for name, character in table.characters.items():
            if character.hit:
                table = table.with_character(name, hit=None)
        vaults = {name: tuple(each.vault) for name, each in table.characters.items() if each.vault}
        return replace(table, rest=Rest(self.length, self.salvaged, (), vaults), underway=True)

    def voice(self) -> Voice:
        return Voice.ASIDE if self.salvaged else Voice.PLAIN

    def tell(self) -> str:
        if self.salvaged:
            return "It still counts as a short rest, with fresh moves."
        return f"The party begins a {self.length} rest."


class MoveMade(Event, tag="move-made"):
    """`face` is a short rest's d4. `long` is a long-rest move in a short one."""

    rule = (
        "A short rest's move clears 1d4 plus the mover's tier, and a long rest's clears all. "
        "Preparing gives 1 Hope, or 2 each together. Moves land when the rest finishes."
    )
    who: str
    move: DowntimeMove
    face: int | None = None
    long: bool = False

    def apply(self, table: Table) -> Table:
        rest: Any = table.rest
        return replace(table, rest=replace(rest, moves=(*rest.moves, self.move)))

    def tell(self) -> str:
        move, face = self.move, self.face
        how = " (an extra move)" * move.extra + " (as in a long rest)" * self.long
        if move.kind == "project":
            return f"{self.who} works on a project{how}."
        rolled = f"{face} + tier {(move.amount or 0) - face}, which" if face else "it"
        told = f"{self.who} {MOVES[move.kind]}{how}: {rolled} {gives(move)} when the rest ends."
        if move.invited:
            return f"{told} {listed(move.invited)} can join in, for 2 Hope each."
        return told


class RestFinished(Event, tag="rest-finished"):
    """The GM's Fear is `face`, a d4, plus `party` after a long rest."""

    rule = "The GM gains 1d4 Fear at a rest's end, plus the party's size after a long one."
    landmark = "rest"
    milestone = True
    length: Length
    face: int
    party: int = 0
    short_rests: tuple[int, ...] = ()

    def apply(self, table: Table) -> Table:
        return replace(table, rest=None, short_rests=self.short_rests)

    def tell(self) -> str:
        party = f" + {self.party} in the party" if self.length == "long" else ""
        return f"The {self.length} rest is over. Fear for the GM: {self.face}{party}."

    def recapped(self, events: Sequence[Event]) -> str:
        fear = next((event for event in events if isinstance(event, tracks.FearGained)), None)
        if fear is None or not fear.lost:
            return self.tell()
        return (
            f"The {self.length} rest is over. Fear for the GM: {fear.amount}, "
            "with no room for more."
        )

    def landed(self, table: Table, events: Sequence[Event]) -> dict[str, tuple[str, ...]]:
        """What each character's moves really gave, which is no more than there was room for."""
        moved: Counter[tuple[str, str]] = Counter()
        for event in events:
            if isinstance(event, countdown_events.CountdownTicked):
                moved["project", event.countdown] += event.amount
            elif (
                isinstance(event, tracks.AmountEvent | tracks.HopeGained)
                and type(event) in LANDINGS
            ):
                moved[LANDINGS[type(event)], event.who] += event.amount

        def share(kind: str, name: str, most: int | None) -> int:
            """Moves land in the order that they were made, so an earlier one is served first."""
            amount = moved[kind, name] if most is None else min(most, moved[kind, name])
            moved[kind, name] -= amount
            return amount

        done: dict[str, list[str]] = {name: [] for name in table.characters}
        party = {character.name for character in table.party}
        for move in table.rest.moves if table.rest else ():
            for target in (name for name in move.targets if name in party):
                who = target if move.kind == "prepare" else move.who
                words = _gave(move, target, share(move.kind, target, move.amount))
                done.setdefault(who, []).append(words)
        for name, who, ticks in countdowns.pending_work(table):
            amount = share("project", name, ticks)
            words = f"ticks {name} by {amount}" if amount else f"works on {name} for no tick"
            done.setdefault(who, []).append(words)
        return {who: tuple(words) for who, words in done.items()}


class RestInterrupted(Event, tag="rest-interrupted"):
    rule = (
        "An interrupted short rest gives nothing. An interrupted long one gives a short rest's "
        "benefits."
    )
    milestone = True
    length: Length
    reason: str = ""

    def apply(self, table: Table) -> Table:
        return replace(table, rest=None)

    def tell(self) -> str:
        return sentence(f"The {self.length} rest is interrupted", self.reason)


class PreparationJoined(Aside, tag="preparation-joined"):
    """Each of `hosts` had prepared, and named this character. Their move now gives `amount`."""

    who: str
    hosts: tuple[str, ...]
    amount: int

    def apply(self, table: Table) -> Table:
        rest: Any = table.rest
        moves = list(rest.moves)
        for host in self.hosts:
            at = next(at for at, m in enumerate(moves) if m.who == host and self.who in m.invited)
            still_invited = tuple(name for name in moves[at].invited if name != self.who)
            moves[at] = replace(moves[at], amount=self.amount, invited=still_invited)
        return replace(table, rest=replace(rest, moves=tuple(moves)))

    def tell(self) -> str:
        names = listed((*self.hosts, self.who))
        return f"{names} prepare together, so each gains {self.amount} Hope."
