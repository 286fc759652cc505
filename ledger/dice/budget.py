"""How much work a count of chances may take."""

import math
from time import thread_time

# A count's pace is judged only after this long, since its first cases also fill caches.
SETTLING_SECONDS = 0.2
# The number of cases is only a guess, so a count is given up early only if it is this far out.
HOPELESS = 2


class TooMany(Exception):
    """The dice can fall in more ways than were allowed for."""


class Budget:
    """At most so many cases, in so many seconds from now.

    What a case costs depends on the rule and on the size of the table, so their number alone
    bounds nothing. The seconds are this thread's own, so a busy machine refuses no more.
    """

    def __init__(self, cases: int, seconds: float = math.inf) -> None:
        self.cases, self._seconds = cases, seconds
        self._started = thread_time()

    def spent(self) -> float:
        return thread_time() - self._started

    def check(self) -> None:
        if self.spent() > self._seconds:
            raise TooMany

    def check_pace(self, since: float, done: int, expected: int) -> None:
        """Give up early on cases that are too slow. `since` is what was spent before them."""
        spent = self.spent()
        taken = spent - since
        is_hopeless = (
            taken > SETTLING_SECONDS and taken * expected / done > HOPELESS * self._seconds
        )
        if spent > self._seconds or is_hopeless:
            raise TooMany
