"""Gaining and spending Hope, Fear and gold."""

from ledger.games.daggerheart.commands import Gain, Lose, Spend
from ledger.games.daggerheart.events import tracks as events
from ledger.games.daggerheart.rules.standing import active, by_paper, living
from ledger.games.daggerheart.state import MOST_FEAR, MOST_GOLD, Table
from ledger.kit import Events, Turn, counted, decides

HANDFULS = {"gold": 1, "handfuls": 1, "bags": 10, "chests": 100}
RESOURCES = ("hope", "fear", *HANDFULS)


def gain_hope(turn: Turn[Table], who: str, amount: int) -> Events:
    character = turn.table.characters[who]
    fits = min(amount, character.hope_slots - character.hope)
    yield events.HopeGained(fits, amount - fits, who=who)


def gain_fear(turn: Turn[Table], amount: int) -> Events:
    fits = min(amount, MOST_FEAR - turn.table.fear)
    yield events.FearGained(fits, amount - fits)


def spend_hope(turn: Turn[Table], who: str, amount: int) -> Events:
    hope = turn.table.characters[who].hope
    cause = f"{who} has {hope} Hope, and this takes {amount}."
    yield events.HopeSpent(who, turn.afford(amount, hope, cause, by_paper(who, "hope")))


@decides(Gain)
def gain(turn: Turn[Table], command: Gain) -> Events:
    who = command.owner()
    if who is None:
        yield from gain_fear(turn, command.amount)
    elif command.resource == "hope":
        yield from gain_hope(turn, living(turn.table, who).name, command.amount)
    else:
        amount = command.amount * HANDFULS[command.resource]
        fits = min(amount, MOST_GOLD - living(turn.table, who).gold)
        yield events.GoldGained(fits, amount - fits, who=who)


@decides(Spend)
def spend(turn: Turn[Table], command: Spend) -> Events:
    who, amount, fear = command.owner(), command.amount, turn.table.fear
    if who is None:
        cause = f"the GM has {fear} Fear, and this takes {amount}."
        yield events.FearSpent(turn.afford(amount, fear, cause, by_paper(None, "fear")))
    elif command.resource == "hope":
        yield from spend_hope(turn, active(turn.table, who).name, amount)
    else:
        gold, cost = active(turn.table, who).gold, amount * HANDFULS[command.resource]
        cause = f"{who} has {counted(gold, 'handful')} of gold, and this takes {cost:,}."
        yield events.GoldSpent(who, turn.afford(cost, gold, cause, by_paper(who, "gold")))


@decides(Lose)
def lose(turn: Turn[Table], command: Lose) -> Events:
    who, amount = command.owner(), command.amount
    if who is None:
        yield events.FearSpent(min(amount, turn.table.fear))
    elif command.resource == "hope":
        yield events.HopeLost(who, min(amount, living(turn.table, who).hope))
    else:
        gold = turn.table.characters[who].gold
        yield events.GoldLost(who, min(amount * HANDFULS[command.resource], gold))
