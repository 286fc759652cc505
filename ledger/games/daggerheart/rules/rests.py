"""Beginning, finishing and interrupting rests. The moves made in one are in downtime_moves.py."""

from ledger.games.daggerheart.commands import BeginRest, FinishRest, InterruptRest
from ledger.games.daggerheart.events.death import Woke
from ledger.games.daggerheart.events.rests import RestBegun, RestFinished, RestInterrupted
from ledger.games.daggerheart.rules import companions, domain_cards, effects, features, teamwork
from ledger.games.daggerheart.rules.downtime_moves import apply_move, require_rest
from ledger.games.daggerheart.rules.guards import require_nobody_dying
from ledger.games.daggerheart.rules.resources import gain_fear
from ledger.games.daggerheart.state import MOST_SHORT_RESTS, Table
from ledger.kit import Events, Omit, Refusal, Suggest, Turn, countdown_events, countdowns, decides


@decides(BeginRest)
def begin(turn: Turn[Table], command: BeginRest) -> Events:
    table = turn.table
    if table.rest:
        raise Refusal(f"a {table.rest.length} rest is under way already.", Suggest(FinishRest))
    require_nobody_dying(table, "start")
    if command.length == "short" and len(table.short_rests) >= MOST_SHORT_RESTS:
        entries = ", ".join(f"#{number}" for number in dict.fromkeys(table.short_rests))
        raise Refusal(
            f"the party has had three short rests ({entries}), so the next must be long.",
            Suggest(BeginRest, length="long"),
        )
    yield RestBegun(command.length)
    yield from teamwork.end_unfinished_rolls(table)
    if command.length == "long":
        yield from companions.return_for_a_long_rest(turn.table)


@decides(FinishRest)
def finish(turn: Turn[Table], command: FinishRest) -> Events:
    """Apply the rest's moves, refresh features, end effects, and give the GM Fear.

    The GM gains 1d4 Fear. A long rest adds the party's size to that, and wakes the unconscious.
    """
    table = turn.table
    rest = require_rest(table)
    is_long = rest.length == "long"
    party = [character.name for character in table.party]
    require_nobody_dying(table, "finish")
    if command.tick:
        _require_long_term_countdown(table, command.tick, is_long)

    face = turn.dice.roll("the GM's Fear", 4)
    if is_long:
        yield RestFinished("long", face, party=len(party))
    else:
        short_rests = (*table.short_rests, turn.number)[:MOST_SHORT_RESTS]
        yield RestFinished("short", face, short_rests=short_rests)

    for move in rest.moves:
        yield from apply_move(turn, move, party)
    for project, who, ticks in countdowns.pending_work(table):
        yield countdown_events.WorkEnded(project, who)
        yield from countdowns.tick(turn, project, ticks)
    if is_long:
        for character in turn.table.party:
            if character.state == "unconscious":
                yield Woke(character.name)

    periods = ("scene", "rest", "long-rest") if is_long else ("scene", "rest")
    yield from features.refresh(turn.table, party, periods)
    yield from effects.expire(turn.table, party, periods)
    yield from features.fire_at_a_refresh(turn, periods)
    yield gain_fear(turn.table, face + len(party) if is_long else face)
    if command.tick:
        yield from countdowns.tick(turn, command.tick, 1)


@decides(InterruptRest)
def interrupt(turn: Turn[Table], command: InterruptRest) -> Events:
    """End a rest without any of its moves taking effect."""
    rest = require_rest(turn.table)
    if rest.salvaged:
        raise Refusal(
            "this short rest is what an interrupted long one left, so it can only be finished.",
            "Damage is allowed meanwhile.",
            Suggest(FinishRest),
        )
    yield RestInterrupted(rest.length, command.reason)
    for project, who, _ in countdowns.pending_work(turn.table):
        yield countdown_events.WorkEnded(project, who)
    if rest.length == "long":
        # An interrupted long rest becomes a short rest, even past the limit of three.
        yield RestBegun("short", salvaged=True)
    else:
        yield from domain_cards.take_back_swaps(turn.table, rest)


def _require_long_term_countdown(table: Table, name: str, is_long_rest: bool) -> None:
    advice = (
        Omit(FinishRest, "tick"),
        Suggest(countdowns.TickCountdown, "To tick it by hand", countdown=name),
    )
    if not is_long_rest:
        raise Refusal("only a long rest ticks a long-term countdown.", *advice)
    kind = countdowns.require_running(table, name).kind
    if kind != "long-term":
        raise Refusal(f"{name} is a {kind} countdown, not a long-term one.", *advice)
