"""A PostgreSQL connection that gives up on a server which has gone silent."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import psycopg
from psycopg.abc import PQGen
from psycopg.rows import DictRow

R = TypeVar("R")

# No statement waits long for a lock, so a server that is there answers well within this.
SILENCE_SECONDS = 5.0
# libpq's options, unless the URL gives its own. With these the system also finds out about an
# idle connection that is dead, which by default takes it two hours.
DEFAULT_OPTIONS = {
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 25_000,
}


class Connection(psycopg.Connection[DictRow]):
    """TCP's own timeouts are not enough: a proxy may acknowledge what it never passes on."""

    _extra_seconds = 0.0

    @contextmanager
    def allowing(self, seconds: float) -> Iterator[None]:
        """Wait this much longer, for a statement that is large enough to take time."""
        self._extra_seconds = seconds
        try:
            yield
        finally:
            self._extra_seconds = 0.0

    def wait(self, gen: PQGen[R], *args: Any, **kwargs: Any) -> R:
        return super().wait(self._unless_silent(gen), *args, **kwargs)

    def _unless_silent(self, operation: PQGen[R]) -> PQGen[R]:
        """psycopg resumes an operation several times a second, with whether its socket is ready."""
        allowed, last_heard = SILENCE_SECONDS + self._extra_seconds, time.monotonic()
        try:
            waiting_for = next(operation)
            while True:
                ready = yield waiting_for
                if ready:
                    last_heard = time.monotonic()
                elif time.monotonic() - last_heard > allowed:
                    self.pgconn.finish()
                    raise psycopg.OperationalError(
                        f"the server did not answer for {allowed:.0f} seconds"
                    )
                waiting_for = operation.send(ready)
        except StopIteration as finished:
            result: R = finished.value
            return result
