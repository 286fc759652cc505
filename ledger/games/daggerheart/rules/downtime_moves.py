"""Downtime moves. A move is rolled when it is made, and takes effect when the rest finishes."""

from collections.abc import Collection

from ledger.games.daggerheart import commands
from ledger.games.daggerheart.commands import Move, NonAttackRoll
from ledger.games.daggerheart.events.rests import MoveMade, PreparationJoined
from ledger.games.daggerheart.rules import companions
from ledger.games.daggerheart.rules.duality import Attempt, make_roll, require_sensible_roll
from ledger.games.daggerheart.rules.guards import require_active_or_resting, require_present
from ledger.games.daggerheart.rules.resources import gain_hope
from ledger.games.daggerheart.rules.rolls import TICKS_BY_OUTCOME, apply_outcome
from ledger.games.daggerheart.rules.tracks import clear_track
from ledger.games.daggerheart.state import TRACK_CLEARED_BY, DowntimeMove, Rest, Table
from ledger.kit import (
    Advice,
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

# field of `Move` -> the moves that accept it
MOVES_BY_FIELD = {"on": ("tend", "repair"), "together": ("prepare",), "project": ("project",)}
MOST_MOVES_IN_A_REST = 500
HOPE_FOR_PREPARING_ALONE = 1
HOPE_FOR_PREPARING_TOGETHER = 2


def require_rest(table: Table) -> Rest:
    """Return the rest that is under way, or refuse."""
    if table.rest is None:
        raise Refusal("no rest is under way.", Suggest(commands.BeginRest))
    return table.rest


@admits(Move)
def check_move(table: Table, command: Move, typed: bool) -> None:
    require_sensible_roll(table, command, targets_of(command, "vs"))
    if command.long and (command.move == "prepare" or require_rest(table).length == "long"):
        raise Refusal("a long move would change nothing here.", Omit(command, "long"))
    if command.on and command.move not in MOVES_BY_FIELD["on"]:
        raise Refusal(f"{command.move} is not done for an ally.", Omit(command, "on"))


@decides(Move)
def make_move(turn: Turn[Table], command: Move) -> Events:
    rest = require_rest(turn.table)
    _require_options_fit_the_move(command)
    if command.move == "prepare":
        yield from _prepare(turn.table, rest, command)
        return
    _require_moves_left(turn.table, rest, command)
    if command.move == "project":
        yield from _work_on_project(turn, rest, command)
    else:
        yield _recover(turn, rest, command)


def _recover(turn: Turn[Table], rest: Rest, command: Move) -> MoveMade:
    """Make a move that clears HP, Stress or Armor: 1d4 + tier of it, or all in a long rest."""
    who = command.who
    target = command.on or who
    require_present(turn.table, target)
    face = None
    amount = None
    if rest.length == "short" and not command.long:
        face = turn.dice.roll(command.move, 4)
        amount = face + turn.table.characters[who].tier
    move = DowntimeMove(who, command.move, (target,), amount, command.extra)
    return _move_made(rest, command, move, face)


def _prepare(table: Table, rest: Rest, command: Move) -> Events:
    """Prepare for 1 Hope, or for 2 Hope each with allies, who each use a move too.

    A player may not spend an ally's move, so a player's command only invites the allies. An ally
    accepts by preparing and naming the inviter, who is then that ally's "host".
    """
    who = command.who
    hosts = tuple(name for name in command.together if name in rest.inviters_of(who))
    allies = tuple(name for name in command.together if name not in hosts)
    _require_moves_left(table, rest, command, allies)

    targets = (who,) if command.invites else (who, *allies)
    invited = allies if command.invites else ()
    is_together = bool(hosts) or len(targets) > 1
    hope = HOPE_FOR_PREPARING_TOGETHER if is_together else HOPE_FOR_PREPARING_ALONE
    move = DowntimeMove(who, "prepare", targets, hope, command.extra, invited)
    yield _move_made(rest, command, move)
    if hosts:
        yield PreparationJoined(who, hosts, HOPE_FOR_PREPARING_TOGETHER)


def _work_on_project(turn: Turn[Table], rest: Rest, command: Move) -> Events:
    """Work on a progress countdown, which will tick by 1, or as far as an action roll says."""
    project = command.project
    if rest.length == "short" and not command.long:
        raise Refusal(
            "a project takes a long rest.",
            "Make another move.",
            Give(command, "long", why="if a feature allows it"),
        )
    if project is None:
        raise Refusal("which project?", Give(command, "project"))
    kind = countdowns.require_running(turn.table, project).kind
    if kind != "progress":
        raise Refusal(
            f"{project} is a {kind} countdown, and a project is a progress one.",
            Suggest(countdowns.AddCountdown, start="6", kind="progress"),
        )

    yield _move_made(rest, command, DowntimeMove(command.who, "project", extra=command.extra))
    ticks = 1
    if _asks_for_a_roll(command):
        if command.vs is None:
            raise Refusal("a roll for a project needs a difficulty.", Give(command, "vs"))
        rolled = yield from make_roll(turn, command, Attempt.of(command))
        yield from apply_outcome(turn, (command.who,), rolled.outcome)
        ticks = TICKS_BY_OUTCOME["progress"].get(rolled.outcome or "", 0)
    if ticks:
        yield countdown_events.WorkBegun(project, command.who, ticks)


def _move_made(rest: Rest, command: Move, move: DowntimeMove, face: int | None = None) -> MoveMade:
    return MoveMade(command.who, move, face, long=command.long and rest.length == "short")


def apply_move(turn: Turn[Table], move: DowntimeMove, party: Collection[str]) -> Events:
    """Give a move's Hope, or clear its track, for each of its targets who is still in the party."""
    for who in move.targets:
        if who not in party:
            continue
        if move.kind == "prepare":
            yield gain_hope(turn.table, who, move.amount or 0)
            continue
        yield from clear_track(turn, who, TRACK_CLEARED_BY[move.kind], move.amount)
        if move.kind == "clear-stress":
            for companion in turn.table.companions_of(who):
                yield companions.clear_stress(turn.table, companion, move.amount)


def _asks_for_a_roll(command: Move) -> bool:
    """Return whether the move has a trait, or any other option of an action roll."""
    defaults = NonAttackRoll()
    return command.trait is not None or any(
        getattr(command, field) != getattr(defaults, field)
        for field in NonAttackRoll.__struct_fields__
    )


def _require_options_fit_the_move(command: Move) -> None:
    for field, moves in MOVES_BY_FIELD.items():
        is_given = getattr(command, field) not in (None, (), command.who)
        if is_given and command.move not in moves:
            raise Refusal(
                f"that goes with {listed(moves, 'or')}, not with {command.move}.",
                Omit(command, field),
            )
    if command.move != "project" and _asks_for_a_roll(command):
        raise Refusal(f"{command.move} takes no trait or action roll.", "Only a project does.")


def _require_moves_left(
    table: Table, rest: Rest, command: Move, allies: tuple[str, ...] = ()
) -> None:
    """Refuse unless the character, and each ally who joins them, can still make a move."""
    require_distinct((command.who, *command.together))
    if len(rest.moves) >= MOST_MOVES_IN_A_REST:
        cause = f"a rest holds at most {MOST_MOVES_IN_A_REST} moves."
        raise Refusal(cause, Suggest(commands.FinishRest))
    for who in (command.who, *allies):
        character = require_active_or_resting(table, who)
        is_mover = who == command.who
        if rest.moves_left(character) or (is_mover and command.extra):
            continue
        advice: list[Advice] = [Suggest(commands.FinishRest)]
        if is_mover:
            advice.append(Give(command, "extra", why="if a feature gives one more"))
        raise Refusal(f"{who} has no downtime move left in this rest.", *advice)
