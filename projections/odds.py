"""Works out the exact chances of a command's outcomes, totals and effects.

No game has formulas for its odds. The game's own rule is run once for each way that the dice can
fall, and the results are counted; `ledger.dice.counting` does that. A result's chance is its number
of ways divided by the number of all ways, kept as an exact fraction. A count that would take too
long is refused, and is never replaced by an estimate.
"""

from collections import Counter
from collections.abc import Hashable, Iterable
from fractions import Fraction
from hashlib import sha256
from typing import Any, NamedTuple, TypeVar

from ledger.campaign import Campaign
from ledger.core.commands import Bookkeeping
from ledger.core.entry import Step
from ledger.core.envelope import encode
from ledger.core.refusals import Fault, Refusal
from ledger.core.text import shortened
from ledger.core.vocabulary import Command, RollEvent, Value
from ledger.dice.counting import Budget, CaseDice, RecordingDice, TooManyCases, count_ways
from ledger.dice.notation import parse_with_note
from ledger.dice.sources import PlaceholderDice, Recorded
from ledger.dice.totals import totals
from ledger.kit.command_line import line_for
from ledger.kit.game import Game
from ledger.mechanics.notes import RollDice
from ledger.mechanics.table import Table
from projections.changes import Change, compare, readings
from projections.rehearsal import RunRule, rule_runner

K = TypeVar("K", bound=Hashable)

# The outcome under which the results that still depend on a player's choices are listed.
UNDECIDED = "undecided"
# The budget of rule runs for one calculation. An audit should be instant, so its budget is smaller.
MOST_CASES = 100_000
MOST_CASES_IN_AN_AUDIT = 10_000
# The CPU time budget. With start-up and printing, a command stays under two seconds.
MOST_SECONDS = 1.4
# Stands in for the digest of a state that a rule left unchanged.
UNCHANGED = b""


class Result(NamedTuple):
    """The result of one combination of faces."""

    outcome: str | None
    total: int | None
    waiting: bool = False  # the outcome depends on choices that a player has yet to make
    bare: bool = False  # the rule gives no outcome or total, so `total` is the sum of its dice


class Odds(Value, omit_defaults=False):
    """The chances of a command.

    The chances in `outcomes` add up to 1, unless there are none, and so do those in `totals`.
    Several of the `changes` can happen together, so their chances need not.
    """

    line: str  # the command, as it would be typed
    outcomes: dict[str, Fraction]
    names: dict[str, str]  # outcome -> its name in the game's words
    totals: dict[int, Fraction]
    bare: bool  # the totals are those of the dice, before the rule does anything with them
    changes: dict[Change, Fraction]
    mean: Fraction | None  # the mean of the totals


class Chance(Value, omit_defaults=False):
    """The chance that a past roll had of coming out as it did."""

    name: str  # its outcome in the game's words or, if it has no outcome, its total
    outcome: Fraction | None  # the chance of that outcome
    total: Fraction | None  # the chance of exactly that total
    at_least: Fraction | None  # the chance of that total or a higher one


def odds(campaign: Campaign, command: Command) -> Odds:
    """Return the chances of a command in the present state, or refuse if it has none.

    A player's seat has no secret numbers in its state, so its odds cannot give any away.
    """
    history = campaign.history()
    table = history.table()
    command = campaign.game.admit(table, campaign.with_library(command))
    line = line_for(command)
    run_rule = rule_runner(history, table, command)
    if run_rule is None:
        raise _nothing_to_roll(line)

    # One trial run shows whether the rule rolls any dice, and what kind of result it gives.
    budget = Budget(MOST_CASES, MOST_SECONDS)
    trial_dice = RecordingDice(PlaceholderDice())
    trial_step, after_trial = run_rule(trial_dice)
    if not trial_dice.values:
        raise _nothing_to_roll(line)
    trial = _result_of(trial_step, trial_dice)

    try:
        if isinstance(command, RollDice) and after_trial is table:
            chances = _odds_of_plain_dice(line, command, budget)
        else:
            chances = _odds_of_a_rule(line, campaign.game, table, run_rule, budget, bare=trial.bare)
        budget.check()
    except TooManyCases:
        refusal = _waits_on_a_player(line) if trial.waiting else _too_large(line)
        raise refusal from None
    return chances


def chance_of(game: Game[Any], before: Any, step: Step) -> Chance | None:
    """Return the chance that a past step had of its result, given the state before it.

    Return None if the result was certain, or if its chance is secret, unknown or slow to count.
    """
    has_dice_of_its_own = any(die.origin != "imported" for die in step.full_dice)
    if isinstance(step.full_command, Bookkeeping) or not has_dice_of_its_own:
        return None

    def result_for(dice: CaseDice) -> Result:
        new_step, _ = game.decide(before, step.full_command, dice, step.n, forgiving=True)
        return _result_of(new_step, dice)

    try:
        recorded_dice = RecordingDice(Recorded(step.full_dice))
        actual = result_for(recorded_dice)
        # If today's rule gives a different result from the same dice, it has been fixed since, and
        # today's chances are not those that the step had.
        if actual.waiting or actual != _result_of(step, recorded_dice):
            return None
        results = count_ways(result_for, Budget(MOST_CASES_IN_AN_AUDIT, MOST_SECONDS))
    except Fault:
        raise
    except (Refusal, TooManyCases):
        return None
    return _chance_among(results, actual, step)


def _chance_among(results: Counter[Result], actual: Result, step: Step) -> Chance | None:
    """Return the chance of the actual result, given the number of ways to each possible result."""
    all_ways = results.total()
    ways_by_total = _ways_by_total(results)
    outcome_chance = _as_chances(_ways_by_outcome(results), all_ways).get(actual.outcome or "")
    was_certain = outcome_chance == 1
    was_counted = outcome_chance is not None or actual.total in ways_by_total
    if was_certain or not was_counted:
        return None

    name = _outcome_name(step, actual.outcome) if actual.outcome else str(actual.total)
    if actual.total is None:
        return Chance(name, outcome_chance, total=None, at_least=None)
    ways_at_least = sum(ways for total, ways in ways_by_total.items() if total >= actual.total)
    return Chance(
        name,
        outcome_chance,
        total=Fraction(ways_by_total[actual.total], all_ways),
        at_least=Fraction(ways_at_least, all_ways),
    )


def _odds_of_plain_dice(line: str, command: RollDice, budget: Budget) -> Odds:
    """Return the odds of `dice`. Nothing follows from its total, so no rule needs to be run."""
    ways_by_total = dict(totals(parse_with_note(command.expression).expression, budget))
    all_ways = sum(ways_by_total.values())
    return Odds(
        line=line,
        outcomes={},
        names={},
        totals=_as_chances(ways_by_total, all_ways),
        bare=False,
        changes={},
        mean=_mean(ways_by_total, all_ways),
    )


def _odds_of_a_rule(
    line: str, game: Game[Any], table: Table, run_rule: RunRule, budget: Budget, *, bare: bool
) -> Odds:
    """Run a rule on every combination of faces, and count the results and the resulting states."""
    tables_by_digest: dict[bytes, Table] = {}
    outcome_names: dict[str, str] = {}

    def run_case(dice: CaseDice) -> tuple[Result, bytes]:
        step, after = run_rule(dice)
        result = _result_of(step, dice)
        # `count_ways` keeps every return value. A state is many kilobytes, so return its digest.
        digest = UNCHANGED if after is table else sha256(encode(after)).digest()
        tables_by_digest.setdefault(digest, after)
        if result.outcome and result.outcome not in outcome_names:
            outcome_names[result.outcome] = _outcome_name(step, result.outcome)
        return result, digest

    cases = count_ways(run_case, budget)
    all_ways = cases.total()
    results = _sum_by_key((result, ways) for (result, _), ways in cases.items())
    if all(result.waiting for result in results):
        raise _waits_on_a_player(line)

    ways_by_digest = _sum_by_key((digest, ways) for (_, digest), ways in cases.items())
    changed_tables = [
        (tables_by_digest[digest], ways)
        for digest, ways in ways_by_digest.items()
        if digest != UNCHANGED
    ]
    ways_by_change = _ways_by_change(game, table, changed_tables, budget)
    ways_by_outcome = _ways_by_outcome(results)
    ways_by_total = _ways_by_total(results)
    return Odds(
        line=line,
        outcomes=_as_chances(ways_by_outcome, all_ways),
        names={name: outcome_names.get(name, name.capitalize()) for name in ways_by_outcome},
        totals=_as_chances(ways_by_total, all_ways),
        bare=bare,
        changes=_as_chances(ways_by_change, all_ways),
        mean=_mean(ways_by_total, all_ways),
    )


def _result_of(step: Step, dice: CaseDice) -> Result:
    facts: dict[str, Any] = {}
    for event in step.full_events:
        facts |= event.facts()
    outcome = facts.get("outcome")
    total = facts.get("total")
    # A hand of cards that is still being played has an empty outcome, and is not yet a roll.
    waiting = (
        outcome is None
        and "outcome" in facts
        and not any(event.is_roll for event in step.full_events)
    )
    if outcome is None and total is None and not waiting:
        return Result(None, sum(dice.values), bare=True)
    return Result(outcome, total, waiting)


def _outcome_name(step: Step, outcome: str) -> str:
    """Return a step's outcome in the game's words, which are its first row in `stats`."""
    for event in step.full_events:
        if isinstance(event, RollEvent):
            for row in event.tallies().values():
                return row
    return outcome.replace("-", " ").capitalize()


def _ways_by_outcome(results: Counter[Result]) -> dict[str, int]:
    """Count the ways to each outcome, in the order in which the outcomes are shown.

    The outcome with the highest total comes first. If the totals do not vary, the likeliest does.
    """
    with_outcomes = (result for result in results if result.outcome or result.waiting)
    lowest_first = sorted(
        with_outcomes, key=lambda result: (result.total or 0, result.outcome or "")
    )
    ways = _sum_by_key(
        (result.outcome or UNDECIDED, results[result]) for result in reversed(lowest_first)
    )
    totals_vary = len({result.total for result in results}) > 1
    return ways if totals_vary else dict(ways.most_common())


def _ways_by_total(results: Counter[Result]) -> dict[int, int]:
    """Count the ways to each total, lowest first."""
    ways_by_total = _sum_by_key(
        (result.total, ways) for result, ways in results.items() if result.total is not None
    )
    return dict(sorted(ways_by_total.items()))


def _ways_by_change(
    game: Game[Any], table: Table, changed_tables: list[tuple[Table, int]], budget: Budget
) -> Counter[Change]:
    """Count the ways to each change, given each state that can follow and the ways to reach it."""
    current = readings(game, table)
    started = budget.spent()
    ways_by_change: Counter[Change] = Counter()
    for compared, (after, ways) in enumerate(changed_tables, start=1):
        for change in compare(current, readings(game, after)):
            # List any value of a character or an adversary, but a shared value only if it is a
            # number.
            if change.label and (change.owner or isinstance(change.after, int)):
                ways_by_change[change] += ways
        budget.check_pace(started, compared, len(changed_tables))
    return ways_by_change


def _sum_by_key(pairs: Iterable[tuple[K, int]]) -> Counter[K]:
    sums: Counter[K] = Counter()
    for key, count in pairs:
        sums[key] += count
    return sums


def _as_chances(ways_by_key: dict[K, int], all_ways: int) -> dict[K, Fraction]:
    return {key: Fraction(ways, all_ways) for key, ways in ways_by_key.items()}


def _mean(ways_by_total: dict[int, int], all_ways: int) -> Fraction | None:
    if not ways_by_total:
        return None
    return Fraction(sum(total * ways for total, ways in ways_by_total.items()), all_ways)


def _nothing_to_roll(line: str) -> Refusal:
    return Refusal(
        f"`{shortened(line)}` leaves nothing to chance: the ledger would roll nothing for it.",
        "Give a command that rolls, without its faces or its result.",
    )


def _waits_on_a_player(line: str) -> Refusal:
    return Refusal(
        f"`{shortened(line)}` waits on a player's choices, so it has no odds yet.",
        "Ask about the choice that would settle it.",
    )


def _too_large(line: str) -> Refusal:
    return Refusal(
        f"`{shortened(line)}` is too large to count exactly: its dice can fall in too many ways.",
        "Ask about fewer or smaller dice, or fewer targets.",
    )
