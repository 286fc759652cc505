"""Turns the dates and episode names in a spreadsheet into sessions."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import lru_cache

from dateutil import parser

from ledger.importers.model import Episode
from ledger.importers.sheets import cell_values

EPISODE = re.compile(
    r"(?P<series>(?:c|s)\d+ ?(?=e|x)|\d+(?=x))?"  # the C2 of C2E31, or the 2 of 2x31
    r"\D{0,12}?(?P<number>\d{1,6})"  # the number, perhaps after a word such as "Session"
    r"(?:[.,]\d{1,2}| ?p(?:art|t)? ?\d)?",  # a part of the episode, as in 31.2 or "31 pt 2"
    re.IGNORECASE,
)
# A date such as 01/02/2024, in which either the day or the month may come first.
YEAR_LAST = re.compile(r"(?<![\d/.:-])(\d{1,2})[/.-] ?(\d{1,2})[/.-] ?(\d{4}|\d\d)\b")
# A date such as 2024-02-01.
YEAR_FIRST = re.compile(r"(?<!\d)(\d{4})[/.-] ?(\d{1,2})[/.-] ?(\d{1,2})(?!\d)")
# A date as Excel stores it: the number of days since its epoch, with the time as a fraction.
EXCEL_SERIAL = re.compile(r"([2-7]\d{4})(?:[.,]\d+)?")
EXCEL_EPOCH = date(1899, 12, 30)
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
# A two-digit year from this one up is in the 1900s, and a lower one is in the 2000s.
FIRST_YEAR_OF_1900S = 70
MAX_DATE_LENGTH = 64


def sessions(cells: Iterable[str], *, numbered: bool) -> dict[str, Episode]:
    """Return the session for each cell of a column of dates or, if `numbered`, of episodes.

    A column is read as a whole, because one date such as 13/02/2024 shows that the day comes first
    in all of the others.
    """
    distinct_cells = dict.fromkeys(cells)
    clues = (clue for clue in map(_is_day_first, distinct_cells) if clue is not None)
    day_first = next(clues, None)
    first_spellings: dict[tuple[int, ...], str] = {}
    session_by_cell = {}
    for cell in distinct_cells:
        episode = _parse_episode(cell) if numbered else None
        if episode:
            session_by_cell[cell] = episode
            continue
        match = YEAR_LAST.search(cell)
        if match and day_first is None and int(match[1]) != int(match[2]):
            # The day cannot be told from the month. It is enough that equal dates share a
            # session, so the date stays as it was first written.
            title = first_spellings.setdefault(_date_numbers(match), match[0])
        else:
            title = _iso_date(cell, bool(day_first))
        session_by_cell[cell] = Episode(title, title)
    return session_by_cell


def session(name: str) -> Episode:
    """Return the session that a single date or episode stands for, such as the name of a tab."""
    return sessions([name], numbered=True)[name]


def is_date(cell: str) -> bool:
    """Return whether the text contains a date in numbers."""
    return bool(YEAR_LAST.search(cell) or YEAR_FIRST.search(cell))


@lru_cache(maxsize=4096)
def comparison_key(title: str) -> str:
    """Return a key for a session's title that ignores the order of the day and the month.

    A session may be called 05/01/2024 in one import and 2024-01-05 in the next, because a new row
    has shown which number is the day. Both titles have the same key.
    """
    if match := YEAR_FIRST.fullmatch(title):
        year, *day_and_month = map(int, match.groups())
    elif match := YEAR_LAST.fullmatch(title):
        *day_and_month, year = _date_numbers(match)
    else:
        return title
    return f"{year} {sorted(day_and_month)}"


def _parse_episode(cell: str) -> Episode | None:
    """Parse an episode such as 31, 31.2, C2E031 or "Session 31"."""
    # A spreadsheet may have reformatted the number, for example as 3.1E+01.
    match = EPISODE.fullmatch(cell) or EPISODE.fullmatch(str(cell_values.whole_number(cell)))
    if match is None:
        return None
    number = int(match["number"])
    series = (match["series"] or "").strip().upper()
    return Episode(f"{series}E{number}", f"{series} Episode {number}".strip(), number)


def _date_numbers(match: re.Match[str]) -> tuple[int, int, int]:
    """Return the three numbers of a `YEAR_LAST` date, with the year in full."""
    first, second, year = map(int, match.groups())
    if year < FIRST_YEAR_OF_1900S:
        year += 2000
    elif year < 100:
        year += 1900
    return first, second, year


def _to_date(match: re.Match[str], day_first: bool) -> date | None:
    """Return a `YEAR_LAST` date read in the given order, or None if there is no such date."""
    first, second, year = _date_numbers(match)
    try:
        return date(year, second, first) if day_first else date(year, first, second)
    except ValueError:
        return None


def _is_day_first(cell: str) -> bool | None:
    """Return whether a date has its day before its month, or None if the cell does not show that.

    A number over 12 shows the order, and so does a weekday that fits only one of the two readings.
    """
    match = YEAR_LAST.search(cell)
    if match is None:
        return None
    if_day_first = _to_date(match, day_first=True)
    if_month_first = _to_date(match, day_first=False)
    if if_day_first and if_month_first:
        day_first_fits = WEEKDAYS[if_day_first.weekday()] in cell.lower()
        month_first_fits = WEEKDAYS[if_month_first.weekday()] in cell.lower()
    else:
        day_first_fits = if_day_first is not None
        month_first_fits = if_month_first is not None
    return None if day_first_fits == month_first_fits else day_first_fits


def _iso_date(cell: str, day_first: bool) -> str:
    """Return the date in a cell as YYYY-MM-DD, or the cell itself if it has no complete date."""
    with suppress(ValueError, OverflowError):
        if match := YEAR_FIRST.search(cell):
            return str(date(*map(int, match.groups())))
        if match := YEAR_LAST.search(cell):
            return str(_to_date(match, day_first) or _to_date(match, not day_first) or cell)
        if serial := EXCEL_SERIAL.fullmatch(cell):
            return str(EXCEL_EPOCH + timedelta(days=int(serial[1])))
        # dateutil takes any missing part from a default, so the date is complete only if two
        # different defaults give the same answer.
        first, second = (
            parser.parse(cell[:MAX_DATE_LENGTH], default=default, ignoretz=True).date()
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
        )
        if first == second:
            return str(first)
    return cell
