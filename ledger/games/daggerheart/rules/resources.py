"""Gaining and spending Hope, Fear and gold."""

from ledger.games.daggerheart.commands import Clear, Gain, Lose, Mark, Spend
from ledger.games.daggerheart.events import tracks as events
from ledger.games.daggerheart.rules import adversaries
from ledger.games.daggerheart.rules.guards import active, by_paper, living, numbers
from ledger.games.daggerheart.stat_blocks import Cost
from ledger.games.daggerheart.state import MOST_FEAR, MOST_GOLD, Table
from ledger.kit import Events, Refusal, Suggest, Turn, counted, decides

HANDFULS = {"gold": 1, "handfuls": 1, "bags": 10, "chests": 100}
RESOURCES = ("hope", "fear", *HANDFULS, "stress")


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


def spend_fear(turn: Turn[Table], amount: int) -> Events:
    cause = f"the GM has {turn.table.fear} Fear, and this takes {amount}."
    yield events.FearSpent(turn.afford(amount, turn.table.fear, cause, by_paper(None, "fear")))


def spend_stress(turn: Turn[Table], who: str, amount: int) -> Events:
    """Stress that is chosen as a cost has to fit."""
    table = turn.table
    is_foe = who in table.foes
    free = (numbers(table, who).stress if is_foe else table.characters[who].slots("stress")).free
    cause = f"{who} has {counted(free, 'free Stress slot')}, and this takes {amount}."
    paid = turn.afford(amount, free, cause, by_paper(who, "stress"))
    yield from (
        adversaries.mark(turn, who, "stress", paid) if is_foe else [events.StressMarked(who, paid)]
    )


def pay(turn: Turn[Table], who: str, cost: Cost, times: int = 1) -> Events:
    if cost.fear:
        yield from spend_fear(turn, cost.fear * times)
    if cost.hope:
        yield from spend_hope(turn, who, cost.hope * times)
    if cost.stress:
        yield from spend_stress(turn, who, cost.stress * times)


def _owner(command: Gain | Lose) -> str | None:
    if command.resource == "stress":
        forced = Mark if isinstance(command, Gain) else Clear
        raise Refusal(
            "Stress is marked and cleared.", Suggest(forced, who=command.who or ..., track="stress")
        )
    return command.owner()


@decides(Gain)
def gain(turn: Turn[Table], command: Gain) -> Events:
    who = _owner(command)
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
    who, amount = command.owner(), command.amount
    if who is None:
        yield from spend_fear(turn, amount)
    elif who in turn.table.foes:
        if command.resource != "stress":
            raise Refusal(
                "an adversary has only its Stress to spend.", Suggest(Spend, resource="fear")
            )
        yield from spend_stress(turn, who, amount)
    elif command.resource == "stress":
        yield from spend_stress(turn, active(turn.table, who).name, amount)
    elif command.resource == "hope":
        yield from spend_hope(turn, active(turn.table, who).name, amount)
    else:
        gold, cost = active(turn.table, who).gold, amount * HANDFULS[command.resource]
        cause = f"{who} has {counted(gold, 'handful')} of gold, and this takes {cost:,}."
        yield events.GoldSpent(who, turn.afford(cost, gold, cause, by_paper(who, "gold")))


@decides(Lose)
def lose(turn: Turn[Table], command: Lose) -> Events:
    who, amount = _owner(command), command.amount
    if who is None:
        yield events.FearSpent(min(amount, turn.table.fear))
    elif command.resource == "hope":
        yield events.HopeLost(who, min(amount, living(turn.table, who).hope))
    else:
        gold = turn.table.characters[who].gold
        yield events.GoldLost(who, min(amount * HANDFULS[command.resource], gold))
