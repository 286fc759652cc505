"""Accepts connections, and closes those that ask for nothing, so that they cannot use up room."""

import asyncio
import errno
import logging
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any

from uvicorn.protocols.http.h11_impl import H11Protocol

SILENT_SECONDS = 10
MOST_SILENT = 1000
# Few enough that those who arrive together are heard before newer ones can push them out.
BACKLOG = 256
# The most that macOS allows.
OPEN_FILES = 10_240
NO_ROOM = (errno.EMFILE, errno.ENFILE, errno.ENOBUFS, errno.ENOMEM)
NO_ROOM_SECONDS = 1


def make_room() -> None:
    """Each page is an open file, and a process often starts with leave for 256 or 1,024."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, OPEN_FILES)
        if 0 < soft < wanted:
            with suppress(ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


async def accept(listening: socket.socket, protocol: Callable[[], asyncio.Protocol]) -> None:
    """Give each new connection to a protocol, until this is cancelled.

    On Windows, asyncio's own server closes its socket for good when one accept fails, and an
    accept fails whenever its client has gone meanwhile, as a phone on weak Wi-Fi may.
    """
    loop = asyncio.get_running_loop()
    starting: set[asyncio.Task[None]] = set()

    async def start(connection: socket.socket) -> None:
        try:
            await loop.connect_accepted_socket(protocol, connection)
        except OSError:
            connection.close()

    loop.set_exception_handler(_report_unless_an_accept_failed)
    listening.setblocking(False)
    for attempt in count(1):
        try:
            connection, _ = await loop.sock_accept(listening)
        except OSError as error:
            if error.errno in NO_ROOM:
                logging.getLogger("ledger").warning("No more pages can connect: %s.", error)
                await asyncio.sleep(NO_ROOM_SECONDS)
        else:
            task = asyncio.create_task(start(connection))
            starting.add(task)
            task.add_done_callback(starting.discard)
        if attempt % BACKLOG == 0:
            # An accept does not wait while others are queueing, so the pages need a turn.
            await asyncio.sleep(0)


def _report_unless_an_accept_failed(
    loop: asyncio.AbstractEventLoop, context: dict[str, Any]
) -> None:
    """On Windows a task of asyncio's own also waits on each accept, and would print its error."""
    is_an_accept = "accept_coro" in repr(context.get("future"))
    if not (is_an_accept and isinstance(context.get("exception"), OSError)):
        loop.default_exception_handler(context)


def impatient() -> type[H11Protocol]:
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
