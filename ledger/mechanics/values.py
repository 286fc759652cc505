"""Reads a field's typed words as the value that its type asks for."""

import re
from collections.abc import Sequence
from typing import Any, get_args

from ledger.core.refusals import BadUsage
from ledger.core.text import shortened
from ledger.core.usage import Field, options
from ledger.mechanics.names import match
from ledger.mechanics.relative_numbers import RelativeNumber

MOST_REPEATS = 100
WHOLE = re.compile(r"[+-]?\d{1,15}")
PARTS = re.compile(r"\s*[/,|]\s*|(?<=\d)(?:-|\s+-\s+)(?=\d)|\s+")
PAIR = re.compile(r"\s*(.+?)\s*(?:[=:]\s*|(?=[+-]\d))([+-]?\d{1,9})\s*(?:,|$)")


def read(field: Field, words: Sequence[str]) -> Any:
    """`words` has one for each time that the field was given."""
    if words[1:] and not field.repeats:
        raise BadUsage(f"the {field.label} is given twice, and it counts only once.")
    if not field.takes_a_value:
        return len(words) if field.repeats else True
    parts = get_args(field.type)
    own = field.ask.read if field.ask else None
    match field.kind:
        case "many" if own:
            return tuple(each for word in words for each in own(word))
        case "many":
            return tuple(_one(parts[0], word) for word in words)
        case "pairs" if options(parts[1]) == [str]:
            return assignments(words)
        case "pairs":
            return _pairs(parts[1], words)
        case "parts" if not own:
            typed = PARTS.split(words[0].strip())
            if len(typed) != len(parts):
                raise BadUsage(f"{shortened(words[0])!r} is not {field.shape}, as whole numbers.")
            return tuple(map(_one, parts, typed))
    if field.choices:
        return match(words[0], field.choices, field.label)
    return own(words[0]) if own else _one(field.hint, words[0])


def _one(hint: Any, word: str) -> Any:
    kinds = options(hint)
    if int not in kinds or (str in kinds and not WHOLE.fullmatch(word.strip())):
        return word
    return (
        RelativeNumber(whole(word)) if RelativeNumber in kinds and is_signed(word) else whole(word)
    )


def whole(word: str) -> int:
    """An entry may be typed as it is shown: #41."""
    text = word.strip().removeprefix("#").replace("−", "-")
    if not WHOLE.fullmatch(text):
        raise BadUsage(f"{shortened(word)!r} is not a whole number of a sensible size.")
    return int(text)


def repeated(field: Field, word: str) -> list[str]:
    """The words for a flag that is given so many times, where a form takes that as a number."""
    if (count := whole(word)) < 0:
        raise BadUsage(f"the {field.label} is a whole number from 0 up.", "Leave out the sign.")
    return [""] * min(count, MOST_REPEATS)


def is_signed(word: str) -> bool:
    return word.lstrip().startswith(("+", "-", "−"))


def unsigned(word: str) -> int:
    """A value that is set, where a sign would be taken for a change."""
    if is_signed(word):
        raise BadUsage(f"this is the value itself, so {shortened(word)} cannot be a change.")
    return whole(word)


def _pairs(hint: Any, words: Sequence[str]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for word in words:
        pieces = list(PAIR.finditer(word[:1000]))
        if "".join(piece[0] for piece in pieces) != word or not pieces:
            raise BadUsage(f"{shortened(word)!r} is not NAME=NUMBER.")
        for name, value in (piece.groups() for piece in pieces):
            if name in found:
                raise BadUsage(f"{name} is given twice.")
            found[name] = _one(hint, value)
    return found


def assignments(words: Sequence[str]) -> dict[str, str]:
    """KEY=VALUE words, however they are spaced."""
    found: dict[str, str] = {}
    joined = re.sub(r"\0=\0?|=\0(?![^\0]*=)", "=", "\0".join(words))
    for pair in joined.split("\0") if words else ():
        key, equals, value = pair.rpartition("=")
        if not equals or key.strip() in found:
            raise BadUsage(f"{shortened(pair)!r} is not a KEY=VALUE of its own.")
        found[key.strip()] = value.strip().rstrip(",")
    return found
