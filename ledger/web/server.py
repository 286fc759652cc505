"""Opens the socket, and serves the tables on it."""

import asyncio
import ipaddress
import secrets
import socket
import sys
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import ifaddr
import uvicorn
from starlette.types import ASGIApp, Receive, Scope, Send

from ledger.core.refusals import Refusal
from ledger.web import connections, links
from ledger.web import first_page as start
from ledger.web.link_index import Directory
from ledger.web.open_tables import Lobby
from ledger.web.proxy import PublicUrl
from ledger.web.request_checks import Guard
from ledger.web.routes import Routes
from ledger.workers import Workers


class Listener(NamedTuple):
    socket: socket.socket
    host: str
    address: str  # as people reach it, such as http://192.168.1.20:8420
    is_open: bool  # to other machines


def listen(host: str, port: int) -> Listener:
    try:
        listening = socket.create_server(
            (host, port),
            family=socket.AF_INET6 if ":" in host else socket.AF_INET,
            backlog=connections.BACKLOG,
            # The links for "every address" are IPv4 ones.
            dualstack_ipv6=":" in host and not host.strip(":0"),
        )
    except (OSError, ValueError, TypeError) as error:
        raise Refusal(
            f"cannot listen on {host}, port {port}: {error}.", "Try another --port or --host."
        ) from None
    bound, port = listening.getsockname()[:2]
    ip = ipaddress.ip_address(bound)
    shown = _room_address() if ip.is_unspecified else f"[{bound}]" if ip.version == 6 else bound
    return Listener(listening, host, f"http://{shown}:{port}", not ip.is_loopback)


def _room_address() -> str:
    """This machine's address on the local network, with a home network's range preferred."""
    found = (
        each.ip
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if isinstance(each.ip, str)
    )
    usable = [ip for ip in found if not ip.startswith(("127.", "169.254."))]
    return min(
        usable,
        key=lambda ip: (not ip.startswith("192.168."), not ip.startswith("10.")),
        default="127.0.0.1",
    )


def _config(
    inner: ASGIApp, listener: Listener, names: Collection[str], public: PublicUrl | None
) -> uvicorn.Config:
    own = (socket.gethostname(), f"{socket.gethostname()}.local") if listener.is_open else ()
    app = Guard(inner, (listener.host, *own), listener.is_open, proxies=names, public=public)
    # No access log: every address holds a token.
    return uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,
        server_header=False,
        proxy_headers=False,
        ws="none",
        lifespan="off",
        http="h11",
        timeout_graceful_shutdown=2,
    )


class Tables(NamedTuple):
    """The campaigns to serve. `ready` is called once their links work."""

    directory: Directory
    ready: Callable[[], None]


class FirstPage(NamedTuple):
    """For a folder with no campaign. `ready` is told the token of the page that makes one."""

    create: start.Create
    ready: Callable[[str], None]


def run(
    listener: Listener,
    names: Collection[str],
    public: PublicUrl | None,
    open_tables: Callable[[], Tables],
    first_page: FirstPage | None = None,
) -> None:
    """Serve until Ctrl-C. With a `first_page`, the tables are opened once it has made one."""
    connections.make_room()
    # Threads take turns at Python. By default each query and each send would wait 5 ms for one.
    sys.setswitchinterval(0.001)
    server = _Server(listener, names, public, open_tables, first_page)
    with suppress(KeyboardInterrupt):
        # uvicorn is given no socket, since `connections.accept` takes the connections for it.
        asyncio.run(server.serve(sockets=[]))


class _Server(uvicorn.Server):
    """Serves the first page and then the tables, in one event loop.

    Windows ties a socket to the first loop that uses it, so a second loop could not accept on it.
    """

    def __init__(
        self,
        listener: Listener,
        names: Collection[str],
        public: PublicUrl | None,
        open_tables: Callable[[], Tables],
        first_page: FirstPage | None,
    ) -> None:
        super().__init__(_config(self._answer, listener, names, public))
        self._listener, self._address = listener, str(public or listener.address)
        self._open_tables, self._first_page = open_tables, first_page
        # Opening can wait on a lock, and Ctrl-C ends that wait only before uvicorn has started.
        self._tables = None if first_page else open_tables()
        self._app: ASGIApp
        self._lobby: Lobby | None = None
        self._accepting: asyncio.Task[None]
        self._following: asyncio.Task[None]

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self._first_page:
            token = secrets.token_urlsafe(links.TOKEN_BYTES)
            self._app = start.first_page(token, self._first_page.create, self._serve_tables)
            self._first_page.ready(token)
        else:
            self._serve_tables()
        protocol = partial(
            connections.impatient(), self.config, self.server_state, self.lifespan.state
        )
        self._accepting = asyncio.create_task(connections.accept(self._listener.socket, protocol))

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._accepting.cancel()
        await asyncio.wait([self._accepting])
        self._listener.socket.close()
        if self._lobby:
            self._lobby.dismiss()
        await super().shutdown(sockets)

    async def _answer(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._app(scope, receive, send)

    def _serve_tables(self) -> None:
        if self._lobby:  # the first page was sent twice
            return
        directory, ready = self._tables or self._open_tables()
        workers = Workers()
        self._lobby = Lobby(directory, lambda room: Routes(room, workers, self._address).app())
        self._app = self._lobby
        self._following = asyncio.create_task(self._lobby.run())
        ready()
