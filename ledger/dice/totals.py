"""Counts the ways in which a dice expression can make each total, without listing every roll.

A "way" is one of a set of equally likely rolls, so a total's chance is its share of all the ways.
Terms with no modifiers are left to `plain_totals`, which is faster.

A *pool* here is the dice of one term, such as the four dice of 4d6kh3.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from math import comb, log10
from operator import add, mul
from typing import TypeVar

from ledger.dice import plain_totals
from ledger.dice.budget import Budget, TooManyCases
from ledger.dice.expressions import Expression, Product
from ledger.dice.terms import MAX_REPEATS, NO_MODIFIERS, Term

Outcome = TypeVar("Outcome", bound=Hashable)
# total -> the number of ways to roll it
Ways = Mapping[int, int]
# A part of a pool that keeps or drops dice: the sum of the dice that are certain to count, and the
# values of the dice that are still undecided.
PartialPool = tuple[int, tuple[int, ...]]
EMPTY_POOL: PartialPool = (0, ())

# Work is measured in steps. A step here is the cost of one addition of small numbers in a list.
STEPS_TO_COMBINE_TOTALS = 4
STEPS_TO_COMBINE_POOLS = 20
# A budget is measured in cases. A case, which is one run of a rule, takes about this many steps.
STEPS_PER_CASE = 100
# The most digits in the denominator of a chance. Python refuses to print a much longer number.
MAX_DIGITS = 2_000
# The most totals or partial pools that are held at once, which limits the memory that is used.
MAX_OUTCOMES = 150_000


def totals(expression: Expression, budget: Budget) -> list[tuple[int, int]]:
    """Return (total, ways) for each total, lowest first. Raise `TooManyCases` over budget."""
    ways = _WayCounter(budget).count_expression(expression)
    if len(ways) > budget.cases:
        raise TooManyCases
    return sorted(ways.items())


class _WayCounter:
    """Counts ways within a budget.

    Steps are charged before they are taken, so most expressions that are too large are refused
    before any time is spent on them.
    """

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._steps_left = budget.cases * STEPS_PER_CASE

    def count_expression(self, expression: Expression) -> Ways:
        plain_terms: list[Term] = []
        other_parts: list[Term | Product] = []
        for part in expression.parts:
            if isinstance(part, Term) and part.modifiers == NO_MODIFIERS:
                plain_terms.append(part)
            else:
                other_parts.append(part)

        self._charge(plain_totals.estimate_steps(plain_terms))
        lowest_total = Expression(tuple(plain_terms), expression.number).minimum
        ways: Ways = dict(enumerate(plain_totals.count(plain_terms, self._budget), lowest_total))
        if not other_parts:
            return ways

        for part in other_parts:
            if isinstance(part, Product):
                part_ways = self._count_product(part)
            else:
                part_ways = self._count_modified_term(part)
            signed_ways = {part.sign * total: count for total, count in part_ways.items()}
            ways = self._combine(ways, signed_ways, add)
        digits = int(log10(sum(ways.values())))
        if digits > MAX_DIGITS:
            raise TooManyCases
        # The caller will turn each count into a fraction, which takes longer with more digits.
        self._charge(len(ways) * digits)
        return ways

    def _count_product(self, product: Product) -> Ways:
        ways: Ways = {1: 1}
        for factor in product.factors:
            ways = self._combine(ways, self.count_expression(factor), mul)
        return ways

    def _count_modified_term(self, term: Term) -> Ways:
        keeps_every_die = term.drops and term.keep == term.dice
        explosions_add_dice = term.modifiers.explodes and not term.modifiers.compounds
        if explosions_add_dice and not keeps_every_die:
            return self._count_growing_pool(term)
        one_die = self._count_one_die(term, int, add)
        if keeps_every_die:
            return self._count_sum(one_die, term.dice)
        return self._count_kept_dice(term, one_die)

    def _count_sum(self, die: Ways, dice_count: int) -> Ways:
        """Count the sums of `dice_count` identical dice.

        The answer is the coefficients of a power of one die's polynomial. Each coefficient follows
        from those before it, by J. C. P. Miller's recurrence.
        """
        if dice_count == 1:
            return die
        lowest = min(die)
        # The polynomial is shifted so that the lowest value has degree 0.
        higher_terms = sorted(
            (value - lowest, ways) for value, ways in die.items() if value > lowest
        )
        length = dice_count * (max(die) - lowest) + 1
        self._charge(length * len(higher_terms) * STEPS_TO_COMBINE_TOTALS)
        coefficients = [die[lowest] ** dice_count]
        for index in range(1, length):
            self._budget.check()
            weighted_sum = sum(
                ((dice_count + 1) * degree - index) * ways * coefficients[index - degree]
                for degree, ways in higher_terms
                if degree <= index
            )
            coefficients.append(weighted_sum // (index * die[lowest]))
        return {total: ways for total, ways in enumerate(coefficients, dice_count * lowest) if ways}

    def _count_kept_dice(self, term: Term, die: Ways) -> Ways:
        """Count the sums of the kept dice, in a pool of a fixed size.

        This goes through a die's values from the best to the worst, and considers how many dice
        show each value. A sum is finished as soon as enough dice have been kept.
        """
        finished: Counter[int] = Counter()
        # number of dice kept so far -> (their sum -> ways)
        unfinished: dict[int, Counter[int]] = {0: Counter({0: 1})}
        worse_ways = sum(die.values())  # the ways for one die to be worse than the current value
        for value in sorted(die, reverse=not term.keeps_lowest):
            worse_ways -= die[value]
            before_this_value = unfinished
            unfinished = {kept: Counter() for kept in range(term.keep)}
            for kept, sums in before_this_value.items():
                dice_left = term.dice - kept
                still_to_keep = term.keep - kept
                self._charge((1 + len(sums)) * (1 + still_to_keep) * STEPS_TO_COMBINE_TOTALS)
                # Start from every roll of the remaining dice, and take away the rolls in which
                # too few of them show this value to finish the sum.
                finishing_ways = (die[value] + worse_ways) ** dice_left
                for showing in range(still_to_keep):
                    self._budget.check()
                    ways = comb(dice_left, showing) * die[value] ** showing
                    finishing_ways -= ways * worse_ways ** (dice_left - showing)
                    for total, ways_so_far in sums.items():
                        unfinished[kept + showing][total + showing * value] += ways_so_far * ways
                for total, ways_so_far in sums.items():
                    finished[total + still_to_keep * value] += ways_so_far * finishing_ways
        return finished

    def _count_growing_pool(self, term: Term) -> Ways:
        """Count the sums of the kept dice, in a pool to which explosions add dice.

        A die is *undecided* if later dice can still change whether it is kept. Only those dice are
        remembered one by one. If the term drops dice, the undecided dice are the worst so far, and
        the rest are certain to count. If it keeps dice, they are the best so far, and the rest are
        certain not to count.
        """
        undecided_count = term.dice - term.keep if term.drops else term.keep
        undecided_are_highest = term.keeps_lowest == term.drops

        def merge(first: PartialPool, second: PartialPool) -> PartialPool:
            first_sum, first_undecided = first
            second_sum, second_undecided = second
            values = sorted(first_undecided + second_undecided, reverse=undecided_are_highest)
            certain_sum = first_sum + second_sum
            if term.drops:
                certain_sum += sum(values[undecided_count:])
            return certain_sum, tuple(values[:undecided_count])

        def pool_of_one(value: int) -> PartialPool:
            return merge(EMPTY_POOL, (0, (value,)))

        one_die = self._count_one_die(term, pool_of_one, merge)
        pools: Mapping[PartialPool, int] = {EMPTY_POOL: 1}
        for _ in range(term.dice):
            pools = self._combine(pools, one_die, merge, STEPS_TO_COMBINE_POOLS)
        sums: Counter[int] = Counter()
        for (certain_sum, undecided), ways in pools.items():
            sums[certain_sum if term.drops else sum(undecided)] += ways
        return sums

    def _count_one_die(
        self,
        term: Term,
        outcome_of: Callable[[int], Outcome],
        join: Callable[[Outcome, Outcome], Outcome],
    ) -> Mapping[Outcome, int]:
        """Count the outcomes of one die, including its rerolls and explosions.

        `outcome_of` turns the value of a face into an outcome. `join` combines the outcome of an
        exploding face with the outcome of the dice that follow it.
        """
        modifiers = term.modifiers
        stopping: Counter[Outcome] = Counter()
        exploding: Counter[Outcome] = Counter()
        self._charge(term.sides * STEPS_TO_COMBINE_POOLS)
        for face in term.final_faces:
            if modifiers.rerolls_once:
                # Of all pairs of a first roll and a reroll, count those that end on this face.
                ways = len(modifiers.rerolls)
                if face not in modifiers.rerolls:
                    ways += term.sides
            else:
                ways = 1
            outcomes = exploding if face in modifiers.explodes else stopping
            outcomes[outcome_of(term.value(face))] += ways

        # Build the chain of explosions backwards, from the last die that `MAX_REPEATS` allows.
        chain = stopping + exploding
        if exploding:
            for _ in range(MAX_REPEATS):
                later_ways = chain.total()
                chain = self._combine(exploding, chain, join, STEPS_TO_COMBINE_POOLS)
                # Scale a stopping face by the ways of the unrolled dice, for a common denominator.
                chain.update({outcome: ways * later_ways for outcome, ways in stopping.items()})
        return chain

    def _combine(
        self,
        left: Mapping[Outcome, int],
        right: Mapping[Outcome, int],
        join: Callable[[Outcome, Outcome], Outcome],
        steps_per_pair: int = STEPS_TO_COMBINE_TOTALS,
    ) -> Counter[Outcome]:
        """Count the outcomes of `join`, applied to the outcomes of two independent rolls."""
        self._charge(len(left) * len(right) * steps_per_pair)
        combined: Counter[Outcome] = Counter()
        for left_outcome, left_ways in left.items():
            self._budget.check()
            for right_outcome, right_ways in right.items():
                combined[join(left_outcome, right_outcome)] += left_ways * right_ways
            if len(combined) > MAX_OUTCOMES:
                raise TooManyCases
        return combined

    def _charge(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise TooManyCases
        self._budget.check()
