"""Runs a rule once for each way that its dice can fall, and weighs what comes of each.

Three things keep the count small. A written roll, such as 20d12, falls once for each total. Dice of
one role and size that are rolled in a row fall once for each set of faces, in rising order. Dice
that a rule rolls together fall once for each value that it reads from them.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from math import lcm, prod
from typing import TypeVar

from ledger.core.entry import Die
from ledger.dice.budget import Budget, TooMany
from ledger.dice.expressions import Expression, Summing
from ledger.dice.sources import Dice, Join
from ledger.dice.totals import totals

__all__ = ["Budget", "Fall", "TooMany", "Watched", "chances", "count_ways"]

R = TypeVar("R", bound=Hashable)
# Each total of a written roll with its ways, and how many ways there are in all.
Totals = tuple[list[tuple[int, int]], int]


class _OrderMatters(Exception):
    """The rule does not treat a row of like dice as a pool."""


class Fall(Summing):
    """One fall of the dice. `values` has each face or total that the rule was given."""

    def __init__(self) -> None:
        super().__init__()
        self.values: list[int] = []


class Watched(Fall):
    """The fall that other dice make."""

    def __init__(self, dice: Dice) -> None:
        super().__init__()
        self._dice, self.given = dice, dice.given

    def total(self, expression: Expression, role: str) -> int:
        self.values.append(expression.roll(self._dice, role).total)
        return self.values[-1]

    def _next(self, role: str, sides: int) -> Die:
        self.values.append(self._dice.roll(role, sides))
        return self._dice.rolled[-1]


def chances(rule: Callable[[Fall], R], most: int) -> dict[R, Fraction]:
    """The exact chance of each result. Raises `TooMany` rather than try over `most` cases."""
    ways = count_ways(rule, Budget(most))
    every = ways.total()
    return {result: Fraction(count, every) for result, count in ways.items()}


def count_ways(rule: Callable[[Fall], R], budget: Budget) -> Counter[R]:
    """How many equally likely falls give each result. Whole numbers add faster than fractions."""
    try:
        return _weighed(rule, budget, pooled=True)
    except _OrderMatters:
        return _weighed(rule, budget, pooled=False)


def _weighed(rule: Callable[[Fall], R], budget: Budget, *, pooled: bool) -> Counter[R]:
    tally: Counter[tuple[R, int]] = Counter()
    picks: list[int] = []
    known: dict[Expression, Totals] = {}
    for tried in range(budget.cases):
        way = _Way(picks, pooled, known, budget)
        result = rule(way)
        if not tried:
            # The first way is a fair guess at the shape of the others, so a refusal is quick.
            expected, since = way.breadth, budget.spent()
            if expected > budget.cases:
                break
        budget.check_pace(since, tried + 1, expected)
        if (turned := way.turned()) != way.values and rule(_Given(turned)) != result:
            raise _OrderMatters
        tally[result, way.every] += way.ways
        while picks and picks[-1] + 1 == way.widths[len(picks) - 1]:
            picks.pop()
        if not picks:
            return _on_one_scale(tally)
        picks[-1] += 1
    raise TooMany


def _on_one_scale(tally: Counter[tuple[R, int]]) -> Counter[R]:
    """Falls with more dice in them are each less likely, so their ways count for less."""
    common = lcm(*{every for _, every in tally})
    scaled: Counter[R] = Counter()
    for (result, every), ways in tally.items():
        scaled[result] += ways * (common // every)
    # They do not add up if the size of a pool hung on its own faces.
    if scaled.total() != common:
        raise _OrderMatters
    return scaled


@lru_cache(maxsize=256)
def _grouped(kinds: tuple[Hashable, ...]) -> list[tuple[int, int]]:
    """Where each kind first comes, and how many there are of it."""
    return [(kinds.index(kind), count) for kind, count in Counter(kinds).items()]


@lru_cache(maxsize=32)
def _joined(sizes: tuple[int, ...], join: Join) -> list[tuple[tuple[int, ...], int]]:
    """For each value that these dice can be joined into, one set of faces, and how many sets."""
    values: dict[Hashable, tuple[tuple[int, ...], int]]
    values = {face: ((face,), 1) for face in range(1, sizes[0] + 1)}
    for sides in sizes[1:]:
        earlier, values = values, {}
        for value, (faces, ways) in earlier.items():
            for face in range(1, sides + 1):
                joined = join(value, face)
                example, so_far = values.get(joined, ((*faces, face), 0))
                values[joined] = example, so_far + ways
    return list(values.values())


class _Way(Fall):
    """The fall that `picks` choose. Past their end it takes each first option, and adds that."""

    def __init__(
        self, picks: list[int], pooled: bool, known: dict[Expression, Totals], budget: Budget
    ) -> None:
        super().__init__()
        self._picks, self._pooled, self._known, self._budget = picks, pooled, known, budget
        self.widths: list[int] = []  # how many options each choice had
        self.ways = self.every = 1  # this stands for `ways` falls in `every`
        self.breadth = 1  # how many there would be to try, were all of this shape
        self._pools: list[slice] = []
        self._kind: tuple[str, int] | None = None
        self._size = self._alike = 0  # of the present pool, and of its dice with the last face

    def turned(self) -> list[int]:
        """The same values, with the first die of each pool moved to its end."""
        values = self.values.copy()
        for pool in self._pools:
            values[pool] = [*values[pool][1:], values[pool.start]]
        return values

    def total(self, expression: Expression, role: str) -> int:
        if expression not in self._known:
            found = totals(expression, self._budget)
            self._known[expression] = found, sum(ways for _, ways in found)
        found, every = self._known[expression]
        (total, ways), self._kind = found[self._pick(len(found))], None
        self.ways *= ways
        self.every *= every
        self.breadth *= len(found)
        self.values.append(total)
        return total

    def roll_together(self, dice: Sequence[tuple[str, int]], join: Join) -> list[int]:
        if not dice:
            return []
        sizes = tuple(sides for _, sides in dice)
        options = _joined(sizes, join)
        (faces, ways), self._kind = options[self._pick(len(options))], None
        self.ways *= ways
        self.every *= prod(sizes)
        self.breadth *= len(options)
        self.values += faces
        self.rolled += (Die(*die, face, "sealed") for die, face in zip(dice, faces, strict=True))
        return list(faces)

    def pick(self, role: str, kinds: Sequence[Hashable]) -> int:
        # The first way through a deck is its longest, so this adds nothing to the guess.
        alike = _grouped(tuple(kinds))
        (index, ways), self._kind = alike[self._pick(len(alike))], None
        self.ways *= ways
        self.every *= len(kinds)
        self.values.append(index + 1)
        return index

    def _next(self, role: str, sides: int) -> Die:
        if self._pooled and self._kind == (role, sides):
            last, at = self.values[-1], len(self.values)
            face = last + self._pick(sides - last + 1)
            self._size, self._alike = self._size + 1, self._alike + 1 if face == last else 1
            self.ways = self.ways * self._size // self._alike
            self._pools[len(self._pools) - (self._size > 2) :] = [
                slice(at + 1 - self._size, at + 1)
            ]
        else:
            face = 1 + self._pick(sides)
            self._kind, self._size, self._alike = (role, sides), 1, 1
        self.every *= sides
        self.breadth = self.breadth * (sides + self._size - 1) // self._size
        self.values.append(face)
        return Die(role, sides, face, "sealed")

    def _pick(self, width: int) -> int:
        if len(self.widths) == len(self._picks):
            self._picks.append(0)
        self.widths.append(width)
        return self._picks[len(self.widths) - 1]


class _Given(Fall):
    """Gives a rule these faces and totals."""

    def __init__(self, values: Iterable[int]) -> None:
        super().__init__()
        self._left = iter(values)

    def total(self, expression: Expression, role: str) -> int:
        if (value := next(self._left, None)) is None:
            raise _OrderMatters
        self.values.append(value)
        return value

    def _next(self, role: str, sides: int) -> Die:
        if not 1 <= (face := next(self._left, 0)) <= sides:
            raise _OrderMatters
        self.values.append(face)
        return Die(role, sides, face, "sealed")
