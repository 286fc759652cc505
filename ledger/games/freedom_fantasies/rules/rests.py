"""Rests, whose benefits come only when they finish."""

from collections.abc import Sequence

from ledger.games.freedom_fantasies import events
from ledger.games.freedom_fantasies.commands import BeginRest, FinishRest, InterruptRest
from ledger.games.freedom_fantasies.rules.sheet import gain_stress, gained
from ledger.games.freedom_fantasies.rules.standing import present
from ledger.games.freedom_fantasies.state import RESOURCES, Character, Length, Table
from ledger.kit import (
    Events,
    Give,
    Omit,
    Refusal,
    Suggest,
    Turn,
    counted,
    decides,
    require_distinct,
)

STRESS_WITHOUT_SUPPLIES = 4


@decides(BeginRest)
def begin(turn: Turn[Table], command: BeginRest) -> Events:
    if turn.table.rest:
        raise Refusal(f"a {turn.table.rest} rest is under way already.", Suggest(FinishRest))
    yield events.RestBegun(command.length)


@decides(FinishRest)
def finish(turn: Turn[Table], command: FinishRest) -> Events:
    table = turn.table
    if _open(table) == "long":
        yield from _finish_long(turn, command)
        return
    if command.inn or command.without or command.momentum:
        raise Refusal(
            "an inn, going without and Momentum are for a long rest.",
            Omit(command, "inn", "without", "momentum"),
        )
    yield events.RestFinished("short")
    yield from _benefits(
        table, command.resting or [each.name for each in table.party if would_benefit(each)]
    )


@decides(InterruptRest)
def interrupt(turn: Turn[Table], command: InterruptRest) -> Events:
    length = _open(turn.table)
    if length == "short" and command.resting:
        raise Refusal("an interrupted short rest gives nothing.", Omit(command, "resting"))
    yield events.RestInterrupted(length, command.reason)
    yield from _benefits(turn.table, command.resting)


def would_benefit(character: Character) -> bool:
    drained = any(character.has(resource) < character.limit(resource) for resource in RESOURCES)
    return character.short_rest_ready and (drained or character.damage > 0)


def _benefits(table: Table, names: Sequence[str]) -> Events:
    require_distinct(names)
    for who in names:
        character = present(table, who)
        if not character.short_rest_ready:
            raise Refusal(
                f"{who} has had a short rest's benefit since the last long rest.",
                f"Leave {who} out.",
            )
        yield events.BenefitTaken(who, min(character.damage, character.sheet.hp))


def _finish_long(turn: Turn[Table], command: FinishRest) -> Events:
    table, party = turn.table, tuple(each.name for each in turn.table.party)
    if command.resting:
        raise Refusal("a long rest is for everyone.", Omit(command, "resting"))
    require_distinct([present(table, who).name for who in command.without])
    cost = 0 if command.inn else len(party) - len(command.without)
    paid = turn.afford(
        cost,
        table.supplies,
        f"the rest takes {counted(cost, 'Supply', 'Supplies')}, "
        f"and the party has {table.supplies}.",
        Give(command, "without", why=f"for {cost - table.supplies} more, who gain 4 Stress each"),
        Give(command, "inn", why="to rest at an inn"),
    )
    yield events.RestFinished("long", command.inn, command.without)
    yield events.Slept(party)
    yield events.Spent("", "supplies", paid)
    for who in party:
        # Momentum past its top is no news after every night's sleep.
        yield events.Gained(
            who, "momentum", gained(table, who, "momentum", command.momentum or 1).amount
        )
    for who in command.without:
        yield from gain_stress(turn, who, STRESS_WITHOUT_SUPPLIES)
    players = table.settings["players"]
    yield gained(table, None, "tension", players if isinstance(players, int) else 1 + len(party))


def _open(table: Table) -> Length:
    if table.rest is None:
        raise Refusal("no rest is under way.", Suggest(BeginRest))
    return table.rest
