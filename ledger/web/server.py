"""The web server. `run` is `ledger serve`, and `home/` builds `ledger app` on the same `Server`."""

import asyncio
import secrets
import socket
import sys
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cache, partial
from typing import NamedTuple

import uvicorn
from starlette.types import ASGIApp, Receive, Scope, Send

from ledger.web import connections, garbage, links
from ledger.web.first_page import CreateCampaign, first_page_app
from ledger.web.link_index import LinkIndex
from ledger.web.listeners import Listener, ServerAddress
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
    server = Server(listener, proxy_names, public_url)
    # Opening a campaign can wait on a lock. Do it now, because Ctrl-C could not interrupt that
    # wait once uvicorn has started.
    opened_tables = None if first_page else open_tables()

    @cache  # The first page's form may be sent twice.
    def serve_tables() -> None:
        tables = opened_tables or open_tables()
        server.app = server.start_tables(tables.link_index)
        tables.on_ready()

    def serve_first_page(page: FirstPage) -> None:
        token = secrets.token_urlsafe(links.TOKEN_BYTES)
        server.app = first_page_app(token, page.create, serve_tables)
        page.on_ready(token)

    server.run_until_stopped(partial(serve_first_page, first_page) if first_page else serve_tables)


class Server(uvicorn.Server):
    """Passes each request to `app`. The app and the sockets can change while it runs.

    It has one event loop throughout, since Windows ties a socket to the first loop that uses it.
    """

    app: ASGIApp

    def __init__(
        self,
        listener: Listener,
        proxy_names: Collection[str] = (),
        public_url: PublicUrl | None = None,
        *,
        has_home_page: bool = False,
    ) -> None:
        host_names = [listener.host]
        if listener.is_open:
            host_names += [socket.gethostname(), f"{socket.gethostname()}.local"]
        checked_app = RequestChecker(
            self._call_app,
            host_names,
            allows_any_ip=listener.is_open or has_home_page,
            proxy_names=proxy_names,
            public_url=public_url,
        )
        super().__init__(_uvicorn_config(checked_app))
        self.listener = listener
        self.address = ServerAddress(str(public_url or listener.address), has_home_page)
        self._protocol = connections.protocol_with_idle_timeout()
        self._accept_tasks: dict[Listener, asyncio.Task[None]] = {}
        # The event loop keeps only weak references to its tasks.
        self._background_tasks: list[asyncio.Task[None]] = []
        self._router: TableRouter | None = None
        self._on_started: Callable[[], None]

    def run_until_stopped(self, on_started: Callable[[], None]) -> None:
        """Serve until Ctrl-C or `should_exit`. `on_started` has to set `app`."""
        self._on_started = on_started
        connections.raise_open_file_limit()
        # By default, each query and each send could wait 5 ms for another thread to release the
        # GIL.
        sys.setswitchinterval(0.001)
        with suppress(KeyboardInterrupt):
            # uvicorn is given no socket, since `connections.accept_forever` accepts in its place.
            asyncio.run(self.serve(sockets=[]))

    def start_tables(self, link_index: LinkIndex) -> TableRouter:
        """Start to follow these campaigns, and return the app behind their links."""
        workers = Workers()
        self._router = TableRouter(
            link_index, lambda room: Routes(room, workers, self.address).app()
        )
        self._background_tasks.append(asyncio.create_task(self._router.run()))
        return self._router

    def accept_on(self, listener: Listener) -> None:
        make_protocol = partial(self._protocol, self.config, self.server_state, self.lifespan.state)
        self._accept_tasks[listener] = asyncio.create_task(
            connections.accept_forever(listener.socket, make_protocol)
        )

    async def shut_out(self, listener: Listener) -> None:
        """Close a socket, and cut off the pages that came in through it."""
        came_in_at = listener.socket.getsockname()
        await self._stop_accepting_on(listener)
        for connection in list(self.server_state.connections):
            if isinstance(connection, self._protocol) and connection.server == came_in_at:
                connection.transport.close()

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._background_tasks.append(asyncio.create_task(garbage.collect_forever()))
        self._on_started()
        self.accept_on(self.listener)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        for listener in list(self._accept_tasks):
            await self._stop_accepting_on(listener)
        if self._router:
            self._router.end_streams()
        await super().shutdown(sockets)

    async def _stop_accepting_on(self, listener: Listener) -> None:
        task = self._accept_tasks.pop(listener)
        task.cancel()
        await asyncio.wait([task])
        listener.socket.close()

    async def _call_app(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self.app(scope, receive, send)


def _uvicorn_config(app: ASGIApp) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,  # Every URL holds a token, which must not be logged.
        server_header=False,
        proxy_headers=False,
        ws="none",
        lifespan="off",
        http="h11",
        timeout_graceful_shutdown=2,
    )
