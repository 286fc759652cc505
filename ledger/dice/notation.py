"""Dice notation: `2d6+3`, `d20`, `4d6kh3`, `2d20kl1`, `1d8+2d6-1`, `d%`."""

import re
from functools import lru_cache
from typing import Annotated, NamedTuple

from msgspec import Meta

from ledger.core import limits
from ledger.core.refusals import Refusal
from ledger.core.text import shortened, signed
from ledger.dice.sources import Dice

Notation = Annotated[str, Meta(max_length=limits.EXPRESSION)]

TERM = re.compile(r"\s*([+-]?)\s*(?:(\d*)d(\d+|%)(?:(k[hl]?)(\d*))?|(\d+))\s*")
EXAMPLES = "Write dice as in 2d6+3, d20, 4d6kh3, 2d20kl1 or d%."


class Term(NamedTuple):
    sign: int
    dice: int
    sides: int
    keep: int
    lowest: bool


class Result(NamedTuple):
    total: int
    working: str  # such as "4 + 5 + 3", or "" for a plain number


class Summing(Dice):
    """Dice that give a written roll its total at once, with no faces. Odds are counted on them."""

    @property
    def any_sealed(self) -> bool:
        return True

    def total(self, expression: "Expression", role: str) -> int:
        raise NotImplementedError


class Expression(NamedTuple):
    terms: tuple[Term, ...]
    constant: int

    @property
    def least(self) -> int:
        low = (term.keep if term.sign > 0 else -term.keep * term.sides for term in self.terms)
        return sum(low) + self.constant

    @property
    def dice_maximum(self) -> int:
        """The most that the added dice can show, without the constant."""
        return sum(term.keep * term.sides for term in self.terms if term.sign > 0)

    def roll(self, dice: Dice, role: str = "") -> Result:
        if self.terms and isinstance(dice, Summing):
            return Result(dice.total(self, role), "")
        total, working = self.constant, ""
        for term in self.terms:
            faces = [dice.roll(role, term.sides) for _ in range(term.dice)]
            ranked = sorted(range(term.dice), key=faces.__getitem__, reverse=not term.lowest)
            kept = [faces[index] for index in sorted(ranked[: term.keep])]
            total += term.sign * sum(kept)
            working += "".join(signed(term.sign * face) for face in kept)
            if dropped := ranked[term.keep :]:
                working += f" (dropped {', '.join(str(faces[index]) for index in dropped)})"
        if working:
            working = (working + signed(self.constant)).removeprefix(" + ").strip()
        return Result(total, working)


@lru_cache(maxsize=256)
def parse(text: str) -> Expression:
    if len(text) > limits.EXPRESSION:
        raise Refusal(f"a roll is written in at most {limits.EXPRESSION} characters.", EXAMPLES)
    source = text.lower().replace("−", "-")
    terms, constant, at = [], 0, 0
    while at < len(source) or not at:
        found = TERM.match(source, at)
        if found is None or (at and not found[1]):
            raise Refusal(f"{shortened(text)!r} is not a number or a roll of dice.", EXAMPLES)
        sign = -1 if found[1] == "-" else 1
        if found[6]:
            constant += sign * int(found[6])
        else:
            terms.append(_term(sign, found))
        at = found.end()
    if sum(term.dice for term in terms) > limits.DICE:
        raise Refusal(f"a roll has at most {limits.DICE:,} dice.", "Split it into several rolls.")
    if abs(constant) > limits.NUMBER:
        raise Refusal(f"a number in a roll is at most {limits.NUMBER:,}.", EXAMPLES)
    return Expression(tuple(terms), constant)


def _term(sign: int, found: re.Match[str]) -> Term:
    count = int(found[2] or 1)
    sides = 100 if found[3] == "%" else int(found[3])
    keep = int(found[5] or 1) if found[4] else count
    text = shortened(found[0].strip(" +-"))
    if not 1 <= sides <= limits.SIDES:
        raise Refusal(f"{text} is impossible: a die has 1 to {limits.SIDES:,} sides.", EXAMPLES)
    if not 1 <= keep <= count:
        raise Refusal(f"{text} is impossible: it must keep from one die to all it rolls.", EXAMPLES)
    return Term(sign, count, sides, keep, found[4] == "kl")
