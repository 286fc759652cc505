"""Opens the socket, and serves the tables on it."""

import asyncio
import ipaddress
import secrets
import socket
import sys
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import NamedTuple

import ifaddr
import uvicorn
from starlette.types import ASGIApp

from ledger.core.refusals import Refusal
from ledger.web import connections, links, start
from ledger.web.directory import Directory
from ledger.web.guard import Guard
from ledger.web.lobby import Lobby
from ledger.web.proxy import PublicUrl
from ledger.web.routes import Routes, RunCommand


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
        http=connections.impatient(),
        backlog=connections.BACKLOG,
        timeout_graceful_shutdown=2,
    )


def run_first_page(
    listener: Listener,
    create: start.Create,
    names: Collection[str],
    public: PublicUrl | None,
    ready: Callable[[str], None],
) -> None:
    """Serve until a campaign is made. Whoever comes after that waits on the socket for `run`."""

    def made() -> None:
        for each in server.servers:
            each.close()
        # Or the browser would ask for the table on one that is still open to this page.
        for connection in list(server.server_state.connections):
            connection.shutdown()
        server.should_exit = True

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            ready(token)

    token = secrets.token_urlsafe(links.TOKEN_BYTES)
    server = Server(_config(start.first_page(token, create, made), listener, names, public))
    with suppress(KeyboardInterrupt):
        asyncio.run(server.serve([listener.socket.dup()]))


def run(
    listener: Listener,
    directory: Directory,
    run_command: RunCommand,
    names: Collection[str],
    public: PublicUrl | None,
    ready: Callable[[], None],
) -> None:
    connections.make_room()
    # Threads take turns at Python. By default each query and each send would wait 5 ms for one.
    sys.setswitchinterval(0.001)
    address = str(public or listener.address)
    lobby = Lobby(directory, lambda room: Routes(room, run_command, address).app())
    config = _config(lobby, listener, names, public)

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            ready()

        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            lobby.dismiss()
            await super().shutdown(sockets)

    async def serve() -> None:
        following = asyncio.create_task(lobby.run())
        await Server(config).serve([listener.socket])
        following.cancel()

    with suppress(KeyboardInterrupt):
        asyncio.run(serve())
