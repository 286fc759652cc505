"""Works out exact odds by running a rule once for each case, that is, each way its dice can fall.

Three shortcuts keep the number of cases small:

- A dice expression, such as 20d12, gets one case for each total.
- A pool, which is a run of dice with the same role and size, gets one case for each combination of
  faces, given in rising order. If the rule turns out to depend on their order, the count starts
  again without this shortcut.
- Dice that a rule rolls with `roll_together` get one case for each value that they combine into.

Each case is weighted by the number of equally likely rolls, or *ways*, that it stands for.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from math import lcm, prod
from typing import TypeVar

from ledger.core.entry import Die
from ledger.dice.budget import Budget, TooManyCases
from ledger.dice.expressions import Expression, TotalsOnlyDice
from ledger.dice.sources import Dice, Join
from ledger.dice.totals import totals

__all__ = ["Budget", "CaseDice", "RecordingDice", "TooManyCases", "chances", "count_ways"]

Outcome = TypeVar("Outcome", bound=Hashable)
# expression -> (its (total, ways) pairs, the sum of those ways)
TotalsCache = dict[Expression, tuple[list[tuple[int, int]], int]]


class _OrderMatters(Exception):
    """The rule depends on the order of the dice in a pool, so every order has to be tried."""


class CaseDice(TotalsOnlyDice):
    """The dice for one run of a rule. `values` lists each face or total that the rule was given."""

    def __init__(self) -> None:
        super().__init__()
        self.values: list[int] = []


class RecordingDice(CaseDice):
    """Takes its faces from another source of dice, and records them in `values`."""

    def __init__(self, dice: Dice) -> None:
        super().__init__()
        self._dice = dice
        self.given = dice.given

    def total(self, expression: Expression, role: str) -> int:
        total = expression.roll(self._dice, role).total
        self.values.append(total)
        return total

    def _next(self, role: str, sides: int) -> Die:
        self.values.append(self._dice.roll(role, sides))
        return self._dice.rolled[-1]


def chances(rule: Callable[[CaseDice], Outcome], max_cases: int) -> dict[Outcome, Fraction]:
    """Return the exact chance of each outcome, or raise `TooManyCases` past `max_cases`."""
    ways = count_ways(rule, Budget(max_cases))
    all_ways = ways.total()
    return {outcome: Fraction(count, all_ways) for outcome, count in ways.items()}


def count_ways(rule: Callable[[CaseDice], Outcome], budget: Budget) -> Counter[Outcome]:
    """Count the equally likely rolls that give each outcome.

    These are counts rather than chances because whole numbers add up faster than fractions.
    """
    try:
        return _try_every_case(rule, budget, use_pools=True)
    except _OrderMatters:
        return _try_every_case(rule, budget, use_pools=False)


def _try_every_case(
    rule: Callable[[CaseDice], Outcome], budget: Budget, *, use_pools: bool
) -> Counter[Outcome]:
    """Run the rule on each case in turn, depth first. See `_Case` for what `path` holds."""
    tally: Counter[tuple[Outcome, int]] = Counter()
    path: list[int] = []
    totals_cache: TotalsCache = {}
    for tried in range(budget.cases):
        case = _Case(path, use_pools, totals_cache, budget)
        outcome = rule(case)
        if tried == 0:
            # The other cases usually roll the same dice as the first, so a count that is far too
            # large can be refused now.
            expected_cases = case.estimated_cases
            if expected_cases > budget.cases:
                raise TooManyCases
            started = budget.spent()
        budget.check_pace(started, tried + 1, expected_cases)

        reordered = case.values_with_pools_rotated()
        if reordered != case.values and rule(_FixedValues(reordered)) != outcome:
            raise _OrderMatters
        tally[outcome, case.out_of] += case.ways

        # Backtrack: advance the last choice that still has an untried option.
        while path and path[-1] + 1 == case.option_counts[len(path) - 1]:
            path.pop()
        if not path:
            return _over_common_denominator(tally)
        path[-1] += 1
    raise TooManyCases


def _over_common_denominator(tally: Counter[tuple[Outcome, int]]) -> Counter[Outcome]:
    """Add up the ways of each outcome, given a tally by (outcome, denominator).

    A case that rolled more dice has a larger denominator, so each of its ways counts for less.
    """
    denominator = lcm(*{out_of for _, out_of in tally})
    scaled: Counter[Outcome] = Counter()
    for (outcome, out_of), ways in tally.items():
        scaled[outcome] += ways * (denominator // out_of)
    # The chances fail to add up to 1 if the size of a pool depended on the pool's own faces.
    if scaled.total() != denominator:
        raise _OrderMatters
    return scaled


@lru_cache(maxsize=256)
def _distinct_kinds(kinds: tuple[Hashable, ...]) -> list[tuple[int, int]]:
    """Return, for each distinct kind, the index where it first occurs and how often it occurs."""
    return [(kinds.index(kind), count) for kind, count in Counter(kinds).items()]


@lru_cache(maxsize=32)
def _distinct_joins(sizes: tuple[int, ...], join: Join) -> list[tuple[tuple[int, ...], int]]:
    """Return (example faces, ways) for each value that `join` can make from dice of these sizes."""
    by_value: dict[Hashable, tuple[tuple[int, ...], int]]
    by_value = {face: ((face,), 1) for face in range(1, sizes[0] + 1)}
    for sides in sizes[1:]:
        before_this_die = by_value
        by_value = {}
        for value, (faces, ways) in before_this_die.items():
            for face in range(1, sides + 1):
                joined = join(value, face)
                example, ways_so_far = by_value.get(joined, ((*faces, face), 0))
                by_value[joined] = example, ways_so_far + ways
    return list(by_value.values())


class _Case(CaseDice):
    """The dice for one case of a count.

    Each time the rule asks for dice, there is a choice among numbered options. `path` lists the
    option to take at each choice. Past the end of `path`, option 0 is taken and appended.
    """

    def __init__(
        self, path: list[int], use_pools: bool, totals_cache: TotalsCache, budget: Budget
    ) -> None:
        super().__init__()
        self._path = path
        self._use_pools = use_pools
        self._totals_cache = totals_cache
        self._budget = budget
        # The number of options at each choice so far.
        self.option_counts: list[int] = []
        # The chance of this case is `ways / out_of`.
        self.ways = 1
        self.out_of = 1
        # The number of cases that there would be if they all rolled the same dice as this one.
        self.estimated_cases = 1
        # Where each pool of two or more dice is in `values`.
        self._pools: list[slice] = []
        # The current pool: the role and sides of its dice, its size, and how many of its dice
        # show its latest face.
        self._pool_die: tuple[str, int] | None = None
        self._pool_size = 0
        self._equal_faces = 0

    def values_with_pools_rotated(self) -> list[int]:
        """Return `values`, with the first die of each pool moved to the end of that pool."""
        values = self.values.copy()
        for pool in self._pools:
            values[pool] = [*values[pool][1:], values[pool.start]]
        return values

    def total(self, expression: Expression, role: str) -> int:
        if expression not in self._totals_cache:
            options = totals(expression, self._budget)
            self._totals_cache[expression] = options, sum(ways for _, ways in options)
        options, out_of = self._totals_cache[expression]
        total, ways = options[self._choose(len(options))]
        self._pool_die = None
        self.ways *= ways
        self.out_of *= out_of
        self.estimated_cases *= len(options)
        self.values.append(total)
        return total

    def roll_together(self, dice: Sequence[tuple[str, int]], join: Join) -> list[int]:
        if not dice:
            return []
        sizes = tuple(sides for _, sides in dice)
        options = _distinct_joins(sizes, join)
        faces, ways = options[self._choose(len(options))]
        self._pool_die = None
        self.ways *= ways
        self.out_of *= prod(sizes)
        self.estimated_cases *= len(options)
        self.values += faces
        for (role, sides), face in zip(dice, faces, strict=True):
            self.rolled.append(Die(role, sides, face, "sealed"))
        return list(faces)

    def pick(self, role: str, kinds: Sequence[Hashable]) -> int:
        # `estimated_cases` is left alone. The first case deals the longest run of cards, so an
        # estimate that was based on it would be far too high.
        options = _distinct_kinds(tuple(kinds))
        index, ways = options[self._choose(len(options))]
        self._pool_die = None
        self.ways *= ways
        self.out_of *= len(kinds)
        self.values.append(index + 1)
        return index

    def _next(self, role: str, sides: int) -> Die:
        if self._use_pools and self._pool_die == (role, sides):
            # A pool's faces are given in rising order, so lower faces are not among the options.
            previous_face = self.values[-1]
            face = previous_face + self._choose(sides - previous_face + 1)
            self._pool_size += 1
            self._equal_faces = self._equal_faces + 1 if face == previous_face else 1
            # This builds up the multinomial coefficient: the number of orders of these faces.
            self.ways = self.ways * self._pool_size // self._equal_faces
            end = len(self.values) + 1
            pool = slice(end - self._pool_size, end)
            if self._pool_size == 2:
                self._pools.append(pool)
            else:
                self._pools[-1] = pool
        else:
            face = 1 + self._choose(sides)
            self._pool_die = (role, sides)
            self._pool_size = 1
            self._equal_faces = 1
        self.out_of *= sides
        # This builds up the number of combinations, with repetition, of the pool's faces.
        size = self._pool_size
        self.estimated_cases = self.estimated_cases * (sides + size - 1) // size
        self.values.append(face)
        return Die(role, sides, face, "sealed")

    def _choose(self, option_count: int) -> int:
        """Return the index of the option that this case takes at its next choice."""
        depth = len(self.option_counts)
        if depth == len(self._path):
            self._path.append(0)
        self.option_counts.append(option_count)
        return self._path[depth]


class _FixedValues(CaseDice):
    """Gives a rule these faces and totals. Raises `_OrderMatters` if the rule asks for others."""

    def __init__(self, values: Iterable[int]) -> None:
        super().__init__()
        self._remaining = iter(values)

    def total(self, expression: Expression, role: str) -> int:
        total = next(self._remaining, None)
        if total is None:
            raise _OrderMatters
        self.values.append(total)
        return total

    def _next(self, role: str, sides: int) -> Die:
        face = next(self._remaining, None)
        if face is None or not 1 <= face <= sides:
            raise _OrderMatters
        self.values.append(face)
        return Die(role, sides, face, "sealed")
