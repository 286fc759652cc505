"""Works out in which session, and on which day, an entry was made."""

import re
from bisect import bisect_right
from datetime import datetime
from functools import cache
from typing import NamedTuple

from ledger.campaign import History
from ledger.core.entry import Entry
from ledger.mechanics.imported import ImportRoll

ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")


class Occasion(NamedTuple):
    session: int | None  # None outside any session
    title: str  # the session's
    date: str  # such as 2026-11-14, or "" for an imported roll whose file gives none


class Occasions:
    """Gives the occasions of many entries, and reads each session's bounds only once."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._titles = history.sessions()
        self._starts = sorted(history.session_starts())
        self._session = cache(history.session)

    def of(self, entry: Entry) -> Occasion:
        command = self._history.shown(entry).full_command
        number: int | None
        if isinstance(command, ImportRoll):
            # The entry's own time is only that of the import.
            written = ISO_DATE.match(command.when)
            number, date = command.session, written[0] if written else ""
        else:
            number, date = self._live_session(entry.n), _local_date(entry.time)
        if number not in self._titles:
            return Occasion(None, "", date)
        return Occasion(number, self._titles[number], date)

    def _live_session(self, entry: int) -> int | None:
        started = bisect_right(self._starts, entry, key=lambda start: start[0])
        if not started:
            return None
        _, number = self._starts[started - 1]
        return number if entry in self._session(number).live else None


def session_title(number: int, title: str) -> str:
    return f"Session {number}: {title}" if title else f"Session {number}"


def session_titles(history: History) -> dict[int, str]:
    """Return the full title of each session by its number, in the order of their openings."""
    return {number: session_title(number, title) for number, title in history.sessions().items()}


def _local_date(time: str) -> str:
    """Use this machine's time zone, since in UTC many an evening falls on the next day."""
    try:
        return datetime.fromisoformat(time).astimezone().date().isoformat()
    except (ValueError, OverflowError, OSError):
        return ""


def occasion_in_words(occasion: Occasion) -> str:
    """Return the heading of the entries of one session and day."""
    number, title, date = occasion
    session = "Outside a session" if number is None else session_title(number, title)
    return f"{session} · {date}" if date else session
