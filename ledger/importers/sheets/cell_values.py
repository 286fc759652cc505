"""Parses the text of one cell as a number, a list of faces, a dice formula or a time.

A face is the number that one die shows. A die's size is its number of sides.
"""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from ledger.core import limits

# What people and programs write in a cell that has no value.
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
YES = {"yes", "y", "true", "x", "1", "✓"}
NO = {"no", "n", "false", "0"}

# A number with thousands separators. Roll results are whole numbers, so 1.250 is read as 1250. A
# final ".000" is the exception: 17.000 is read as 17.
WITH_SEPARATORS = re.compile(r"[+-]?[1-9]\d{0,2}(?:[, '’]\d{3}|\.(?!000$)\d{3})+")
NUMBER = re.compile(r"[+-]?\d{1,9}(?:[.,]\d{1,15})?(?:e[+-]?\d\d?)?", re.IGNORECASE)
NUMBER_LIMIT = 10**12
# A negative number as accountants write it: "(1)" or "1-".
ACCOUNTING_NEGATIVE = re.compile(r"\((.+)\)|(.+)-")
# "Nat20", "nat. 1" or "Natural 20!".
NATURAL = re.compile(r"nat(?:ural)?\.? ?(\d{1,4})!?", re.IGNORECASE)
# One face in brackets, or several faces: "[4]", "2, 5", "[2 5]" or "2+5".
LIST_OF_FACES = re.compile(r"[\[(]\d{1,5}[\])]|[\[(]?\d{1,5}(?: ?[,;+/|& ] ?\d{1,5})+[\])]?")
# The count and the size of dice anywhere in a cell, as in "blue 2d6".
DICE = re.compile(r"(?<![a-z\d])(\d{0,4}) ?d ?(10%|\d{1,5}|%|f\b)")
# The text after the "d" -> the number of sides. A Fate die (dF) has no numbered faces, so it gets
# 0.
NAMED_SIZES = {"%": 100, "00": 100, "10%": 100, "f": 0}
# A cell that holds a dice formula and nothing else, such as "2d6 + 3".
FORMULA = re.compile(r"\d{0,4} ?d ?(?:\d|%|f\b)[\w!<>=%]*(?: ?[-+*] ?\w+)*", re.IGNORECASE)
# Matches notation that can make the result differ from the face: arithmetic (+5), exploding dice (!
# or x), a reroll (r), a minimum (mi) or Fate dice (dF).
MODIFIED = re.compile(r"[-+*] ?0*[1-9]|[\d%](?:!|r|mi|x)|df")
TIME = re.compile(
    r"(?<!\d)(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::(?P<second>\d\d))?(?: ?(?P<half>[ap])m)?",
    re.IGNORECASE,
)


class Formula(NamedTuple):
    """What a cell says about the dice that were rolled."""

    dice: int
    sides: int | None  # None unless the dice are all of one size, and have numbered faces
    modified: bool = False  # the result may differ from the face, as with d20+5


def is_blank(cell: str) -> bool:
    return cell.lower() in BLANKS


@lru_cache(maxsize=4096)
def whole_number(cell: str) -> int | None:
    """Parse a whole number in any format that a spreadsheet uses. Return None for other text."""
    # A spreadsheet may export a number as '17 or ="17", to keep it as text.
    text = cell.replace("−", "-").lstrip("'=").strip('"')
    if negative := ACCOUNTING_NEGATIVE.fullmatch(text):
        text = f"-{negative[1] or negative[2]}"
    if WITH_SEPARATORS.fullmatch(text):
        text = re.sub(r"[, '’.]", "", text)
    if not NUMBER.fullmatch(text):
        return None
    value = Decimal(text.replace(",", "."))
    if value != value.to_integral_value() or abs(value) >= NUMBER_LIMIT:
        return None
    return int(value)


def natural_face(cell: str) -> int | None:
    """Return the face in a cell such as "Nat20", or None for any other cell."""
    match = NATURAL.fullmatch(cell)
    return int(match[1]) if match else None


def numbers(cell: str) -> list[int]:
    """Return the one number or the list of faces in a cell, or [] if it holds neither."""
    number = whole_number(cell)
    if number is not None:
        return [number]
    if LIST_OF_FACES.fullmatch(cell):
        return [int(digits) for digits in re.findall(r"\d+", cell)]
    return []


def is_result(cell: str) -> bool:
    """Return whether a cell could be the result of a roll: a number, some faces or "Nat20"."""
    return bool(numbers(cell)) or natural_face(cell) is not None


def is_yes_or_no(cell: str) -> bool:
    """Return whether a cell says yes or no. "1" and "0" are excluded, as they may be faces."""
    return cell.lower() in YES | NO and not cell.isdecimal()


def is_formula(cell: str) -> bool:
    """Return whether the whole cell is a dice formula, such as "2d6+3"."""
    return len(cell) <= limits.NAME and FORMULA.fullmatch(cell) is not None


def mentions_dice(cell: str) -> bool:
    """Return whether dice are named anywhere in a cell, as in "blue d8"."""
    return whole_number(cell) is None and parse_formula(cell) is not None


@lru_cache(maxsize=4096)
def parse_formula(cell: str) -> Formula | None:
    """Return the dice that a cell names: "d20", "2d6+3", "blue d8", or "12" for a d12."""
    text = cell.lower().replace("percentile", "d%")
    terms = DICE.findall(text)
    if not terms:
        number = whole_number(cell) or 0
        return Formula(1, number) if 1 <= number <= limits.SIDES else None
    dice_count = sum(int(count or 1) for count, _ in terms)
    sizes = {NAMED_SIZES[size] if size in NAMED_SIZES else int(size) for _, size in terms}
    sides = min(sizes)
    has_one_size = len(sizes) == 1 and 1 <= sides <= limits.SIDES
    is_modified = MODIFIED.search(text) is not None
    return Formula(dice_count, sides if has_one_size else None, is_modified)


def time_of_day(cell: str) -> str:
    """Return the time in a cell as HH:MM:SS on the 24-hour clock, or "" if there is none."""
    match = TIME.search(cell)
    if match is None:
        return ""
    hour = int(match["hour"])
    if match["half"]:
        hour %= 12
        if match["half"].lower() == "p":
            hour += 12
    return f"{hour:02}:{match['minute']}:{match['second'] or '00'}"
