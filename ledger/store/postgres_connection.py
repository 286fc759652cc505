"""A PostgreSQL connection that gives up on a server which has stopped answering."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import psycopg
from psycopg.abc import PQGen
from psycopg.rows import DictRow

R = TypeVar("R")

# No statement waits long for a lock, so a working server answers well within this time.
SILENCE_SECONDS = 5.0
CONNECT_SECONDS = 5
# libpq's options, unless the URL gives its own. The keepalives let the system find out that an idle
# connection is dead, which by default takes it two hours.
DEFAULT_OPTIONS = {
    "connect_timeout": CONNECT_SECONDS,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 25_000,
}


class Connection(psycopg.Connection[DictRow]):
    """A connection with a timeout on the server's answers.

    TCP's own timeouts are not enough, since a proxy may acknowledge data that it never passes on.
    """

    _extra_seconds = 0.0

    @contextmanager
    def longer_timeout(self, extra_seconds: float) -> Iterator[None]:
        """Wait longer during the `with` block, for a statement that is large enough to be slow."""
        self._extra_seconds = extra_seconds
        try:
            yield
        finally:
            self._extra_seconds = 0.0

    def wait(self, gen: PQGen[R], *args: Any, **kwargs: Any) -> R:
        return super().wait(self._with_timeout(gen), *args, **kwargs)

    def _with_timeout(self, operation: PQGen[R]) -> PQGen[R]:
        """Wrap one of psycopg's operations, so that it fails if the server stays silent.

        An operation is a generator. psycopg resumes it several times a second, and tells it
        whether the socket is ready.
        """
        timeout = SILENCE_SECONDS + self._extra_seconds
        last_heard = time.monotonic()
        try:
            waiting_for = next(operation)
            while True:
                ready = yield waiting_for
                if ready:
                    last_heard = time.monotonic()
                elif time.monotonic() - last_heard > timeout:
                    self.pgconn.finish()
                    raise psycopg.OperationalError(
                        f"the server did not answer for {timeout:.0f} seconds"
                    )
                waiting_for = operation.send(ready)
        except StopIteration as finished:
            result: R = finished.value
            return result
