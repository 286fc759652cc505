"""Which session a date or an episode's name stands for."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import lru_cache

from dateutil import parser

from ledger.importers.model import Episode
from ledger.importers.sheets import cell_values

EPISODE = re.compile(
    r"(?P<series>(?:c|s)\d+ ?(?=e|x)|\d+(?=x))?\D{0,12}?(?P<number>\d{1,6})(?:[.,]\d{1,2}| "
    r"?p(?:art|t)? ?\d)?",
    re.IGNORECASE,
)
YEAR_LAST = re.compile(r"(?<![\d/.:-])(\d{1,2})[/.-] ?(\d{1,2})[/.-] ?(\d{4}|\d\d)\b")
YEAR_FIRST = re.compile(r"(?<!\d)(\d{4})[/.-] ?(\d{1,2})[/.-] ?(\d{1,2})(?!\d)")
SERIAL = re.compile(r"([2-7]\d{4})(?:[.,]\d+)?")
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
EXCEL_EPOCH = date(1899, 12, 30)


def sessions(cells: Iterable[str], *, numbered: bool) -> dict[str, Episode]:
    """For a whole column, since one of its dates may show which part of the others is the day."""
    found, distinct = {}, dict.fromkeys(cells)
    orders = (order for cell in distinct if (order := _is_day_first(cell)) is not None)
    day_first = next(orders, None)
    spellings: dict[tuple[int, ...], str] = {}
    for cell in distinct:
        if numbered and (episode := _episode(cell)):
            found[cell] = episode
            continue
        parts = YEAR_LAST.search(cell)
        if parts and day_first is None and int(parts[1]) != int(parts[2]):
            # Only sameness matters, so it stays as it was first written.
            text = spellings.setdefault(_numbers(parts), parts[0])
        else:
            text = _day(cell, bool(day_first))
        found[cell] = Episode(text, text)
    return found


def session(cell: str) -> Episode:
    return sessions([cell], numbered=True)[cell]


def is_date(cell: str) -> bool:
    return bool(YEAR_LAST.search(cell) or YEAR_FIRST.search(cell))


@lru_cache(maxsize=4096)
def either_way(title: str) -> str:
    """The same for a date before and after later rows show which part of it is the day."""
    if found := YEAR_FIRST.fullmatch(title):
        year, *rest = map(int, found.groups())
    elif found := YEAR_LAST.fullmatch(title):
        *rest, year = _numbers(found)
    else:
        return title
    return f"{year} {sorted(rest)}"


def _episode(cell: str) -> Episode | None:
    """Episode 31 may be written 31.2, C2E031 or Session 31."""
    found = EPISODE.fullmatch(cell) or EPISODE.fullmatch(str(cell_values.whole(cell)))
    if found is None:
        return None
    number, series = int(found["number"]), (found["series"] or "").strip().upper()
    return Episode(f"{series}E{number}", f"{series} Episode {number}".strip(), number)


def _numbers(parts: re.Match[str]) -> tuple[int, int, int]:
    first, second, year = map(int, parts.groups())
    return first, second, year if year > 99 else year + (2000 if year < 70 else 1900)


def _date(parts: re.Match[str], day_first: bool) -> date | None:
    first, second, year = _numbers(parts)
    with suppress(ValueError):
        return date(year, second, first) if day_first else date(year, first, second)
    return None


def _is_day_first(cell: str) -> bool | None:
    """A number over 12 settles it, and so may a weekday."""
    if (parts := YEAR_LAST.search(cell)) is None:
        return None
    days = {order: day for order in (True, False) if (day := _date(parts, order))}
    if len(days) == 2:
        days = {
            order: day for order, day in days.items() if WEEKDAYS[day.weekday()] in cell.lower()
        }
    return next(iter(days)) if len(days) == 1 else None


def _day(cell: str, day_first: bool) -> str:
    with suppress(ValueError, OverflowError):
        if parts := YEAR_FIRST.search(cell):
            return str(date(*map(int, parts.groups())))
        if parts := YEAR_LAST.search(cell):
            return str(_date(parts, day_first) or _date(parts, not day_first) or cell)
        if serial := SERIAL.fullmatch(cell):
            return str(EXCEL_EPOCH + timedelta(int(serial[1])))
        # Parsed against two defaults, a date that lacks a part shows itself.
        first, second = (
            parser.parse(cell[:64], default=default, ignoretz=True).date()
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
        )
        if first == second:
            return str(first)
    return cell
