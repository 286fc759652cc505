"""The parser behind `notation.py`: a sum of products of dice and numbers, and then a note."""

import re
from functools import lru_cache
from math import prod
from typing import NamedTuple, NoReturn

from msgspec.structs import replace

from ledger.core import limits
from ledger.core.refusals import Refusal
from ledger.core.text import shortened
from ledger.dice.expressions import Expression, Product
from ledger.dice.modifiers import EXAMPLES, expected_dice, parse_term
from ledger.dice.pasted import is_bot_command, without_bot_command

MAX_BRACKET_DEPTH = 10
MAX_PRODUCT = limits.DICE * limits.SIDES
# Maps capitals to lower case, and typographic signs to ASCII. Each character becomes exactly one
# character, so a position in the result is also a position in the typed text.
NORMALIZE = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ−–×", "abcdefghijklmnopqrstuvwxyz--*")

# These patterns are compiled on first use, because most commands parse no dice.
# The first die of a roll, with any signs, brackets and numbers that come before it.
START_OF_ROLL = r"[\s(+-]*(?:\d+\s*[-+*x(][\s(+-]*)*\d*d(?:\d|%|f\b)"
# The 7 in "7 (2d6)". A stat block prints the average before the dice.
AVERAGE = r"\s*(\d+)\s+(?=\()"
FIRST_SIGN = r"\s*[+-]?"
PLUS_OR_MINUS = r"\s*[+-](?:\s*[+-])?"  # two signs may come together, as in "1d20 + -1"
TIMES = r"\s*(?:\*|x(?=\s*[\d(]))"
# A word of letters, or a pair such as "phy/mag".
WORD = r"[^\W\d_]+(?:/[^\W\d_]+)?"
# A label is either text in square brackets, or up to three words followed by more of the sum, such
# as "fire" in "1d8 fire + 1d6 cold".
LABEL = (
    r"\s*\[(?P<bracketed>[^\[\]]*)\]"
    rf"|\s+(?P<words>{WORD}(?: {WORD}){{0,2}})(?=(?:\s*\+|\s+-)\s*(?:\(|\d*d[\d%]|\d+\b))"
)
# The space, and perhaps a comma, colon or "!", between a roll and a note that starts with a word.
BEFORE_NOTE = r"(?:\s*[,:]|\s+!)?\s+(?=[(\"'“]?[^\W\d_])"
# Words that change the roll for some dice bots.
ADVANTAGE = r"\b(?:adv|dis|disadv|(?:dis)?advantage)\b"
# Text in a note or a label that was probably meant as a part of the roll.
LOOKS_LIKE_NOTATION = (
    r"\b\d*d(?:\d+\b|%)|\b\d+d\d"  # dice
    r"|(?:\+|\s-)\s*\d+\b|\*\s*\d"  # arithmetic
    r"|^(?:plus|minus|times|x|df)\b"  # arithmetic in words, or Fate dice
    r"|^(?:(?:drop|keep|reroll|explod)\w*|k[hl]?|d[hl]|r[or]?)\b"  # a modifier's name
    r"|^(?:k[hl]?|[dp][hl]|r[or]?|i?[er]|[tfx]|min?|max?|c[sf])[<>=]*\d"  # a modifier and a number
)
DIVISION = r"\s*[/÷]"
SUCCESS_COUNT = r"\s*(?:c[sf])?[<>]"


class WrittenRoll(NamedTuple):
    """A parsed expression, and the words that were written with it."""

    expression: Expression
    bare: str  # the text of the dice and numbers, without the average, labels or note
    labels: tuple[str, ...]  # the words in square brackets, or between terms
    note: str  # the words after the expression
    note_start: int  # the position in the text where the expression ends and the note begins


def is_roll(text: str) -> bool:
    """Return whether the text starts like a roll. The rest of it may still be invalid."""
    text = text[: limits.EXPRESSION]
    if is_bot_command(text.lstrip()):
        return True
    return re.match(START_OF_ROLL, text.translate(NORMALIZE)) is not None


@lru_cache(maxsize=256)
def parse_with_note(text: str) -> WrittenRoll:
    """Parse a roll, with any labels and any note."""
    if len(text) > limits.EXPRESSION:
        raise Refusal(f"a roll can be at most {limits.EXPRESSION} characters long.", EXAMPLES)
    roll = _Parser(text).parse()
    if sum(map(expected_dice, roll.expression.terms)) > limits.DICE:
        raise Refusal(
            f"a roll can have at most {limits.DICE:,} dice.", "Split it into several rolls."
        )
    return roll


class _Parser:
    """A recursive descent parser: a sum of products of factors, followed by a note."""

    def __init__(self, text: str) -> None:
        # The three versions of the text line up, so one position serves for all of them.
        self._typed = text
        self._unwrapped = without_bot_command(text)
        self._normalized = self._unwrapped.translate(NORMALIZE)
        self._position = 0
        self._labels: list[str] = []
        self._label_spans: list[tuple[int, int]] = []

    def parse(self) -> WrittenRoll:
        average = self._consume(AVERAGE)
        start = self._position
        expression = self._sum(depth=0)
        if average and int(average[1]) != sum(expression.bounds) // 2:
            raise not_a_roll(self._typed)
        end = self._position
        note = self._note()
        bare = self._without_labels(start, end)
        # In "[[d20]] Stealth", the closing brackets belong to the roll rather than to the note.
        closing_brackets = re.compile(r"\s*\]\]").match(self._typed, end)
        note_start = closing_brackets.end() if closing_brackets else end
        return WrittenRoll(expression, bare, tuple(self._labels), note, note_start)

    def _sum(self, depth: int) -> Expression:
        if depth > MAX_BRACKET_DEPTH:
            raise Refusal(f"brackets can be nested at most {MAX_BRACKET_DEPTH} deep.", EXAMPLES)
        parts = []
        number = 0
        signs = self._consume(FIRST_SIGN)
        while signs:
            sign = -1 if signs[0].count("-") == 1 else 1
            operand = self._product(depth)
            parts += [replace(part, sign=sign * part.sign) for part in operand.parts]
            number += sign * operand.number
            signs = self._consume(PLUS_OR_MINUS)
        if abs(number) > limits.NUMBER:
            raise Refusal(f"a number in a roll can be at most {limits.NUMBER:,}.", EXAMPLES)
        return Expression(tuple(parts), number)

    def _product(self, depth: int) -> Expression:
        factors = [self._factor(depth)]
        while self._consume(TIMES):
            factors.append(self._factor(depth))
        has_dice = any(factor.parts for factor in factors)
        if not has_dice:
            return Expression((), prod(factor.number for factor in factors))
        first = factors[0]
        if len(factors) == 1 and len(first.parts) == 1 and first.number == 0:
            return first
        product = Product(1, tuple(factors))
        if max(map(abs, product.bounds)) > MAX_PRODUCT:
            raise Refusal(f"a multiplied roll can come to at most {MAX_PRODUCT:,}.", EXAMPLES)
        return Expression((product,), 0)

    def _factor(self, depth: int) -> Expression:
        """Parse a term of dice, a number or a sum in brackets, and any labels after it."""
        self._consume(r"\s*")
        if term_and_end := parse_term(self._normalized, self._position):
            term, self._position = term_and_end
            factor = Expression((term,), 0)
        elif number := self._consume(r"\d+"):
            factor = Expression((), int(number[0]))
        elif self._consume(r"\("):
            factor = self._sum(depth + 1)
            if not self._consume(r"\s*\)"):
                self._refuse()
        else:
            self._refuse()
        while label := self._consume(LABEL):
            if label["words"]:
                _require_no_notation(label["words"])
            start, end = label.span("words" if label["words"] else "bracketed")
            self._labels.append(self._unwrapped[start:end].strip())
            self._label_spans.append(label.span())
        return factor

    def _note(self) -> str:
        """Return the rest of the text. Unless it follows a #, it must not look like notation."""
        if not self._consume(r"\s*(?:#|$)"):
            if not self._consume(BEFORE_NOTE):
                self._refuse()
            _require_no_notation(self._normalized[self._position :])
        return self._unwrapped[self._position :].strip()

    def _without_labels(self, start: int, end: int) -> str:
        text = ""
        for label_start, label_end in self._label_spans:
            text += self._unwrapped[start:label_start]
            start = label_end
        return (text + self._unwrapped[start:end]).strip()

    def _consume(self, pattern: str) -> re.Match[str] | None:
        """Match a pattern at the current position, and move past it if it matches."""
        match = re.compile(pattern).match(self._normalized, self._position)
        if match:
            self._position = match.end()
        return match

    def _refuse(self) -> NoReturn:
        """Refuse the text at the current position, with the most specific reason that applies."""
        has_started = self._normalized[: self._position].strip() != ""
        if has_started and self._consume(DIVISION):
            raise Refusal(
                "dice bots disagree on how a division rounds.",
                "Roll without the division, and then divide the total as your game says.",
            )
        if self._consume(SUCCESS_COUNT):
            raise Refusal(
                "the ledger adds dice up. It cannot count successes, or compare with a target.",
                "Roll the dice alone. The answer shows each face.",
            )
        raise not_a_roll(self._typed)


def _require_no_notation(words: str) -> None:
    """Refuse a note or a label that may have been meant to change the roll."""
    how_to_keep = "Put # before words that are only a note."
    if advantage := re.search(ADVANTAGE, words):
        raise Refusal(
            f"some dice bots act on {advantage[0]!r}, and others take it for a note.",
            f"Write 2d20kh1 for advantage, or 2d20kl1 for disadvantage. {how_to_keep}",
        )
    if re.search(LOOKS_LIKE_NOTATION, words):
        raise Refusal(
            f"{shortened(words.strip())!r} could be a part of the roll, or a note.",
            f"{EXAMPLES} {how_to_keep}",
        )


def not_a_roll(text: str) -> Refusal:
    return Refusal(f"{shortened(text)!r} is not a number or a roll of dice.", EXAMPLES)
