"""Gaining, spending and losing Hope, Fear and gold, and paying Stress as a cost.

A gain past the maximum is lost. Spending is a choice, so it is refused if there is too little.
Losing is not a choice, so it takes whatever there is.
"""

from ledger.games.daggerheart.commands import Clear, Gain, Lose, Mark, Spend
from ledger.games.daggerheart.events import tracks as events
from ledger.games.daggerheart.rules import adversaries
from ledger.games.daggerheart.rules.guards import (
    require_active,
    require_living,
    require_numbers,
    suggest_sync,
)
from ledger.games.daggerheart.stat_blocks import Cost
from ledger.games.daggerheart.state import HANDFULS, MOST_FEAR, MOST_GOLD, Table
from ledger.kit import Event, Events, Refusal, Suggest, Turn, counted, decides


@decides(Gain)
def gain(turn: Turn[Table], command: Gain) -> Events:
    _refuse_stress(command)
    table = turn.table
    who = command.owner()
    if who is None:
        yield gain_fear(table, command.amount)
        return
    character = require_living(table, who)
    if command.resource == "hope":
        yield gain_hope(table, who, command.amount)
    else:
        handfuls = command.amount * HANDFULS[command.resource]
        gained = min(handfuls, MOST_GOLD - character.gold)
        yield events.GoldGained(gained, lost=handfuls - gained, who=who)


@decides(Spend)
def spend(turn: Turn[Table], command: Spend) -> Events:
    who = command.owner()
    if who is None:
        yield spend_fear(turn, command.amount)
        return
    if who not in turn.table.foes:
        require_active(turn.table, who)
    elif command.resource != "stress":
        raise Refusal("an adversary has only its Stress to spend.", Suggest(Spend, resource="fear"))

    if command.resource == "stress":
        yield from _spend_stress(turn, who, command.amount)
    elif command.resource == "hope":
        yield spend_hope(turn, who, command.amount)
    else:
        yield _spend_gold(turn, who, command.amount * HANDFULS[command.resource])


@decides(Lose)
def lose(turn: Turn[Table], command: Lose) -> Events:
    _refuse_stress(command)
    table = turn.table
    who = command.owner()
    if who is None:
        yield events.FearSpent(min(command.amount, table.fear))
    elif command.resource == "hope":
        yield events.HopeLost(who, min(command.amount, require_living(table, who).hope))
    else:
        handfuls = command.amount * HANDFULS[command.resource]
        yield events.GoldLost(who, min(handfuls, table.characters[who].gold))


def _refuse_stress(command: Gain | Lose) -> None:
    if command.resource == "stress":
        right_command = Mark if isinstance(command, Gain) else Clear
        raise Refusal(
            "Stress is marked and cleared, not gained and lost.",
            Suggest(right_command, who=command.who or ..., track="stress"),
        )


def gain_hope(table: Table, who: str, amount: int) -> Event:
    character = table.characters[who]
    gained = min(amount, character.hope_slots - character.hope)
    return events.HopeGained(gained, amount - gained, who=who)


def gain_fear(table: Table, amount: int) -> Event:
    gained = min(amount, MOST_FEAR - table.fear)
    return events.FearGained(gained, amount - gained)


def spend_hope(turn: Turn[Table], who: str, amount: int) -> Event:
    hope = turn.table.characters[who].hope
    if amount > hope:
        cause = f"{who} has {hope} Hope, and this takes {amount}."
        amount = turn.afford(amount, hope, cause, suggest_sync(who, "hope"))
    return events.HopeSpent(who, amount)


def spend_fear(turn: Turn[Table], amount: int) -> Event:
    fear = turn.table.fear
    if amount > fear:
        cause = f"the GM has {fear} Fear, and this takes {amount}."
        amount = turn.afford(amount, fear, cause, suggest_sync(None, "fear"))
    return events.FearSpent(amount)


def _spend_gold(turn: Turn[Table], who: str, handfuls: int) -> Event:
    gold = turn.table.characters[who].gold
    cause = f"{who} has {counted(gold, 'handful')} of gold, and this takes {handfuls:,}."
    return events.GoldSpent(who, turn.afford(handfuls, gold, cause, suggest_sync(who, "gold")))


def _spend_stress(turn: Turn[Table], who: str, amount: int) -> Events:
    """Mark Stress as a chosen cost. Unlike forced Stress, it is refused if it does not fit."""
    table = turn.table
    if who in table.foes:
        free = require_numbers(table, who).stress.free
    else:
        free = table.characters[who].slots("stress").free
    cause = f"{who} has {counted(free, 'free Stress slot')}, and this takes {amount}."
    paid = turn.afford(amount, free, cause, suggest_sync(who, "stress"))
    if who in table.foes:
        yield from adversaries.mark(turn, who, "stress", paid)
    else:
        yield events.StressMarked(who, paid)


def pay(turn: Turn[Table], who: str, cost: Cost, times: int = 1) -> Events:
    """Pay a feature's cost, once for each time that it is used."""
    if cost.fear:
        yield spend_fear(turn, cost.fear * times)
    if cost.hope:
        yield spend_hope(turn, who, cost.hope * times)
    if cost.stress:
        yield from _spend_stress(turn, who, cost.stress * times)
