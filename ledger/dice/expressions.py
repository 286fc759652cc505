"""A parsed dice expression, such as 2d6+3 or (1d8+2)*2, and how it is rolled."""

from collections.abc import Callable
from math import prod

from msgspec import Struct
from msgspec.structs import replace

from ledger.core.refusals import Refusal
from ledger.core.text import signed
from ledger.dice.sources import Dice
from ledger.dice.terms import NO_MODIFIERS, Result, Term


class TotalsOnlyDice(Dice):
    """Dice that give an expression its total in one step, with no faces. Used to count odds."""

    @property
    def any_sealed(self) -> bool:
        return True

    def total(self, expression: "Expression", role: str) -> int:
        raise NotImplementedError


class Product(Struct, frozen=True):
    """Expressions that are multiplied, at least one of which has dice.

    A sum in brackets that is not multiplied by anything is a product with one factor.
    """

    sign: int
    factors: tuple["Expression", ...]

    @property
    def bounds(self) -> tuple[int, int]:
        """The lowest and the highest total, ignoring `sign`."""
        lowest = highest = 1
        for factor in self.factors:
            # A factor can be negative, so any pair of extremes may give the new extreme.
            extremes = [so_far * bound for bound in factor.bounds for so_far in (lowest, highest)]
            lowest, highest = min(extremes), max(extremes)
        return lowest, highest

    def roll(self, dice: Dice, role: str) -> Result:
        total = self.sign
        workings = []
        for factor in self.factors:
            result = factor.roll(dice, role)
            total *= result.total
            working = result.working or str(result.total)
            workings.append(f"({working})" if " " in working else working)
        operator = "-" if self.sign < 0 else "+"
        return Result(total, f" {operator} {' × '.join(workings)}")


class Expression(Struct, frozen=True):
    """A sum of parts that have dice, plus a number."""

    parts: tuple[Term | Product, ...]
    number: int

    @property
    def terms(self) -> tuple[Term, ...]:
        """Every term of dice, including those in brackets."""
        terms: list[Term] = []
        for part in self.parts:
            if isinstance(part, Term):
                terms.append(part)
            else:
                for factor in part.factors:
                    terms += factor.terms
        return tuple(terms)

    @property
    def is_plain(self) -> bool:
        """Whether there are no products, and no modifiers other than keeping or dropping dice."""
        return all(isinstance(part, Term) and part.modifiers == NO_MODIFIERS for part in self.parts)

    @property
    def constant(self) -> int:
        """The total if every term of dice counted as zero."""
        return self._evaluate(lambda term, sign: 0)

    @property
    def dice_maximum(self) -> int:
        """The most that the dice can add to the constant, ignoring explosions and subtractions."""
        maximum = self._evaluate(lambda term, sign: term.maximum if sign > 0 else 0)
        return maximum - self.constant

    @property
    def bounds(self) -> tuple[int, int]:
        """The lowest and the highest total."""
        lowest = highest = self.number
        for part in self.parts:
            part_lowest, part_highest = sorted(part.sign * bound for bound in part.bounds)
            lowest += part_lowest
            highest += part_highest
        return lowest, highest

    @property
    def minimum(self) -> int:
        """The lowest total."""
        return self.bounds[0]

    def with_advantage(self, net: int) -> "Expression":
        """Return this roll with `net` more spare dice in its first term, or fewer if negative.

        A spare die is one that is rolled and not kept. So d20 becomes 2d20kh1, and 2d6 with -1
        becomes 3d6kl2. Spare dice that help and that hinder cancel out: 3d6kh1 with -1 is 2d6kh1.
        """
        if not net:
            return self
        term = self.parts[0] if self.parts else None
        if not isinstance(term, Term):
            raise Refusal(
                "advantage cannot tell which of those dice to add to.",
                "Write it into the dice instead, as in 2d20kh1.",
            )
        helping = (term.dice - term.keep) * (-1 if term.keeps_lowest else 1) + net * term.sign
        term = replace(term, dice=term.keep + abs(helping), keeps_lowest=helping < 0)
        return Expression((term, *self.parts[1:]), self.number)

    def roll(self, dice: Dice, role: str = "") -> Result:
        if self.parts and isinstance(dice, TotalsOnlyDice):
            return Result(dice.total(self, role), "")
        total = self.number
        working = ""
        for part in self.parts:
            result = part.roll(dice, role)
            total += result.total
            working += result.working
        if working:
            working = (working + signed(self.number)).removeprefix(" + ").strip()
        return Result(total, working)

    def _evaluate(self, value_of: Callable[[Term, int], int], outer_sign: int = 1) -> int:
        """Return the total, with `value_of(term, sign)` in the place of each term of dice.

        The sign is -1 if the term is subtracted from the whole expression, and 1 if it is added.
        """
        total = self.number
        for part in self.parts:
            sign = outer_sign * part.sign
            if isinstance(part, Term):
                value = value_of(part, sign)
            else:
                value = prod(factor._evaluate(value_of, sign) for factor in part.factors)
            total += part.sign * value
        return total
