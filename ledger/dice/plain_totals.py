"""Counts the ways to make each total with plain dice, such as 2d6 or 4d6kh3.

Plain dice may be kept or dropped, but have no other modifiers. They can make every total between
their lowest and their highest, so the counts are held in a list that starts at the lowest total.
"""

from itertools import accumulate
from math import comb, log10

from ledger.dice.budget import Budget
from ledger.dice.terms import Term


def count(terms: list[Term], budget: Budget) -> list[int]:
    """Return the number of ways to make each total of these terms, lowest total first."""
    ways = [1]
    for term in _cheapest_order(terms):
        if term.keep == term.dice:
            for _ in range(term.dice):
                budget.check()
                ways = _add_die(ways, term.sides)
        else:
            term_ways = _count_highest(term, budget)
            # Keeping the lowest dice mirrors the counts, and so does subtracting the term.
            if term.keeps_lowest != (term.sign < 0):
                term_ways.reverse()
            ways = _convolve(ways, term_ways, budget)
    return ways


def estimate_steps(terms: list[Term]) -> int:
    """Estimate the additions that it takes to run `count` and to turn its answer into fractions."""
    steps = 0
    length = 1  # of the list of ways so far
    for term in _cheapest_order(terms):
        spread = term.keep * (term.sides - 1)  # the term's highest total, less its lowest
        if term.keep == term.dice:
            steps += term.dice * (length + spread // 2)
        else:
            steps_to_count = term.sides * term.keep * (spread - term.sides + 3) // 2
            steps_to_convolve = length * spread
            steps += steps_to_count + steps_to_convolve
        length += spread
    digits = int(sum(term.dice * log10(term.sides) for term in terms))
    return steps + length * digits


def _cheapest_order(terms: list[Term]) -> list[Term]:
    """Put the terms that drop dice first, so that they are convolved while the list is short."""
    return sorted(terms, key=lambda term: term.keep == term.dice)


def _add_die(ways: list[int], sides: int) -> list[int]:
    """Return the ways after one more die. Each new count is the sum of `sides` old counts."""
    running_sums = [0] * sides + list(accumulate(ways + [0] * (sides - 1)))
    return [end - start for start, end in zip(running_sums, running_sums[sides:], strict=False)]


def _convolve(left: list[int], right: list[int], budget: Budget) -> list[int]:
    """Return the ways to make each sum of two independent rolls."""
    combined = [0] * (len(left) + len(right) - 1)
    for offset, left_ways in enumerate(left):
        budget.check()
        for index, right_ways in enumerate(right, offset):
            combined[index] += left_ways * right_ways
    return combined


def _count_highest(term: Term, budget: Budget) -> list[int]:
    """Return the ways to make each sum of the term's highest `keep` dice, lowest sum first.

    Rolls are grouped by their lowest kept face, and by the number of dice above that face. Every
    roll is in exactly one such group.
    """
    dice, sides, keep = term.dice, term.sides, term.keep
    ways = [0] * (keep * (sides - 1) + 1)
    for face in range(1, sides + 1):
        # The ways to make each sum of the dice above `face`, each in effect a d(sides - face).
        sums_above = [1]
        most_above = keep - 1 if face < sides else 0
        for above in range(most_above + 1):
            budget.check()
            if above:
                sums_above = _add_die(sums_above, sides - face)
            # The other dice show `face` or less, and enough of them must show `face` itself.
            others = dice - above
            ways_with_too_few = sum(
                comb(others, showing) * (face - 1) ** (others - showing)
                for showing in range(keep - above)
            )
            ways_for_others = comb(dice, above) * (face**others - ways_with_too_few)
            lowest_index = keep * (face - 1) + above
            for index, ways_above in enumerate(sums_above, lowest_index):
                ways[index] += ways_for_others * ways_above
    return ways
