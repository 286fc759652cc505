"""Serves the tables on a listening socket."""

import asyncio
import secrets
import socket
import sys
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import uvicorn
from starlette.types import ASGIApp, Receive, Scope, Send

from ledger.web import connections, garbage, links
from ledger.web.first_page import CreateCampaign, first_page_app
from ledger.web.link_index import LinkIndex
from ledger.web.listeners import Listener
from ledger.web.open_tables import TableRouter
from ledger.web.proxy import PublicUrl
from ledger.web.request_checks import RequestChecker
from ledger.web.routes import Routes
from ledger.workers import Workers


class Tables(NamedTuple):
    """The campaigns to serve."""

    link_index: LinkIndex
    on_ready: Callable[[], None]  # called once their links work


class FirstPage(NamedTuple):
    """What the page that creates a campaign needs."""

    create: CreateCampaign
    on_ready: Callable[[str], None]  # called with the token of the page's link


def run(
    listener: Listener,
    proxy_names: Collection[str],
    public_url: PublicUrl | None,
    open_tables: Callable[[], Tables],
    first_page: FirstPage | None = None,
) -> None:
    """Serve until Ctrl-C. With a `first_page`, the tables open once it has created a campaign."""
    connections.raise_open_file_limit()
    # By default, each query and each send could wait 5 ms for another thread to release the GIL.
    sys.setswitchinterval(0.001)
    server = _Server(listener, proxy_names, public_url, open_tables, first_page)
    with suppress(KeyboardInterrupt):
        # uvicorn is given no socket, since `connections.accept_forever` accepts in its place.
        asyncio.run(server.serve(sockets=[]))


def _uvicorn_config(
    app: ASGIApp, listener: Listener, proxy_names: Collection[str], public_url: PublicUrl | None
) -> uvicorn.Config:
    host_names = [listener.host]
    if listener.is_open:
        host_names += [socket.gethostname(), f"{socket.gethostname()}.local"]
    checked_app = RequestChecker(
        app,
        host_names,
        allows_any_ip=listener.is_open,
        proxy_names=proxy_names,
        public_url=public_url,
    )
    return uvicorn.Config(
        checked_app,
        log_level="warning",
        access_log=False,  # Every URL holds a token, which must not be logged.
        server_header=False,
        proxy_headers=False,
        ws="none",
        lifespan="off",
        http="h11",
        timeout_graceful_shutdown=2,
    )


class _Server(uvicorn.Server):
    """Serves the first page and then the tables, in one event loop.

    Windows ties a socket to the first loop that uses it, so a second loop could not accept on it.
    """

    def __init__(
        self,
        listener: Listener,
        proxy_names: Collection[str],
        public_url: PublicUrl | None,
        open_tables: Callable[[], Tables],
        first_page: FirstPage | None,
    ) -> None:
        super().__init__(_uvicorn_config(self._call_current_app, listener, proxy_names, public_url))
        self._listener = listener
        self._base_url = str(public_url or listener.address)
        self._open_tables = open_tables
        self._first_page = first_page
        # Opening a campaign can wait on a lock. Do it now, because Ctrl-C could not interrupt that
        # wait once uvicorn has started.
        self._tables = None if first_page else open_tables()
        self._current_app: ASGIApp
        self._lobby: TableRouter | None = None
        self._accept_task: asyncio.Task[None]
        self._lobby_task: asyncio.Task[None]
        self._garbage_task: asyncio.Task[None]

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._garbage_task = asyncio.create_task(garbage.collect_forever())
        if self._first_page:
            token = secrets.token_urlsafe(links.TOKEN_BYTES)
            self._current_app = first_page_app(token, self._first_page.create, self._serve_tables)
            self._first_page.on_ready(token)
        else:
            self._serve_tables()
        protocol = connections.protocol_with_idle_timeout()
        make_protocol = partial(protocol, self.config, self.server_state, self.lifespan.state)
        self._accept_task = asyncio.create_task(
            connections.accept_forever(self._listener.socket, make_protocol)
        )

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._accept_task.cancel()
        await asyncio.wait([self._accept_task])
        self._listener.socket.close()
        if self._lobby:
            self._lobby.end_streams()
        await super().shutdown(sockets)

    async def _call_current_app(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._current_app(scope, receive, send)

    def _serve_tables(self) -> None:
        if self._lobby:
            # The first page's form was sent twice, and the tables are being served already.
            return
        tables = self._tables or self._open_tables()
        workers = Workers()
        self._lobby = TableRouter(
            tables.link_index, lambda room: Routes(room, workers, self._base_url).app()
        )
        self._current_app = self._lobby
        self._lobby_task = asyncio.create_task(self._lobby.run())
        tables.on_ready()
