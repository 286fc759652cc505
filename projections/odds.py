"""The exact chances of a command, from the game's own rules run on every fall of the dice."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

from ledger.campaign import Campaign, History
from ledger.core.commands import Bookkeeping
from ledger.core.entry import Step
from ledger.core.envelope import encode
from ledger.core.refusals import Fault, Refusal
from ledger.core.text import shortened
from ledger.core.vocabulary import Command, RollEvent, Value
from ledger.dice.counting import Fall, TooMany, Watched, chances
from ledger.dice.sources import Dice, Recorded, StandIn
from ledger.kit.game import Game
from ledger.kit.spelling import spelled
from ledger.mechanics.turn import Reroll
from projections.changes import Change, compare, readings

K = TypeVar("K", bound=Hashable)
Decide = Callable[[Dice], tuple[Step, Any]]

UNDECIDED = "undecided"
MOST_WAYS = 100_000
# An audit should be instant, so it tries fewer.
MOST_FOR_AN_AUDIT = 10_000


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

    @property
    def mean(self) -> Fraction | None:
        weighted = (total * chance for total, chance in self.totals.items())
        return sum(weighted, Fraction()) if self.totals else None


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
    command = game.admit(table, campaign.filled(command))
    line, decide = spelled(command), _decider(history, command)
    trial = Watched(StandIn())
    first = decide and _result(decide(trial)[0], trial)
    if not (decide and first and trial.values):
        raise Refusal(
            f"`{shortened(line)}` leaves nothing to chance: the ledger would roll nothing for it.",
            "Give a command that rolls, without its faces or its result.",
        )
    tables, names = {b"": table}, {}

    def fall(dice: Fall) -> tuple[Result, bytes]:
        step, after = decide(dice)
        result, key = _result(step, dice), b"" if after is table else encode(after)
        tables.setdefault(key, after)
        if result.outcome and result.outcome not in names:
            names[result.outcome] = _name(step, result.outcome)
        return result, key

    try:
        found = chances(fall, MOST_WAYS)
    except TooMany:
        raise (_waits(line) if first.waiting else _too_large(line)) from None
    results = _summed((result, chance) for (result, _), chance in found.items())
    if all(result.waiting for result in results):
        raise _waits(line)
    outcomes = _outcomes(results)
    now = readings(game, table)
    changes = _summed(
        (change, chance)
        for key, chance in _summed((key, p) for (_, key), p in found.items()).items()
        for change in (compare(now, readings(game, tables[key])) if key else ())
        if change.label and (change.owner or isinstance(change.after, int))
    )
    names = {each: names.get(each, each.capitalize()) for each in outcomes}
    return Odds(line, outcomes, names, _totals(results), first.bare, changes)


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
        results = chances(fall, MOST_FOR_AN_AUDIT)
    except Fault:
        raise
    except (Refusal, TooMany):
        return None
    outcome, totals = _outcomes(results).get(had.outcome or ""), _totals(results)
    if outcome == 1 or not (outcome or had.total in totals):
        return None
    name = _name(step, had.outcome) if had.outcome else str(had.total)
    if had.total is None:
        return Chance(name, outcome, None, None)
    higher = (chance for total, chance in totals.items() if total >= had.total)
    return Chance(name, outcome, totals[had.total], sum(higher, Fraction()))


def _decider(history: History, command: Command) -> Decide | None:
    game, table, number = history.game, history.table(), history.newest.n + 1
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


def _outcomes(results: dict[Result, Fraction]) -> dict[str, Fraction]:
    """Those with the highest totals come first, and else the likeliest."""
    ranked = sorted(results.items(), key=lambda each: (each[0].total or 0, each[0].outcome or ""))
    found = _summed(
        (result.outcome or UNDECIDED, chance)
        for result, chance in reversed(ranked)
        if result.outcome or result.waiting
    )
    if len({result.total for result in results}) > 1:
        return found
    return dict(sorted(found.items(), key=lambda each: -each[1]))


def _totals(results: dict[Result, Fraction]) -> dict[int, Fraction]:
    found = _summed((each.total, p) for each, p in results.items() if each.total is not None)
    return dict(sorted(found.items()))


def _summed(pairs: Iterable[tuple[K, Fraction]]) -> dict[K, Fraction]:
    found: dict[K, Fraction] = defaultdict(Fraction)
    for key, chance in pairs:
        found[key] += chance
    return dict(found)


def _waits(line: str) -> Refusal:
    return Refusal(
        f"`{shortened(line)}` waits on a player's choices, so it has no odds yet.",
        "Ask about the choice that would settle it.",
    )


def _too_large(line: str) -> Refusal:
    return Refusal(
        f"`{shortened(line)}` is too large to count exactly: its dice can fall in too many ways.",
        "Ask about fewer or smaller dice.",
    )
