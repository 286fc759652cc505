"""Closes connections that ask for nothing, so that they cannot use up the server's room."""

import asyncio
import sys
from contextlib import suppress
from typing import Any

from uvicorn.protocols.http.h11_impl import H11Protocol

SILENT_SECONDS = 10
MOST_SILENT = 1000
# Few enough that those who arrive together are heard before newer ones can push them out.
BACKLOG = 256
# The most that macOS allows.
OPEN_FILES = 10_240


def make_room() -> None:
    """Each page is an open file, and a process often starts with leave for 256 or 1,024."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, OPEN_FILES)
        if 0 < soft < wanted:
            with suppress(ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def impatient() -> type[asyncio.Protocol]:
    """HTTP for one server. uvicorn itself waits for ever for a request that never ends."""
    silent: dict[Any, asyncio.TimerHandle] = {}

    class Connection(H11Protocol):
        def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
            super().connection_made(transport)
            self._await_request()

        def on_response_complete(self) -> None:
            super().on_response_complete()
            self._await_request()

        def connection_lost(self, exc: Exception | None) -> None:
            self._stop_waiting()
            super().connection_lost(exc)

        def _await_request(self) -> None:
            self._stop_waiting()
            silent[self] = self.loop.call_later(SILENT_SECONDS, self._give_up)
            if len(silent) > MOST_SILENT:
                next(iter(silent))._give_up()

        def _stop_waiting(self) -> None:
            if timer := silent.pop(self, None):
                timer.cancel()

        def _give_up(self) -> None:
            self._stop_waiting()
            if self.cycle is None or self.cycle.response_complete:
                self.transport.close()

    return Connection
