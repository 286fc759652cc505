"""The exact chances of a command, from the game's own rules run on every fall of the dice."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction
from hashlib import sha256
from typing import Any, NamedTuple, TypeVar

from ledger.campaign import Campaign, History
from ledger.core.commands import Bookkeeping
from ledger.core.entry import Step
from ledger.core.envelope import encode
from ledger.core.refusals import Fault, Refusal
from ledger.core.text import shortened
from ledger.core.vocabulary import Command, RollEvent, Value
from ledger.dice.counting import Budget, Fall, TooMany, Watched, count_ways
from ledger.dice.notation import read
from ledger.dice.sources import Dice, Recorded, StandIn
from ledger.dice.totals import totals
from ledger.kit.command_line import spelled
from ledger.kit.game import Game
from ledger.mechanics.notes import RollDice
from ledger.mechanics.turn import Reroll
from projections.changes import Change, compare, readings

K = TypeVar("K", bound=Hashable)
Decide = Callable[[Dice], tuple[Step, Any]]

UNDECIDED = "undecided"
MOST_WAYS = 100_000
# An audit should be instant, so it tries fewer.
MOST_FOR_AN_AUDIT = 10_000
# Of processor time. With the start of the program and the printing, it stays under two seconds.
MOST_SECONDS = 1.4


class Result(NamedTuple):
    """What a roll came to. It is `waiting` if its outcome is still to be played for."""

    outcome: str | None
    total: int | None
    waiting: bool = False
    bare: bool = False  # the rule states no total, so this is what its dice showed


class Odds(Value, omit_defaults=False):
    """Each of `outcomes` and `totals` adds up to 1, or is empty. `changes` can happen together."""

    line: str
    outcomes: dict[str, Fraction]
    names: dict[str, str]  # each outcome, in the game's words
    totals: dict[int, Fraction]
    bare: bool  # the totals are those of the dice, before the rule does anything with them
    changes: dict[Change, Fraction]
    mean: Fraction | None  # of the totals


class Chance(Value, omit_defaults=False):
    """The chance that a roll had of its outcome or, if it has none, of its total."""

    name: str
    outcome: Fraction | None
    total: Fraction | None
    at_least: Fraction | None  # of that total or more


def odds(campaign: Campaign, command: Command) -> Odds:
    """In the present state. The players' view has no secret number, so its odds can tell none."""
    history, game = campaign.history(), campaign.game
    table = history.table()
    command = game.admit(table, campaign.with_library(command))
    line, decide = spelled(command), _decider(history, table, command)
    budget, trial = Budget(MOST_WAYS, MOST_SECONDS), Watched(StandIn())
    step, after = decide(trial) if decide else (None, table)
    if not (decide and step and trial.values):
        raise Refusal(
            f"`{shortened(line)}` leaves nothing to chance: the ledger would roll nothing for it.",
            "Give a command that rolls, without its faces or its result.",
        )
    first = _result(step, trial)
    try:
        if isinstance(command, RollDice) and after is table:
            found = _of_loose_dice(line, command, budget)
        else:
            found = _of_a_rule(line, game, table, decide, budget, bare=first.bare)
        budget.check()
    except TooMany:
        raise (_waits(line) if first.waiting else _too_large(line)) from None
    return found


def _of_loose_dice(line: str, command: RollDice, budget: Budget) -> Odds:
    """Nothing follows from their total, so there is no rule to run for each."""
    ways = dict(totals(read(command.expression).expression, budget))
    every = sum(ways.values())
    return Odds(line, {}, {}, _as_chances(ways, every), False, {}, _mean(ways, every))


def _of_a_rule(
    line: str, game: Game[Any], table: Any, decide: Decide, budget: Budget, *, bare: bool
) -> Odds:
    tables, names = {b"": table}, {}

    def fall(dice: Fall) -> tuple[Result, bytes]:
        step, after = decide(dice)
        # Every case keeps its key, and a table's own bytes would be many kilobytes.
        key = b"" if after is table else sha256(encode(after)).digest()
        result = _result(step, dice)
        tables.setdefault(key, after)
        if result.outcome and result.outcome not in names:
            names[result.outcome] = _name(step, result.outcome)
        return result, key

    ways = count_ways(fall, budget)
    every = ways.total()
    results = _summed((result, count) for (result, _), count in ways.items())
    if all(result.waiting for result in results):
        raise _waits(line)
    endings = _summed((key, count) for (_, key), count in ways.items() if key)
    now, since = readings(game, table), budget.spent()
    changes: Counter[Change] = Counter()
    for done, (key, count) in enumerate(endings.items(), 1):
        for change in compare(now, readings(game, tables[key])):
            if change.label and (change.owner or isinstance(change.after, int)):
                changes[change] += count
        budget.check_pace(since, done, len(endings))
    outcomes, ways_to_totals = _outcomes(results), _totals(results)
    return Odds(
        line,
        _as_chances(outcomes, every),
        {outcome: names.get(outcome, outcome.capitalize()) for outcome in outcomes},
        _as_chances(ways_to_totals, every),
        bare,
        _as_chances(changes, every),
        _mean(ways_to_totals, every),
    )


def chance_of(game: Game[Any], before: Any, step: Step) -> Chance | None:
    """The chance that a step had, unless that is secret, or too much to count at once."""
    command = step.full_command
    if isinstance(command, Bookkeeping) or {d.origin for d in step.full_dice} <= {"imported"}:
        return None

    def fall(dice: Fall) -> Result:
        return _result(game.decide(before, command, dice, step.n, forgiving=True)[0], dice)

    try:
        again = Watched(Recorded(step.full_dice))
        had = fall(again)
        # Under rules that have been fixed since, the chances are not those that it had.
        if had.waiting or had != _result(step, again):
            return None
        results = count_ways(fall, Budget(MOST_FOR_AN_AUDIT, MOST_SECONDS))
    except Fault:
        raise
    except (Refusal, TooMany):
        return None
    every, ways = results.total(), _totals(results)
    outcome = _as_chances(_outcomes(results), every).get(had.outcome or "")
    if outcome == 1 or not (outcome or had.total in ways):
        return None
    name = _name(step, had.outcome) if had.outcome else str(had.total)
    if had.total is None:
        return Chance(name, outcome, None, None)
    higher = sum(count for total, count in ways.items() if total >= had.total)
    return Chance(name, outcome, Fraction(ways[had.total], every), Fraction(higher, every))


def _decider(history: History, table: Any, command: Command) -> Decide | None:
    game, number = history.game, history.newest.n + 1
    if not isinstance(command, Bookkeeping):
        return lambda dice: game.decide(table, command, dice, number)
    if not isinstance(command, Reroll):
        return None
    entries = history.entries_back(1, history.newest.n, undone=False)
    steps = (history.in_force(each) for each in entries)
    old = command.aim(s for s in steps if s and not isinstance(s.command, Bookkeeping))
    before = next(history.scenes(old.n, old.n)).before

    def again(dice: Dice) -> tuple[Step, Any]:
        faces = Recorded(command.redraw(old.full_dice, dice))
        # What it would change also hangs on the steps since, so none of that is given.
        return game.decide(before, old.full_command, faces, old.n, forgiving=True)[0], table

    return again


def _result(step: Step, dice: Fall) -> Result:
    facts: dict[str, Any] = {}
    for event in step.full_events:
        facts |= event.facts()
    outcome, total = facts.get("outcome"), facts.get("total")
    waiting = "outcome" in facts and not any(event.is_roll for event in step.full_events)
    if outcome is not None or total is not None or waiting:
        return Result(outcome, total, waiting and outcome is None)
    return Result(None, sum(dice.values), bare=True)


def _name(step: Step, outcome: str) -> str:
    rolls = (event for event in step.full_events if isinstance(event, RollEvent))
    rows = (row for event in rolls for row in event.tallies().values())
    return next(rows, outcome.replace("-", " ").capitalize())


def _outcomes(results: Counter[Result]) -> dict[str, int]:
    """Those with the highest totals come first, and else the likeliest."""
    decided = (result for result in results if result.outcome or result.waiting)
    ranked = sorted(decided, key=lambda result: (result.total or 0, result.outcome or ""))
    ways = _summed((result.outcome or UNDECIDED, results[result]) for result in reversed(ranked))
    if len({result.total for result in results}) > 1:
        return ways
    return dict(ways.most_common())


def _totals(results: Counter[Result]) -> dict[int, int]:
    ways = _summed((result.total, n) for result, n in results.items() if result.total is not None)
    return dict(sorted(ways.items()))


def _summed(pairs: Iterable[tuple[K, int]]) -> Counter[K]:
    sums: Counter[K] = Counter()
    for key, count in pairs:
        sums[key] += count
    return sums


def _as_chances(ways: dict[K, int], every: int) -> dict[K, Fraction]:
    return {key: Fraction(count, every) for key, count in ways.items()}


def _mean(ways: dict[int, int], every: int) -> Fraction | None:
    return Fraction(sum(total * count for total, count in ways.items()), every) if ways else None


def _waits(line: str) -> Refusal:
    return Refusal(
        f"`{shortened(line)}` waits on a player's choices, so it has no odds yet.",
        "Ask about the choice that would settle it.",
    )


def _too_large(line: str) -> Refusal:
    return Refusal(
        f"`{shortened(line)}` is too large to count exactly: its dice can fall in too many ways.",
        "Ask about fewer or smaller dice, or fewer targets.",
    )
