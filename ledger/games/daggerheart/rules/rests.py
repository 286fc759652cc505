"""Beginning, finishing and interrupting rests."""

from ledger.games.daggerheart.commands import BeginRest, FinishRest, InterruptRest
from ledger.games.daggerheart.events.death import Woke
from ledger.games.daggerheart.events.rests import RestBegun, RestFinished, RestInterrupted
from ledger.games.daggerheart.rules import companions, domain_cards, features, teamwork
from ledger.games.daggerheart.rules.downtime_moves import land, open_rest
from ledger.games.daggerheart.rules.guards import nobody_dying
from ledger.games.daggerheart.rules.resources import gain_fear
from ledger.games.daggerheart.state import MOST_SHORT_RESTS, Table
from ledger.kit import Events, Omit, Refusal, Suggest, Turn, countdown_events, countdowns, decides


@decides(BeginRest)
def begin(turn: Turn[Table], command: BeginRest) -> Events:
    table = turn.table
    if table.rest:
        raise Refusal(f"a {table.rest.length} rest is under way already.", Suggest(FinishRest))
    nobody_dying(table, "starts")
    if command.length == "short" and len(table.short_rests) >= MOST_SHORT_RESTS:
        entries = ", ".join(f"#{number}" for number in dict.fromkeys(table.short_rests))
        raise Refusal(
            f"the party has had three short rests ({entries}), so the next must be long.",
            Suggest(BeginRest, length="long"),
        )
    yield RestBegun(command.length)
    yield from teamwork.lapse(table)
    if command.length == "long":
        yield from companions.come_back(turn)


@decides(FinishRest)
def finish(turn: Turn[Table], command: FinishRest) -> Events:
    table = turn.table
    rest, party = open_rest(table), [each.name for each in table.party]
    long = rest.length == "long"
    nobody_dying(table, "finishes")
    if command.tick:
        _require_long_term(table, command.tick, long)
    face = turn.dice.roll("the GM's Fear", 4)
    if long:
        yield RestFinished("long", face, len(party))
    else:
        yield RestFinished("short", face, 0, (*table.short_rests, turn.number)[:MOST_SHORT_RESTS])
    for move in rest.moves:
        yield from land(turn, move, party)
    for name, who, ticks in countdowns.pending_work(table):
        yield countdown_events.WorkEnded(name, who)
        yield from countdowns.tick(turn, name, ticks)
    if long:
        yield from (Woke(each.name) for each in turn.table.party if each.state == "unconscious")
    periods = ("rest", "long-rest") if long else ("rest",)
    yield from features.refresh(turn.table, party, periods)
    yield from features.expire(turn.table, party, periods)
    yield from gain_fear(turn, face + len(party) * long)
    if command.tick:
        yield from countdowns.tick(turn, command.tick, 1)


@decides(InterruptRest)
def interrupt(turn: Turn[Table], command: InterruptRest) -> Events:
    rest = open_rest(turn.table)
    if rest.salvaged:
        raise Refusal(
            "this short rest is what an interrupted long one left, so it can only be finished.",
            "Damage is allowed meanwhile.",
            Suggest(FinishRest),
        )
    yield RestInterrupted(rest.length, command.reason)
    yield from (
        countdown_events.WorkEnded(name, who)
        for name, who, _ in countdowns.pending_work(turn.table)
    )
    if rest.length == "long":
        # A broken night still earns a short rest, even after three of them.
        yield RestBegun("short", salvaged=True)
    else:
        yield from domain_cards.take_back_swaps(turn.table, rest)


def _require_long_term(table: Table, name: str, long: bool) -> None:
    by_hand = (
        Omit(FinishRest, "tick"),
        Suggest(countdowns.TickCountdown, "To tick it by hand", countdown=name),
    )
    if not long:
        raise Refusal("only a long rest ticks a long-term countdown.", *by_hand)
    if (kind := countdowns.require_running(table, name).kind) != "long-term":
        raise Refusal(f"{name} is a {kind} countdown, not a long-term one.", *by_hand)
