"""Parses typed numbers and KEY=VALUE words. A field's own `Ask(read=...)` can build on these."""

import re
from collections.abc import Sequence

from ledger.core.refusals import BadUsage
from ledger.core.text import shortened

WHOLE = r"[+-]?\d{1,15}"
# What separates the parts of one value, as in 7/14, 7,14, 7-14 or "7 14".
PARTS = r"\s*[/,|]\s*|(?<=\d)(?:-|\s+-\s+)(?=\d)|\s+"


def whole(word: str) -> int:
    """Parse a whole number. An entry's number may be typed as it is shown: #41."""
    text = word.strip().removeprefix("#").replace("−", "-")
    if not re.fullmatch(WHOLE, text):
        raise BadUsage(f"{shortened(word)!r} is not a whole number of a sensible size.")
    return int(text)


def is_signed(word: str) -> bool:
    return word.lstrip().startswith(("+", "-", "−"))


def unsigned(word: str) -> int:
    """Parse a number that sets a value. A sign is refused, because it looks like a change."""
    if is_signed(word):
        raise BadUsage(f"this number sets the value, so {shortened(word)} cannot be a change.")
    return whole(word)


def assignments(words: Sequence[str]) -> dict[str, str]:
    """Parse KEY=VALUE words. An equals sign may have spaces around it, and pairs may share a word.

    So `a = 1 b=2,c=3` is three pairs, and `harm=2,2,1` is one.
    """
    values: dict[str, str] = {}
    for word in _with_equals_joined(words):
        for pair in _split_pairs(word):
            key, equals, value = pair.rpartition("=")
            if not equals:
                raise BadUsage(f"{shortened(pair)!r} is not KEY=VALUE.")
            if key.strip() in values:
                raise BadUsage(f"{shortened(key.strip())} is given twice.")
            values[key.strip()] = value.strip().rstrip(",")
    return values


def _with_equals_joined(words: Sequence[str]) -> list[str]:
    """Join the words of a pair that was typed with spaces around its equals sign."""
    joined: list[str] = []
    for word in words:
        is_missing_value = bool(joined) and joined[-1].endswith("=") and "=" not in word
        if is_missing_value or (joined and word.startswith("=")):
            joined[-1] += word
        else:
            joined.append(word)
    return joined


def _split_pairs(word: str) -> list[str]:
    """Split a word at each comma that has a whole pair before it and a KEY= after it."""
    pairs: list[str] = []
    for piece in word.split(","):
        if pairs and not ("=" in pairs[-1] and "=" in piece):
            pairs[-1] += f",{piece}"
        else:
            pairs.append(piece)
    return pairs
