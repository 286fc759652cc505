"""Reads a roll as people write it: `2d6+3`, `4d6dl1`, `(1d8+2)*2`, `1d20+6 dex save`."""

import re
from functools import lru_cache
from math import prod
from typing import Annotated, NamedTuple, NoReturn

from msgspec import Meta

from ledger.core import limits
from ledger.core.refusals import Refusal
from ledger.core.text import shortened
from ledger.dice.expressions import Expression, Product
from ledger.dice.modifiers import EXAMPLES, expected_dice, read_term
from ledger.dice.pasted import is_bot_command, unwrapped
from ledger.dice.terms import Result

__all__ = ["Expression", "Notation", "Result", "Written", "is_roll", "parse", "read"]

Notation = Annotated[str, Meta(max_length=limits.EXPRESSION)]

DEEPEST = 10
MOST_PRODUCT = limits.DICE * limits.SIDES
# One character for one, so that a place in the source is a place in what was typed.
SPELLINGS = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ−–×", "abcdefghijklmnopqrstuvwxyz--*")
WORD = r"[^\W\d_]+(?:/[^\W\d_]+)?"
# Words count as a label only if the sum goes on after them, as in 1d8 fire + 1d6 cold.
LABEL = (
    r"\s*\[(?P<bracketed>[^\[\]]*)\]"
    rf"|\s+(?P<bare>{WORD}(?: {WORD}){{0,2}})(?=(?:\s*\+|\s+-)\s*(?:\(|\d*d[\d%]|\d+\b))"
)
# Words that would have changed the roll for some bot, or that are a part of it gone astray.
ADVANTAGE = r"\b(?:adv|dis|disadv|(?:dis)?advantage)\b"
ASTRAY = (
    r"\b\d*d(?:\d+\b|%)|\b\d+d\d|(?:\+|\s-)\s*\d+\b|\*\s*\d|^(?:plus|minus|times|x|df)\b"
    r"|^(?:(?:drop|keep|reroll|explod)\w*|k[hl]?|d[hl]|r[or]?)\b"
    r"|^(?:k[hl]?|[dp][hl]|r[or]?|i?[er]|[tfx]|min?|max?|c[sf])[<>=]*\d"
)


class Written(NamedTuple):
    expression: Expression
    bare: str  # the dice and numbers alone
    labels: tuple[str, ...]  # in square brackets, or between its terms
    note: str  # the words after it
    noted_at: int  # where those start


def parse(text: str) -> Expression:
    """A roll with no words after it, which a command could not act on."""
    written = read(text)
    if written.note:
        raise _unreadable(text)
    return written.expression


def is_roll(text: str) -> bool:
    """Whether this starts as dice do, even if it goes wrong later."""
    start = r"[\s(+-]*(?:\d+\s*[-+*x(][\s(+-]*)*\d*d(?:\d|%|f\b)"
    text = text[: limits.EXPRESSION]
    return is_bot_command(text.lstrip()) or bool(re.match(start, text.translate(SPELLINGS)))


@lru_cache(maxsize=256)
def read(text: str) -> Written:
    if len(text) > limits.EXPRESSION:
        raise Refusal(f"a roll is written in at most {limits.EXPRESSION} characters.", EXAMPLES)
    written = _Parser(text).written()
    if sum(map(expected_dice, written.expression.terms)) > limits.DICE:
        raise Refusal(f"a roll has at most {limits.DICE:,} dice.", "Split it into several rolls.")
    return written


class _Parser:
    def __init__(self, text: str) -> None:
        self._typed, self._text = text, unwrapped(text)
        self._source, self._at = self._text.translate(SPELLINGS), 0
        self._labels: list[str] = []
        self._cut: list[tuple[int, int]] = []

    def written(self) -> Written:
        # A stat block prints the average first: 7 (2d6).
        average = self._take(r"\s*(\d+)\s+(?=\()")
        self._cut.append((0, self._at))
        expression = self._sum(0)
        if average and int(average[1]) != sum(expression.bounds) // 2:
            raise _unreadable(self._typed)
        end, note = self._at, self._note()
        starts = (*(start for start, _ in self._cut[1:]), end)
        bare = "".join(self._text[a:b] for (_, a), b in zip(self._cut, starts, strict=True))
        closing = re.compile(r"\s*\]\]").match(self._typed, end)
        noted_at = closing.end() if closing else end
        return Written(expression, bare.strip(), tuple(self._labels), note, noted_at)

    def _sum(self, depth: int) -> Expression:
        if depth > DEEPEST:
            raise Refusal(f"a roll has brackets at most {DEEPEST} deep.", EXAMPLES)
        parts, number = [], 0
        signs = self._take(r"\s*[+-]?")
        while signs:
            sign, added = (-1) ** signs[0].count("-"), self._product(depth)
            parts += [part._replace(sign=sign * part.sign) for part in added.parts]
            number += sign * added.number
            signs = self._take(r"\s*[+-](?:\s*[+-])?")
        if abs(number) > limits.NUMBER:
            raise Refusal(f"a number in a roll is at most {limits.NUMBER:,}.", EXAMPLES)
        return Expression(tuple(parts), number)

    def _product(self, depth: int) -> Expression:
        factors = [self._factor(depth)]
        while self._take(r"\s*(?:\*|x(?=\s*[\d(]))"):
            factors.append(self._factor(depth))
        if not any(factor.parts for factor in factors):
            return Expression((), prod(factor.number for factor in factors))
        if not (factors[1:] or factors[0].number or factors[0].parts[1:]):
            return factors[0]
        product = Product(1, tuple(factors))
        if max(map(abs, product.bounds)) > MOST_PRODUCT:
            raise Refusal(f"a roll multiplies up to at most {MOST_PRODUCT:,}.", EXAMPLES)
        return Expression((product,), 0)

    def _factor(self, depth: int) -> Expression:
        self._take(r"\s*")
        if dice := read_term(self._source, self._at):
            factor, self._at = Expression((dice[0],), 0), dice[1]
        elif number := self._take(r"\d+"):
            factor = Expression((), int(number[0]))
        elif self._take(r"\("):
            factor = self._sum(depth + 1)
            if not self._take(r"\s*\)"):
                self._fail()
        else:
            self._fail()
        while label := self._take(LABEL):
            kind = "bare" if label["bare"] else "bracketed"
            if label["bare"]:
                self._require_mere_words(label["bare"])
            self._labels.append(self._text[slice(*label.span(kind))].strip())
            self._cut.append(label.span())
        return factor

    def _note(self) -> str:
        if self._take(r"\s*(?:#|$)"):
            return self._text[self._at :].strip()
        if not self._take(r"(?:\s*[,:]|\s+!)?\s+(?=[(\"'“]?[^\W\d_])"):
            self._fail()
        self._require_mere_words(self._source[self._at :])
        return self._text[self._at :].strip()

    def _require_mere_words(self, words: str) -> None:
        keep = "Put # before words that are only a note."
        if found := re.search(ADVANTAGE, words):
            raise Refusal(
                f"some dice bots act on {found[0]!r}, and others take it for a note.",
                f"Write 2d20kh1 for advantage, or 2d20kl1 for disadvantage. {keep}",
            )
        if re.search(ASTRAY, words):
            raise Refusal(
                f"{shortened(words.strip())!r} could be a part of the roll, or a note.",
                f"{EXAMPLES} {keep}",
            )

    def _take(self, pattern: str) -> re.Match[str] | None:
        # Compiled on first use, since most commands read no roll.
        if found := re.compile(pattern).match(self._source, self._at):
            self._at = found.end()
        return found

    def _fail(self) -> NoReturn:
        if self._source[: self._at].strip() and self._take(r"\s*[/÷]"):
            raise Refusal(
                "dice bots disagree on how a division rounds.",
                "Roll it whole, and divide the total as your game says.",
            )
        if self._take(r"\s*(?:c[sf])?[<>]"):
            raise Refusal(
                "a roll is added up: it does not count successes, or compare with a target.",
                "Roll the dice alone. The answer shows each face.",
            )
        raise _unreadable(self._typed)


def _unreadable(text: str) -> Refusal:
    return Refusal(f"{shortened(text)!r} is not a number or a roll of dice.", EXAMPLES)
