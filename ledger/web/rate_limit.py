"""Limits how often each caller may make a request."""

import time

# Beyond this, the caller who has been quiet for longest is forgotten.
MAX_CALLERS = 10_000


class RateLimiter:
    """A token bucket for each caller. It holds `burst` tokens, and refills at `per_second`."""

    def __init__(self, per_second: float, burst: int) -> None:
        self._per_second = per_second
        self._burst = burst
        # caller -> (tokens left, time of the last request), least recently used first
        self._buckets: dict[str, tuple[float, float]] = {}

    def allows(self, caller: str) -> bool:
        """Return whether the caller may make a request now, and if so, count it."""
        now = time.monotonic()
        tokens, last_request = self._buckets.pop(caller, (self._burst, now))
        tokens = min(self._burst, tokens + (now - last_request) * self._per_second)
        is_allowed = tokens >= 1
        if is_allowed:
            tokens -= 1
        self._buckets[caller] = (tokens, now)
        if len(self._buckets) > MAX_CALLERS:
            del self._buckets[next(iter(self._buckets))]
        return is_allowed
