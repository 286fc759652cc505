"""Runs a rule once for each way that its dice can fall, and weighs what comes of each.

Two things keep the count small. A written roll, such as 20d12, falls once for each total. Dice of
one role and size that are rolled in a row fall once for each set of faces, in rising order.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from typing import TypeVar

from ledger.core.entry import Die
from ledger.dice.expressions import Expression, Summing
from ledger.dice.sources import Dice
from ledger.dice.totals import TooMany, totals

__all__ = ["Fall", "TooMany", "Watched", "chances"]

R = TypeVar("R", bound=Hashable)
# Each total of a written roll with its ways, and how many ways there are in all.
Totals = tuple[list[tuple[int, int]], int]

# One run of a rule takes about as long as this many steps of `totals`.
STEPS_TO_A_WAY = 100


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
    """The exact chance of each result. Raises `TooMany` rather than try over `most` ways."""
    try:
        return _weighed(rule, most, pooled=True)
    except _OrderMatters:
        return _weighed(rule, most, pooled=False)


def _weighed(rule: Callable[[Fall], R], most: int, *, pooled: bool) -> dict[R, Fraction]:
    tally: Counter[tuple[R, int]] = Counter()
    picks: list[int] = []
    known: dict[Expression, Totals] = {}
    for tried in range(most):
        way = _Way(picks, pooled, known, most)
        result = rule(way)
        # The first way is a fair guess at the shape of the others, so a refusal is quick.
        if not tried and way.breadth > most:
            break
        if (turned := way.turned()) != way.values and rule(_Given(turned)) != result:
            raise _OrderMatters
        tally[result, way.every] += way.ways
        while picks and picks[-1] + 1 == way.widths[len(picks) - 1]:
            picks.pop()
        if not picks:
            return _as_fractions(tally)
        picks[-1] += 1
    raise TooMany


def _as_fractions(tally: Counter[tuple[R, int]]) -> dict[R, Fraction]:
    found: dict[R, Fraction] = defaultdict(Fraction)
    for (result, every), ways in tally.items():
        found[result] += Fraction(ways, every)
    # They miss 1 if the size of a pool hung on its own faces.
    if sum(found.values()) != 1:
        raise _OrderMatters
    return dict(found)


class _Way(Fall):
    """The fall that `picks` choose. Past their end it takes each first option, and adds that."""

    def __init__(
        self, picks: list[int], pooled: bool, known: dict[Expression, Totals], most: int
    ) -> None:
        super().__init__()
        self._picks, self._pooled, self._known, self._most = picks, pooled, known, most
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
            found = totals(expression, self._most * STEPS_TO_A_WAY)
            self._known[expression] = found, sum(ways for _, ways in found)
        found, every = self._known[expression]
        (total, ways), self._kind = found[self._pick(len(found))], None
        self.ways *= ways
        self.every *= every
        self.breadth *= len(found)
        self.values.append(total)
        return total

    def pick(self, role: str, kinds: Sequence[Hashable]) -> int:
        # The first way through a deck is its longest, so this adds nothing to the guess.
        alike = list(Counter(kinds).items())
        (kind, ways), self._kind = alike[self._pick(len(alike))], None
        self.ways *= ways
        self.every *= len(kinds)
        self.values.append(kinds.index(kind) + 1)
        return self.values[-1] - 1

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
