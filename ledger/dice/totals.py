"""In how many ways a written roll makes each total, found without listing its faces."""

from itertools import accumulate
from math import comb, log10, prod
from typing import NamedTuple

from ledger.dice.notation import Expression, Term


class Totals(NamedTuple):
    """`ways[i]` of the `every` ways that the dice can fall make `least + i`."""

    least: int
    ways: list[int]
    every: int


def totals(expression: Expression) -> Totals:
    ways = [1]
    for term in _in_order(expression):
        if term.keep == term.dice:
            for _ in range(term.dice):
                ways = _with_die(ways, term.sides)
        else:
            # Keeping the lowest mirrors keeping the highest, and so does taking away.
            kept = _highest(term)
            ways = _convolved(ways, kept[::-1] if term.lowest != (term.sign < 0) else kept)
    return Totals(expression.least, ways, prod(term.sides**term.dice for term in expression.terms))


def effort(expression: Expression) -> int:
    """About how many additions of small numbers `totals` and the use of its answer come to."""
    steps, length = 0, 1
    for term in _in_order(expression):
        spread = term.keep * (term.sides - 1)
        if term.keep == term.dice:
            steps += term.dice * (length + spread // 2)
        else:
            steps += term.sides * term.keep * (spread - term.sides + 3) // 2 + length * spread
        length += spread
    digits = int(sum(term.dice * log10(term.sides) for term in expression.terms))
    return steps + length * digits


def _in_order(expression: Expression) -> list[Term]:
    """Pools that drop dice come first, while the list that they are convolved with is short."""
    return sorted(expression.terms, key=lambda term: term.keep == term.dice)


def _with_die(ways: list[int], sides: int) -> list[int]:
    sums = [0] * sides + list(accumulate(ways + [0] * (sides - 1)))
    return [late - early for early, late in zip(sums, sums[sides:], strict=False)]


def _convolved(left: list[int], right: list[int]) -> list[int]:
    both = [0] * (len(left) + len(right) - 1)
    for start, first in enumerate(left):
        for at, second in enumerate(right, start):
            both[at] += first * second
    return both


def _highest(term: Term) -> list[int]:
    """The ways for each sum of the kept dice, from the least.

    Each fall is counted once: by its lowest kept face, and how many dice are above that face.
    """
    _, dice, sides, keep, _ = term
    ways = [0] * (keep * (sides - 1) + 1)
    for face in range(1, sides + 1):
        excess = [1]  # by how much the dice above the face pass it, less one for each
        for above in range(keep if face < sides else 1):
            if above:
                excess = _with_die(excess, sides - face)
            rest = dice - above
            too_few = sum(comb(rest, n) * (face - 1) ** (rest - n) for n in range(keep - above))
            others = comb(dice, above) * (face**rest - too_few)
            for at, count in enumerate(excess, keep * (face - 1) + above):
                ways[at] += others * count
    return ways
