"""Parsers for `Record.get`. Each converts a loosely formatted value from a file, or refuses."""

import re
import unicodedata
from collections.abc import Callable, Collection
from typing import Any

from ledger.core import limits
from ledger.core.refusals import Refusal
from ledger.core.text import CONTROL, listed, shortened
from ledger.kit.importing.markup import strip_markup
from ledger.mechanics.names import tidy

DECIMAL = re.compile(r"[+-]?\d{1,15}(?:\.\d{0,20})?(?:[eE][+-]?\d{1,2})?")
# Leave room for the suffix that numbers copies in play, as in "Goblin 100".
LONGEST_NAME = limits.NAME - 4


def as_whole(value: Any) -> Any:
    """Return `14.0`, `"14"` or `"1.4e+01"` as the int 14, and any other value as it is."""
    number = value
    if isinstance(value, str) and DECIMAL.fullmatch(value.strip()):
        number = float(value)
    if isinstance(number, float) and number.is_integer():
        return int(number)
    return value


def mismatch(value: Any, expected: str) -> Refusal:
    """Make the refusal for a value that is not what was expected."""
    return Refusal(f"{shortened(repr(value), 40)} is not {expected}.")


def scalar(value: Any) -> str:
    """Return a number or a string as text, if it is within the ledger's limits."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise mismatch(value, "a number or text")
    # NaN fails every comparison, so this form of the test refuses it too.
    if not isinstance(value, str) and not abs(value) <= limits.NUMBER:
        raise Refusal("that number is too large.")
    written = str(value)
    if len(written) > limits.TEXT:
        raise Refusal(f"it is over the limit of {limits.TEXT:,} characters.")
    if re.search("[\ud800-\udfff]", written):
        raise mismatch(value, "valid Unicode")
    return written


def normalized(value: Any) -> str:
    """Return a value as text, with ordinary digits, dashes and spaces, and `7.0` as `7`."""
    written = re.sub("[−–—‐]", "-", unicodedata.normalize("NFKC", scalar(value)))
    # A spreadsheet marks a cell as text with a leading apostrophe.
    written = " ".join(written.split()).removeprefix("'")
    number = as_whole(written)
    if isinstance(number, int):
        return f"{number:+}" if written.startswith("+") else str(number)
    return re.sub(r"(?<=\d)\.0+$", "", written)


def text(value: Any) -> str:
    """Parse prose into one line, without its Markdown or HTML."""
    return strip_markup(scalar(value))


def name(value: Any) -> str:
    written = tidy(re.sub(r"[ \t\n\xa0]+", " ", scalar(value)).replace("’", "'"))
    if len(written) > LONGEST_NAME:
        raise Refusal(f"{shortened(written, 30)!r} is over {LONGEST_NAME} characters long.")
    return written


def short_name(value: Any) -> str:
    """Parse the name of a part of a record. A long name is truncated instead of being refused."""
    words = re.sub(CONTROL, " ", scalar(value)).split()
    return name(shortened(" ".join(words), LONGEST_NAME))


def between(least: int, most: int) -> Callable[[Any], int]:
    """Make a parser for a whole number from `least` to `most`."""

    def parse(value: Any) -> int:
        written = re.sub(r"^([+-]) ", r"\1", normalized(value))
        if not re.fullmatch(r"[+-]?\d{1,9}", written) or not least <= int(written) <= most:
            raise mismatch(value, f"a whole number from {least} to {most}")
        return int(written)

    return parse


def one_of(words: Collection[str]) -> Callable[[Any], str]:
    """Make a parser for one of these lower-case words, written in any case."""

    def parse(value: Any) -> str:
        word = normalized(value).lower()
        if word not in words:
            raise mismatch(value, listed(words, "or"))
        return word

    return parse


def boolean(value: Any) -> bool:
    if isinstance(value, bool):
        return value
    return one_of(("true", "false", "yes", "no"))(value) in ("true", "yes")
