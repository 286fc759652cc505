"""What a cell says, as people write it."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from ledger.core import limits

BLANKS = {
    "",
    "null",
    "none",
    "nil",
    "unknown",
    "n/a",
    "#n/a",
    "na",
    "nan",
    "?",
    "??",
    "-",
    "--",
    "–",
    "—",
    ".",
}
YES, NO = {"yes", "y", "true", "x", "1", "✓"}, {"no", "n", "false", "0"}
# Results are whole, so 1.250 has a separator, though 17.000 has decimals.
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?:[, '’]\d{3}|\.(?!000$)\d{3})+")
NUMBER = re.compile(r"[+-]?\d{1,9}(?:[.,]\d{1,15})?(?:e[+-]?\d\d?)?", re.IGNORECASE)
NEGATIVE = re.compile(r"\((.+)\)|(.+)-")
NATURAL = re.compile(r"nat(?:ural)?\.? ?(\d{1,4})!?", re.IGNORECASE)
FACES = re.compile(r"[\[(]\d{1,5}[\])]|[\[(]?\d{1,5}(?: ?[,;+/|& ] ?\d{1,5})+[\])]?")
DIE = re.compile(r"(?<![a-z\d])(\d{0,4}) ?d ?(10%|\d{1,5}|%|f\b)")
FORMULA = re.compile(r"\d{0,4} ?d ?(?:\d|%|f\b)[\w!<>=%]*(?: ?[-+*] ?\w+)*", re.IGNORECASE)
CLOCK = re.compile(r"(?<!\d)(\d{1,2}):(\d\d)(?::(\d\d))?(?: ?([ap])m)?", re.IGNORECASE)


class Formula(NamedTuple):
    dice: int
    sides: int | None  # None unless all of its dice are of one numbered size
    modified: bool = False  # its result need not be a face


def is_blank(cell: str) -> bool:
    return cell.lower() in BLANKS


@lru_cache(maxsize=4096)
def whole(cell: str) -> int | None:
    """A whole number, in any of the ways that a spreadsheet shows one."""
    text = cell.replace("−", "-").lstrip("'=").strip('"')
    if negative := NEGATIVE.fullmatch(text):
        text = f"-{negative[1] or negative[2]}"
    if GROUPED.fullmatch(text):
        text = re.sub(r"[, '’.]", "", text)
    if not NUMBER.fullmatch(text):
        return None
    value = Decimal(text.replace(",", "."))
    return int(value) if value == value.to_integral_value() and abs(value) < 10**12 else None


def natural(cell: str) -> int | None:
    """The face in "Nat20"."""
    found = NATURAL.fullmatch(cell)
    return int(found[1]) if found else None


def numbers(cell: str) -> list[int]:
    """One number, or several faces: "2, 5", "[2 5]" or "2+5"."""
    if (one := whole(cell)) is not None:
        return [one]
    return [int(each) for each in re.findall(r"\d+", cell)] if FACES.fullmatch(cell) else []


def is_result(cell: str) -> bool:
    return bool(numbers(cell)) or natural(cell) is not None


def is_yes_or_no(cell: str) -> bool:
    return cell.lower() in YES | NO and not cell.isdecimal()


def is_formula(cell: str) -> bool:
    return len(cell) <= limits.NAME and FORMULA.fullmatch(cell) is not None


def names_a_die(cell: str) -> bool:
    return whole(cell) is None and formula(cell) is not None


@lru_cache(maxsize=4096)
def formula(cell: str) -> Formula | None:
    """The dice in "d20", "2d6+3", "blue d8" or plain "12"."""
    text = cell.lower().replace("percentile", "d%")
    if not (dice := DIE.findall(text)):
        sides = whole(cell) or 0
        return Formula(1, sides) if 1 <= sides <= limits.SIDES else None
    named = {"%": 100, "00": 100, "10%": 100, "f": 0}
    sizes = {named[size] if size in named else int(size) for _, size in dice}
    sides = min(sizes) if len(sizes) == 1 and 1 <= min(sizes) <= limits.SIDES else 0
    modified = re.search(r"[-+*] ?0*[1-9]|[\d%](?:!|r|mi|x)|df", text) is not None
    return Formula(sum(int(count or 1) for count, _ in dice), sides or None, modified)


def clock(cell: str) -> str:
    """The time of day in a cell, in one spelling."""
    found = CLOCK.search(cell)
    if found is None:
        return ""
    hour = int(found[1]) % 12 + 12 * (found[4].lower() == "p") if found[4] else int(found[1])
    return f"{hour:02}:{found[2]}:{found[3] or '00'}"
