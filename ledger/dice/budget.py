"""Limits the work that is spent on counting odds. A *case* is one run of a rule on given dice."""

import math
from time import thread_time

# The first cases also fill caches, so the pace of a count is judged only after this long.
WARM_UP_SECONDS = 0.2
# The number of cases is only an estimate, so a count is abandoned early only if it looks set to
# take this many times the limit.
OVERRUN_FACTOR = 2


class TooManyCases(Exception):
    """The dice can fall in too many ways to count within the budget."""


class Budget:
    """A limit on the number of cases to try, and on the time to spend from now on.

    The cost of a case depends on the rule and on the size of the state, so a limit on cases alone
    would not bound the time. The time is this thread's CPU time, so a busy machine does not cause
    more refusals than an idle one.
    """

    def __init__(self, cases: int, seconds: float = math.inf) -> None:
        self.cases = cases
        self._seconds = seconds
        self._started = thread_time()

    def spent(self) -> float:
        """Return the CPU seconds used so far."""
        return thread_time() - self._started

    def check(self) -> None:
        """Raise `TooManyCases` if the time is up."""
        if self.spent() > self._seconds:
            raise TooManyCases

    def check_pace(self, since: float, done: int, expected: int) -> None:
        """Raise `TooManyCases` if the time is up, or the remaining cases would take far too long.

        `done` out of `expected` cases are finished. `since` is what `spent` returned when they
        began.
        """
        spent = self.spent()
        if spent > self._seconds:
            raise TooManyCases
        elapsed = spent - since
        if elapsed > WARM_UP_SECONDS:
            projected = elapsed * expected / done
            if projected > OVERRUN_FACTOR * self._seconds:
                raise TooManyCases
