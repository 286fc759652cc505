"""Accepts connections, and closes idle ones so that they cannot fill the server."""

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

IDLE_TIMEOUT_SECONDS = 10
MAX_IDLE_CONNECTIONS = 1000
# This is well below the limit on idle connections, so that when many clients arrive together, each
# one's request is read before newer connections can push it out.
BACKLOG = 256
# macOS allows no more than this.
MAX_OPEN_FILES = 10_240
OUT_OF_RESOURCES = (errno.EMFILE, errno.ENFILE, errno.ENOBUFS, errno.ENOMEM)
OUT_OF_RESOURCES_PAUSE_SECONDS = 1


def raise_open_file_limit() -> None:
    """Raise the limit on open files. It often starts at 256 or 1,024, and each page takes one."""
    if sys.platform != "win32":
        import resource

        soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
        new_limit = MAX_OPEN_FILES
        if hard_limit != resource.RLIM_INFINITY:
            new_limit = min(hard_limit, MAX_OPEN_FILES)
        if 0 < soft_limit < new_limit:
            with suppress(ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (new_limit, hard_limit))


async def accept_forever(
    listening_socket: socket.socket, make_protocol: Callable[[], asyncio.Protocol]
) -> None:
    """Give each new connection to a protocol, until this is cancelled.

    asyncio's own server will not do. On Windows it closes its socket for good when one accept
    fails, and an accept fails whenever its client has gone meanwhile, as a phone on weak Wi-Fi may.
    """
    loop = asyncio.get_running_loop()
    # The event loop keeps only weak references to its tasks.
    pending_tasks: set[asyncio.Task[None]] = set()

    async def attach_protocol(connection: socket.socket) -> None:
        try:
            await loop.connect_accepted_socket(make_protocol, connection)
        except OSError:
            connection.close()

    loop.set_exception_handler(_report_unless_an_accept_failed)
    listening_socket.setblocking(False)
    for attempt in count(1):
        try:
            connection, _ = await loop.sock_accept(listening_socket)
        except OSError as error:
            if error.errno in OUT_OF_RESOURCES:
                logging.getLogger("ledger").warning("No more pages can connect: %s.", error)
                await asyncio.sleep(OUT_OF_RESOURCES_PAUSE_SECONDS)
        else:
            task = asyncio.create_task(attach_protocol(connection))
            pending_tasks.add(task)
            task.add_done_callback(pending_tasks.discard)
        if attempt % BACKLOG == 0:
            # While clients are queueing, `sock_accept` never yields. Let the other tasks run.
            await asyncio.sleep(0)


def _report_unless_an_accept_failed(
    loop: asyncio.AbstractEventLoop, context: dict[str, Any]
) -> None:
    """Hide a failed accept. On Windows, asyncio awaits it in a second task, which would log it."""
    is_an_accept = "accept_coro" in repr(context.get("future"))
    if not (is_an_accept and isinstance(context.get("exception"), OSError)):
        loop.default_exception_handler(context)


def protocol_with_idle_timeout() -> type[H11Protocol]:
    """Return one server's HTTP protocol. uvicorn's own waits for ever for an unfinished request."""
    # connection -> its timeout, for each connection that is waiting for a request, oldest first
    idle_timers: dict[Any, asyncio.TimerHandle] = {}

    class Connection(H11Protocol):
        def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
            super().connection_made(transport)
            self._start_timer()

        def on_response_complete(self) -> None:
            super().on_response_complete()
            self._start_timer()

        def connection_lost(self, exc: Exception | None) -> None:
            self._cancel_timer()
            super().connection_lost(exc)

        def _start_timer(self) -> None:
            self._cancel_timer()
            idle_timers[self] = self.loop.call_later(IDLE_TIMEOUT_SECONDS, self._close_if_idle)
            if len(idle_timers) > MAX_IDLE_CONNECTIONS:
                oldest = next(iter(idle_timers))
                oldest._close_if_idle()

        def _cancel_timer(self) -> None:
            if timer := idle_timers.pop(self, None):
                timer.cancel()

        def _close_if_idle(self) -> None:
            self._cancel_timer()
            # uvicorn's `cycle` is the latest request with its response.
            if self.cycle is None or self.cycle.response_complete:
                self.transport.close()

    return Connection
