"""What a cell says, as people write it."""

import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import lru_cache

from dateutil import parser

from ledger.core import limits
from ledger.importers.found import Episode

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
DIE = re.compile(r"(\d{0,4}) ?d ?(\d{1,5}|%)(?:k[hl]?\d*)?(?: ?[+-] ?\d+)*", re.IGNORECASE)
EPISODE = re.compile(
    r"(?P<series>(?:c|s)\d+ ?(?=e|x)|\d+(?=x))?\D{0,12}?(?P<number>\d{1,6})(?:[.,]\d{1,2}| "
    r"?p(?:art|t)? ?\d)?",
    re.IGNORECASE,
)
NUMERIC_DATE = re.compile(r"(\d{1,2})[/.-](\d{1,2})[/.-]\d{2,4}\b")
CLOCK = re.compile(r"(?<!\d)(\d{1,2}):(\d\d)(?::(\d\d))?(?: ?([ap])m)?", re.IGNORECASE)
EXCEL_EPOCH = date(1899, 12, 30)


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


def die(cell: str) -> tuple[int, int] | None:
    """(count, sides) of "d20", "2d6+3" or plain "12"."""
    found = DIE.fullmatch(cell)
    count, sides = (
        (int(found[1] or 1), 100 if found[2] == "%" else int(found[2]))
        if found
        else (1, whole(cell) or 0)
    )
    return (count, sides) if 1 <= sides <= limits.SIDES else None


def clock(cell: str) -> str:
    """The time of day in a cell, in one spelling."""
    found = CLOCK.search(cell)
    if found is None:
        return ""
    hour = int(found[1]) % 12 + 12 * (found[4].lower() == "p") if found[4] else int(found[1])
    return f"{hour:02}:{found[2]}:{found[3] or '00'}"


def day_first(cells: Iterable[str]) -> bool | None:
    """Whether a column's 01/02/2024 is in February, if any of its dates settles that."""
    for cell in cells:
        if (found := NUMERIC_DATE.match(cell)) and max(int(found[1]), int(found[2])) > 12:
            return int(found[1]) > 12
    return None


@lru_cache(maxsize=4096)
def day(cell: str, days_first: bool | None) -> Episode:
    """A session for each day. Only sameness matters, so an ambiguous date stays as written."""
    numeric, serial = NUMERIC_DATE.match(cell), re.fullmatch(r"([2-7]\d{4})(?:[.,]\d+)?", cell)
    if numeric and days_first is None and int(numeric[1]) != int(numeric[2]):
        return Episode(numeric[0], numeric[0])
    try:
        if serial:
            text = (EXCEL_EPOCH + timedelta(int(serial[1]))).isoformat()
        else:
            # Parsed against two defaults, a date that lacks a part shows itself.
            first, second = (
                parser.parse(
                    cell[:64], default=default, dayfirst=bool(numeric and days_first), ignoretz=True
                ).date()
                for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
            )
            text = first.isoformat() if first == second else cell
    except (ValueError, OverflowError):
        text = cell
    return Episode(text, text)


@lru_cache(maxsize=4096)
def episode(cell: str) -> Episode:
    """Episode 31 may be written 31.2, C2E031 or Session 31."""
    found = EPISODE.fullmatch(cell) or EPISODE.fullmatch(str(whole(cell)))
    if found is None:
        return day(cell, None)
    number, series = int(found["number"]), (found["series"] or "").strip().upper()
    return Episode(f"{series}E{number}", f"{series} Episode {number}".strip(), number)
