"""Downtime moves: rolled when they are made, and landing when the rest finishes."""

from collections.abc import Collection

from ledger.games.daggerheart import commands
from ledger.games.daggerheart.commands import Check, Move
from ledger.games.daggerheart.events.rests import MoveMade, PreparationJoined
from ledger.games.daggerheart.rules import companions
from ledger.games.daggerheart.rules.duality import Attempt, make, require_sense
from ledger.games.daggerheart.rules.guards import present, resting
from ledger.games.daggerheart.rules.resources import gain_hope
from ledger.games.daggerheart.rules.rolls import TICKS, follow
from ledger.games.daggerheart.rules.tracks import clear_track
from ledger.games.daggerheart.state import CLEARS, DowntimeMove, Rest, Table
from ledger.kit import (
    Events,
    Give,
    Omit,
    Refusal,
    Suggest,
    Turn,
    admits,
    countdown_events,
    countdowns,
    decides,
    listed,
    require_distinct,
    targets_of,
)

MOVES = (*CLEARS, "prepare", "project")
# The moves that each of these fields goes with.
ONLY_FOR = {"on": ("tend", "repair"), "together": ("prepare",), "project": ("project",)}
MOST_MOVES = 500
# The Hope that each gains from preparing together.
TOGETHER = 2


def open_rest(table: Table) -> Rest:
    if table.rest is None:
        raise Refusal("no rest is under way.", Suggest(commands.BeginRest))
    return table.rest


@admits(Move)
def all_counts(table: Table, command: Move, typed: bool) -> None:
    require_sense(table, command, targets_of(command, "vs"))
    if command.long and (command.move == "prepare" or open_rest(table).length == "long"):
        raise Refusal("a long move would change nothing here.", Omit(command, "long"))
    if command.on and command.move not in ONLY_FOR["on"]:
        raise Refusal(f"{command.move} is not done for an ally.", Omit(command, "on"))


@decides(Move)
def move(turn: Turn[Table], command: Move) -> Events:
    table, who, kind = turn.table, command.who, command.move
    rest = open_rest(table)
    _require_fitting(command)
    # An ally who has prepared already, and named this character, needs no further move.
    hosts = tuple(name for name in command.together if name in rest.inviting(who))
    others = tuple(name for name in command.together if name not in hosts)
    _require_moves(table, rest, command, others)
    invited: tuple[str, ...] = ()
    long = rest.length == "long" or command.long
    face = amount = None
    if kind in CLEARS:
        targets: tuple[str, ...] = (present(table, command.on or who).name,)
        if not long:
            face = turn.dice.roll(kind, 4)
            amount = face + table.characters[who].tier
    elif kind == "prepare":
        if command.invites:
            invited = others
        targets = (who,) if command.invites else (who, *others)
        amount = TOGETHER if hosts or targets[1:] else 1
    else:
        targets = ()
    made = DowntimeMove(who, kind, targets, amount, command.extra, invited)
    yield MoveMade(who, made, face, command.long and rest.length == "short")
    if hosts:
        yield PreparationJoined(who, hosts, TOGETHER)
    if kind == "project":
        yield from _work(turn, command, long)


def land(turn: Turn[Table], move: DowntimeMove, party: Collection[str]) -> Events:
    for who in move.targets:
        if who in party and move.kind == "prepare":
            yield from gain_hope(turn, who, move.amount or 0)
        elif who in party:
            yield from clear_track(turn, who, CLEARS[move.kind], move.amount)
            for name in companions.of(turn.table, who) if move.kind == "clear-stress" else ():
                yield from companions.clear(turn, name, move.amount)


def _work(turn: Turn[Table], command: Move, long: bool) -> Events:
    name, ticks = command.project, 1
    if not long:
        raise Refusal(
            "a project takes a long rest.",
            "Make another move.",
            Give(command, "long", why="if a feature allows it"),
        )
    if name is None:
        raise Refusal("which project?", Give(command, "project"))
    if (kind := countdowns.require_running(turn.table, name).kind) != "progress":
        raise Refusal(
            f"{name} is a {kind} countdown, and a project is a progress one.",
            Suggest(countdowns.AddCountdown, start="6", kind="progress"),
        )
    if _asks_for_a_roll(command):
        if command.vs is None:
            raise Refusal("a roll for a project needs a difficulty.", Give(command, "vs"))
        rolled = yield from make(turn, command, Attempt.of(command))
        yield from follow(turn, (command.who,), rolled.outcome)
        ticks = TICKS["progress"].get(rolled.outcome or "", 0)
    if ticks:
        yield countdown_events.WorkBegun(name, command.who, ticks)


def _asks_for_a_roll(command: Move) -> bool:
    plain = Check()
    given = (getattr(command, field) != getattr(plain, field) for field in Check.__struct_fields__)
    return command.trait is not None or any(given)


def _require_fitting(command: Move) -> None:
    for field, moves in ONLY_FOR.items():
        if getattr(command, field) not in (None, (), command.who) and command.move not in moves:
            raise Refusal(
                f"that goes with {listed(moves, 'or')}, not with {command.move}.",
                Omit(command, field),
            )
    if command.move != "project" and _asks_for_a_roll(command):
        raise Refusal(f"{command.move} takes no trait or action roll.", "Only a project does.")


def _require_moves(table: Table, rest: Rest, command: Move, others: tuple[str, ...]) -> None:
    require_distinct((command.who, *command.together))
    if len(rest.moves) >= MOST_MOVES:
        raise Refusal(f"a rest holds at most {MOST_MOVES} moves.", Suggest(commands.FinishRest))
    for who in (command.who, *others):
        character = resting(table, who)
        if not rest.moves_left(character) and not (command.extra and who == command.who):
            raise Refusal(
                f"{who} has no downtime move left in this rest.",
                Suggest(commands.FinishRest),
                Give(command, "extra", why="if a feature gives one more")
                if who == command.who
                else "",
            )
