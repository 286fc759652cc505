"""Rests and downtime moves."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from ledger.games.daggerheart.events import tracks
from ledger.games.daggerheart.state import (
    TRACK_CLEARED_BY,
    TRACK_LABELS,
    DowntimeMove,
    Rest,
    RestLength,
    Table,
)
from ledger.kit import Aside, Event, Voice, countdown_events, countdowns, listed, sentence

MOVE_VERBS = {
    "tend": "tends to wounds",
    "clear-stress": "takes time to clear Stress",
    "repair": "repairs armor",
    "prepare": "prepares",
}
# The kind of move that causes each of these events when a rest finishes.
MOVE_BY_EVENT: dict[type[Event], str] = {
    tracks.HitPointsCleared: "tend",
    tracks.StressCleared: "clear-stress",
    tracks.ArmorCleared: "repair",
    tracks.HopeGained: "prepare",
}


def describe_move(move: DowntimeMove, who: str = "") -> str:
    """Describe what a move will do when the rest finishes, as in "clears 3 of Bram's HP".

    Pass `who` to describe a shared preparation as just that character's own move.
    """
    if move.kind != "prepare":
        amount = "all" if move.amount is None else move.amount
        track = TRACK_LABELS[TRACK_CLEARED_BY[move.kind]]
        target = move.targets[0]
        if target == move.who:
            return f"clears {amount} {track}"
        return f"clears {amount} of {target}'s {track}"
    if who:
        return f"prepares for {move.amount} Hope"
    if len(move.targets) > 1:
        return f"gives {move.amount} Hope each to {listed(move.targets)}"
    return f"gives {move.amount} Hope"


def _describe_result(move: DowntimeMove, target: str, amount: int) -> str:
    """Describe what a move really did for one of its targets, once the rest has finished."""
    if move.kind == "prepare":
        return f"prepares for {amount} Hope" if amount else "prepares"
    if amount:
        return describe_move(replace(move, amount=amount))
    track = TRACK_LABELS[TRACK_CLEARED_BY[move.kind]]
    if target == move.who:
        return f"has no {track} to clear"
    return f"finds none of {target}'s {track} to clear"


class RestBegun(Event, tag="rest-begun"):
    milestone = True
    length: RestLength
    salvaged: bool = False  # it is the short rest that an interrupted long rest still earns

    def apply(self, table: Table) -> Table:
        # Once a rest begins, it is too late to mark armor against an earlier hit.
        for name, character in table.characters.items():
            if character.hit:
                table = table.with_character(name, hit=None)
        # The vaults are remembered, so that an interruption can take back any card swaps.
        vaults = {
            name: tuple(character.vault)
            for name, character in table.characters.items()
            if character.vault
        }
        rest = Rest(self.length, self.salvaged, vaults=vaults)
        return replace(table, rest=rest, underway=True, situations=(), readied={}, spotlit=())

    def voice(self) -> Voice:
        return Voice.ASIDE if self.salvaged else Voice.PLAIN

    def tell(self) -> str:
        if self.salvaged:
            return "It still counts as a short rest, with fresh moves."
        return f"The party begins a {self.length} rest."


class MoveMade(Event, tag="move-made"):
    """Adds a downtime move to the rest. It has no effect until the rest finishes."""

    rule = (
        "A short rest's move clears 1d4 plus the mover's tier, and a long rest's clears all. "
        "Preparing gives 1 Hope, or 2 each together. Moves take effect when the rest finishes."
    )
    who: str
    move: DowntimeMove
    face: int | None = None  # the d4 of a short rest's move
    long: bool = False  # a feature allowed a long rest's move in a short rest

    def apply(self, table: Table) -> Table:
        rest: Any = table.rest
        return replace(table, rest=replace(rest, moves=(*rest.moves, self.move)))

    def tell(self) -> str:
        move = self.move
        remarks = ""
        if move.extra:
            remarks += " (an extra move)"
        if self.long:
            remarks += " (as in a long rest)"
        if move.kind == "project":
            return f"{self.who} works on a project{remarks}."

        subject = "it"
        if self.face:
            tier = (move.amount or 0) - self.face
            subject = f"{self.face} + tier {tier}, which"
        action = f"{self.who} {MOVE_VERBS[move.kind]}{remarks}"
        text = f"{action}: {subject} {describe_move(move)} when the rest ends."
        if move.invited:
            text += f" {listed(move.invited)} can join in, for 2 Hope each."
        return text


class RestFinished(Event, tag="rest-finished"):
    """Ends a rest. The events after it apply the moves, and give the GM Fear."""

    rule = "The GM gains 1d4 Fear at a rest's end, plus the party's size after a long one."
    landmark = "rest"
    milestone = True
    length: RestLength
    face: int  # the d4 for the GM's Fear
    party: int = 0  # the party's size, which a long rest adds to the Fear
    short_rests: tuple[int, ...] = ()  # the entries of the short rests since the last long one

    def apply(self, table: Table) -> Table:
        return replace(table, rest=None, short_rests=self.short_rests)

    def tell(self) -> str:
        party = f" + {self.party} in the party" if self.length == "long" else ""
        return f"The {self.length} rest is over. Fear for the GM: {self.face}{party}."

    def for_a_recap(self) -> str:
        return ""

    def landed(self, table: Table, events: Sequence[Event]) -> dict[str, tuple[str, ...]]:
        """Describe what each character's moves really gave, which may be less than they rolled.

        `table` is the state before this event's step, and `events` are that step's events.
        """
        unclaimed = _totals_given(events)

        def claim(kind: str, recipient: str, most: int | None) -> int:
            """Return one move's share of a total. Earlier moves are applied, and claim, first."""
            available = unclaimed[kind, recipient]
            amount = available if most is None else min(most, available)
            unclaimed[kind, recipient] -= amount
            return amount

        results: dict[str, list[str]] = {name: [] for name in table.characters}
        party = {character.name for character in table.party}
        moves = table.rest.moves if table.rest else ()
        for move in moves:
            for target in move.targets:
                if target in party:
                    who = target if move.kind == "prepare" else move.who
                    amount = claim(move.kind, target, move.amount)
                    results.setdefault(who, []).append(_describe_result(move, target, amount))
        for project, who, ticks in countdowns.pending_work(table):
            amount = claim("project", project, ticks)
            result = f"ticks {project} by {amount}" if amount else f"works on {project} for no tick"
            results.setdefault(who, []).append(result)
        return {who: tuple(phrases) for who, phrases in results.items()}


def _totals_given(events: Sequence[Event]) -> Counter[tuple[str, str]]:
    """Add up what the end of a rest gave, by the kind of move and the character or project."""
    totals: Counter[tuple[str, str]] = Counter()
    for event in events:
        if isinstance(event, countdown_events.CountdownTicked):
            totals["project", event.countdown] += event.amount
        elif isinstance(event, tracks.AmountEvent | tracks.HopeGained):
            kind = MOVE_BY_EVENT.get(type(event))
            if kind:
                totals[kind, event.who] += event.amount
    return totals


class RestInterrupted(Event, tag="rest-interrupted"):
    rule = (
        "An interrupted short rest gives nothing. An interrupted long one gives a short rest's "
        "benefits."
    )
    milestone = True
    length: RestLength
    reason: str = ""

    def apply(self, table: Table) -> Table:
        return replace(table, rest=None)

    def tell(self) -> str:
        return sentence(f"The {self.length} rest is interrupted", self.reason)


class PreparationJoined(Aside, tag="preparation-joined"):
    """Accepts invitations to prepare together, which raises the Hope of the inviters' moves."""

    who: str
    hosts: tuple[str, ...]  # the allies who had already prepared, and invited this character
    amount: int  # the Hope that each host's move now gives

    def apply(self, table: Table) -> Table:
        rest: Any = table.rest
        moves = list(rest.moves)
        for host in self.hosts:
            for index, move in enumerate(moves):
                if move.who == host and self.who in move.invited:
                    still_invited = tuple(name for name in move.invited if name != self.who)
                    moves[index] = replace(move, amount=self.amount, invited=still_invited)
                    break
        return replace(table, rest=replace(rest, moves=tuple(moves)))

    def tell(self) -> str:
        names = listed((*self.hosts, self.who))
        return f"{names} prepare together, so each gains {self.amount} Hope."
