"""Helpers for the chat logs of both Foundry and Roll20: sessions from times, and dice in text."""

import re
from datetime import datetime, time, timedelta
from typing import NamedTuple

from ledger.importers.model import Episode

# A gap this long starts a new session. Midnight does not, because play often runs past it.
SESSION_GAP = timedelta(hours=6)
# Time may run backwards by this much within a session, because players' clocks differ a little,
# and because summer time ends.
CLOCK_TOLERANCE = timedelta(hours=1)
# The day that is assumed if a log starts without a date. Only the gaps between times matter.
ARBITRARY_DAY = datetime(2000, 1, 1)

# A label in a formula, such as the [fire] in 2d6[fire].
LABEL = re.compile(r"\[[^\[\]]*\]")
DICE_TERM = re.compile(r"(?<![a-z\d])(\d{0,4})d(\d{1,5}|f(?![a-z]{3})|%)([a-z!<>=\d]*)")


class SessionSplitter:
    """Divides a log into sessions. Give it the time of each message, in order."""

    def __init__(self) -> None:
        self.current = Episode()
        self._previous_time: datetime | None = None
        self._last_known_date = ""
        self._undated_sessions = 0  # since the last known date

    def at(self, when: datetime) -> Episode:
        """Return the session of a message that has a date and a time."""
        is_same_session = (
            self._last_known_date
            and self._previous_time is not None
            and -CLOCK_TOLERANCE <= when - self._previous_time < SESSION_GAP
        )
        if not is_same_session:
            self._last_known_date = str(when.date())
            self._undated_sessions = 0
            self.current = Episode(self._last_known_date, self._last_known_date)
        self._previous_time = when
        return self.current

    def at_time(self, time_of_day: time) -> Episode:
        """Return the session of a message that has a time but no date.

        Roll20 leaves the date off its latest messages, so only a jump in the time of day can show
        that a new session has begun.
        """
        previous = self._previous_time
        when = datetime.combine(previous or ARBITRARY_DAY, time_of_day)
        if previous and when < previous - CLOCK_TOLERANCE:
            when += timedelta(days=1)
        if previous and when - previous >= SESSION_GAP:
            self._undated_sessions += 1
            title = f"Undated night {self._undated_sessions}"
            if self._last_known_date:
                title += f" after {self._last_known_date}"
            self.current = Episode(title, title)
        self._previous_time = when
        return self.current


class DiceTerm(NamedTuple):
    """One term of a formula in a chat log, such as 2d20kh1."""

    dice: int
    size: str  # digits, or "%", or "f" for Fate dice
    modifiers: str

    @property
    def is_rolled(self) -> bool:
        """Whether any die is rolled. Character sheets write 0d0 or 0d6 for a die that is off."""
        return self.dice > 0 and self.size.strip("0") != ""


def dice_terms(formula: str) -> list[DiceTerm]:
    """Return the terms of dice in a formula, ignoring any that are inside a label."""
    matches = DICE_TERM.findall(LABEL.sub(" ", formula.lower()))
    return [DiceTerm(int(count or 1), size, modifiers) for count, size, modifiers in matches]


def has_dice(formula: str) -> bool:
    """Return whether a formula rolls at least one die."""
    return any(term.is_rolled for term in dice_terms(formula))
