"""In how many ways a written roll makes each total, found without listing its faces."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from itertools import accumulate
from math import comb, log10
from operator import add, mul
from typing import TypeVar

from ledger.dice.budget import Budget, TooMany
from ledger.dice.expressions import Expression, Product
from ledger.dice.terms import MOST_AGAIN, PLAIN, Term

K = TypeVar("K", bound=Hashable)
# The number of ways for each total that can come up. All ways are as likely.
Ways = Mapping[int, int]
# Some dice of a pool: the sum of those that are sure to count, and those that may yet be dropped.
Hand = tuple[int, tuple[int, ...]]

# A step is one addition of small numbers in a list. These take about so many.
STEPS_TO_A_PAIR, STEPS_TO_A_HAND = 4, 20
# A budget's case, which is one run of a rule, takes about as long as this many steps.
STEPS_TO_A_CASE = 100
# Of a chance's denominator. Python will not print a much longer number.
MOST_DIGITS = 2_000
# Of totals or hands that are held at once, which bounds the memory.
MOST_HELD = 150_000


def totals(expression: Expression, budget: Budget) -> list[tuple[int, int]]:
    """Each total with its ways, from the least. Raises `TooMany` rather than pass the budget."""
    ways = _Counting(budget).of(expression)
    if len(ways) > budget.cases:
        raise TooMany
    return sorted(ways.items())


class _Counting:
    """Steps are counted before they are taken, so most of what is too large is refused at once."""

    def __init__(self, budget: Budget) -> None:
        self._budget, self._steps = budget, budget.cases * STEPS_TO_A_CASE

    def of(self, expression: Expression) -> Ways:
        plain = [p for p in expression.parts if isinstance(p, Term) and p.twists == PLAIN]
        self._spend(_effort(plain))
        least = Expression(tuple(plain), expression.number).least
        ways: Ways = dict(enumerate(_plain(plain, self._budget), least))
        for part in expression.parts:
            if isinstance(part, Product) or part.twists != PLAIN:
                own = self._product(part) if isinstance(part, Product) else self._twisted(part)
                ways = self._paired(ways, {part.sign * n: w for n, w in own.items()}, add)
        if not expression.is_plain:
            if (digits := int(log10(sum(ways.values())))) > MOST_DIGITS:
                raise TooMany
            self._spend(len(ways) * digits)
        return ways

    def _product(self, product: Product) -> Ways:
        ways: Ways = {1: 1}
        for factor in product.factors:
            ways = self._paired(ways, self.of(factor), mul)
        return ways

    def _twisted(self, term: Term) -> Ways:
        if term.keep < term.dice or not term.drops:
            if term.twists.explodes and not term.twists.compounds:
                return self._growing(term)
            return self._ranked(term, self._chain(term, int, add))
        return self._repeated(self._chain(term, int, add), term.dice)

    def _repeated(self, die: Ways, count: int) -> Ways:
        """The sum of so many like dice, which is a power of one die's polynomial.

        Each of its coefficients follows from those before it, by J. C. P. Miller's recurrence.
        """
        if count == 1:
            return die
        least = min(die)
        higher = sorted((worth - least, ways) for worth, ways in die.items() if worth > least)
        length = count * (max(die) - least) + 1
        self._spend(length * len(higher) * STEPS_TO_A_PAIR)
        sums = [die[least] ** count]
        for at in range(1, length):
            self._budget.check()
            weighted = sum(
                ((count + 1) * rise - at) * ways * sums[at - rise]
                for rise, ways in higher
                if rise <= at
            )
            sums.append(weighted // (at * die[least]))
        return {total: ways for total, ways in enumerate(sums, count * least) if ways}

    def _ranked(self, term: Term, die: Ways) -> Ways:
        """From the best worth to the worst: how many dice show it, until enough are kept."""
        found: Counter[int] = Counter()
        filling: dict[int, Counter[int]] = {0: Counter({0: 1})}  # by how many are kept so far
        worse = sum(die.values())
        for worth in sorted(die, reverse=not term.lowest):
            worse -= die[worth]
            before, filling = filling, {kept: Counter() for kept in range(term.keep)}
            for kept, sums in before.items():
                left, wanted = term.dice - kept, term.keep - kept
                self._spend((1 + len(sums)) * (1 + wanted) * STEPS_TO_A_PAIR)
                enough = (die[worth] + worse) ** left
                for count in range(wanted):
                    self._budget.check()
                    ways = comb(left, count) * die[worth] ** count
                    enough -= ways * worse ** (left - count)
                    for total, so_far in sums.items():
                        filling[kept + count][total + count * worth] += so_far * ways
                for total, so_far in sums.items():
                    found[total + wanted * worth] += so_far * enough
        return found

    def _growing(self, term: Term) -> Ways:
        """A pool that explosions add dice to, remembering only those that are still in doubt."""
        watched = term.dice - term.keep if term.drops else term.keep
        # Watched dice are sorted so that the first ones stay: the worst to drop, or best to keep.
        falling = term.lowest == term.drops

        def joined(one: Hand, other: Hand) -> Hand:
            dice = sorted(one[1] + other[1], reverse=falling)
            return one[0] + other[0] + sum(dice[watched:]) * term.drops, tuple(dice[:watched])

        def hand(worth: int) -> Hand:
            return joined((0, ()), (0, (worth,)))

        die = self._chain(term, hand, joined)
        hands: Mapping[Hand, int] = {(0, ()): 1}
        for _ in range(term.dice):
            hands = self._paired(hands, die, joined, STEPS_TO_A_HAND)
        found: Counter[int] = Counter()
        for (sure, dice), ways in hands.items():
            found[sure if term.drops else sum(dice)] += ways
        return found

    def _chain(
        self, term: Term, single: Callable[[int], K], join: Callable[[K, K], K]
    ) -> Mapping[K, int]:
        """One die with its explosions, built back from the last that it is allowed."""
        twists = term.twists
        calm: Counter[K] = Counter()
        lively: Counter[K] = Counter()
        self._spend(term.sides * STEPS_TO_A_HAND)
        for face in term.faces:
            first = term.sides * (face not in twists.rerolls)
            ways = first + len(twists.rerolls) if twists.once else 1
            (lively if face in twists.explodes else calm)[single(term.worth(face))] += ways
        chain = calm + lively
        for _ in range(MOST_AGAIN if lively else 0):
            every, chain = chain.total(), self._paired(lively, chain, join, STEPS_TO_A_HAND)
            chain.update({each: ways * every for each, ways in calm.items()})
        return chain

    def _paired(
        self,
        left: Mapping[K, int],
        right: Mapping[K, int],
        join: Callable[[K, K], K],
        steps: int = STEPS_TO_A_PAIR,
    ) -> Counter[K]:
        self._spend(len(left) * len(right) * steps)
        both: Counter[K] = Counter()
        for one, first in left.items():
            self._budget.check()
            for other, second in right.items():
                both[join(one, other)] += first * second
            if len(both) > MOST_HELD:
                raise TooMany
        return both

    def _spend(self, steps: int) -> None:
        self._steps -= steps
        if self._steps < 0:
            raise TooMany
        self._budget.check()


def _plain(terms: list[Term], budget: Budget) -> list[int]:
    """The ways for each total of dice with no twists, from the least."""
    ways = [1]
    for term in _in_order(terms):
        if term.keep == term.dice:
            for _ in range(term.dice):
                budget.check()
                ways = _with_die(ways, term.sides)
        else:
            # Keeping the lowest mirrors keeping the highest, and so does taking away.
            kept = _highest(term, budget)
            ways = _convolved(ways, kept[::-1] if term.lowest != (term.sign < 0) else kept, budget)
    return ways


def _effort(terms: list[Term]) -> int:
    """About how many steps `_plain` and the use of its answer come to."""
    steps, length = 0, 1
    for term in _in_order(terms):
        spread = term.keep * (term.sides - 1)
        if term.keep == term.dice:
            steps += term.dice * (length + spread // 2)
        else:
            steps += term.sides * term.keep * (spread - term.sides + 3) // 2 + length * spread
        length += spread
    digits = int(sum(term.dice * log10(term.sides) for term in terms))
    return steps + length * digits


def _in_order(terms: list[Term]) -> list[Term]:
    """Pools that drop dice come first, while the list that they are convolved with is short."""
    return sorted(terms, key=lambda term: term.keep == term.dice)


def _with_die(ways: list[int], sides: int) -> list[int]:
    sums = [0] * sides + list(accumulate(ways + [0] * (sides - 1)))
    return [late - early for early, late in zip(sums, sums[sides:], strict=False)]


def _convolved(left: list[int], right: list[int], budget: Budget) -> list[int]:
    both = [0] * (len(left) + len(right) - 1)
    for start, first in enumerate(left):
        budget.check()
        for at, second in enumerate(right, start):
            both[at] += first * second
    return both


def _highest(term: Term, budget: Budget) -> list[int]:
    """The ways for each sum of the kept dice, from the least.

    Each fall is counted once: by its lowest kept face, and how many dice are above that face.
    """
    dice, sides, keep = term.dice, term.sides, term.keep
    ways = [0] * (keep * (sides - 1) + 1)
    for face in range(1, sides + 1):
        excess = [1]  # by how much the dice above the face pass it, less one for each
        for above in range(keep if face < sides else 1):
            budget.check()
            if above:
                excess = _with_die(excess, sides - face)
            rest = dice - above
            too_few = sum(comb(rest, n) * (face - 1) ** (rest - n) for n in range(keep - above))
            others = comb(dice, above) * (face**rest - too_few)
            for at, count in enumerate(excess, keep * (face - 1) + above):
                ways[at] += others * count
    return ways
