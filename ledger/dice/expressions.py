"""A written roll: dice and numbers, added up and multiplied."""

from collections.abc import Callable
from math import prod
from typing import NamedTuple

from ledger.core.text import signed
from ledger.dice.sources import Dice
from ledger.dice.terms import PLAIN, Result, Term


class Summing(Dice):
    """Dice that give a written roll its total at once, with no faces. Odds are counted on them."""

    @property
    def any_sealed(self) -> bool:
        return True

    def total(self, expression: "Expression", role: str) -> int:
        raise NotImplementedError


class Product(NamedTuple):
    """Factors with dice among them. A bracket on its own is a product of one."""

    sign: int
    factors: tuple["Expression", ...]

    @property
    def bounds(self) -> tuple[int, int]:
        """Before its sign."""
        ends = [1]
        for factor in self.factors:
            ends = sorted(end * own for end in (ends[0], ends[-1]) for own in factor.bounds)
        return ends[0], ends[-1]

    def roll(self, dice: Dice, role: str) -> Result:
        results = [factor.roll(dice, role) for factor in self.factors]
        shown = (working or str(total) for total, working in results)
        working = " × ".join(f"({each})" if " " in each else each for each in shown)
        total = self.sign * prod(total for total, _ in results)
        return Result(total, f" {'-' if self.sign < 0 else '+'} {working}")


class Expression(NamedTuple):
    parts: tuple[Term | Product, ...]
    number: int

    @property
    def terms(self) -> tuple[Term, ...]:
        """All of its dice, those in brackets too."""
        found: list[Term] = []
        for part in self.parts:
            if isinstance(part, Term):
                found.append(part)
            else:
                found += (term for factor in part.factors for term in factor.terms)
        return tuple(found)

    @property
    def is_plain(self) -> bool:
        """Whether nothing is multiplied, and each die counts as it first falls or not at all."""
        return all(isinstance(part, Term) and part.twists == PLAIN for part in self.parts)

    @property
    def constant(self) -> int:
        """What it comes to without its dice."""
        return self._with(lambda term, sign: 0)

    @property
    def dice_maximum(self) -> int:
        """The most that the added dice can show, without the constant or any explosion."""
        return self._with(lambda term, sign: term.top * (sign > 0)) - self.constant

    @property
    def bounds(self) -> tuple[int, int]:
        ends = [sorted(part.sign * end for end in part.bounds) for part in self.parts]
        return self.number + sum(e[0] for e in ends), self.number + sum(e[1] for e in ends)

    @property
    def least(self) -> int:
        return self.bounds[0]

    def roll(self, dice: Dice, role: str = "") -> Result:
        if self.parts and isinstance(dice, Summing):
            return Result(dice.total(self, role), "")
        results = [part.roll(dice, role) for part in self.parts]
        if working := "".join(each.working for each in results):
            working = (working + signed(self.number)).removeprefix(" + ").strip()
        return Result(self.number + sum(each.total for each in results), working)

    def _with(self, worth: Callable[[Term, int], int], sign: int = 1) -> int:
        """Its total, given the worth of each term by whether it is added or taken away."""
        total = self.number
        for part in self.parts:
            if isinstance(part, Term):
                total += part.sign * worth(part, sign * part.sign)
            else:
                total += part.sign * prod(f._with(worth, sign * part.sign) for f in part.factors)
        return total
