"""Runs the page "Your campaigns" and the tables behind it, until the GM quits."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import closing, suppress

from starlette.types import Receive, Scope, Send

from ledger.core.refusals import Refusal
from ledger.web import listeners
from ledger.web.home.in_play import InPlay
from ledger.web.home.one_instance import Instance
from ledger.web.home.own_campaigns import OwnCampaigns
from ledger.web.home.page import PREFIX, HomePage
from ledger.web.home.room import Room
from ledger.web.server import Server

# The last page needs a moment to fetch its styles.
GOODBYE_SECONDS = 0.5


def run(
    campaigns: OwnCampaigns,
    instance: Instance,
    ports: Sequence[int],
    by: str,
    on_ready: Callable[[str], None],
) -> None:
    """Serve on the first of `ports` that is free. `on_ready` is called with the page's link."""
    listener = _listen_on_first_free(ports)
    server = Server(listener, has_home_page=True)

    async def quit() -> None:
        instance.announce("")
        await asyncio.sleep(GOODBYE_SECONDS)
        server.should_exit = True

    def start() -> None:
        page = HomePage(campaigns, in_play, Room(server), quit)
        home = page.app()
        in_play.tables = server.start_tables(in_play.link_index)

        async def home_or_table(scope: Scope, receive: Receive, send: Send) -> None:
            app = home if scope["path"].startswith(PREFIX) else in_play.tables
            await app(scope, receive, send)

        server.app = home_or_table
        link = listener.address + page.path
        instance.announce(link)
        on_ready(link)

    with listener.socket, closing(InPlay(campaigns.folder, by)) as in_play:
        server.run_until_stopped(start)


def _listen_on_first_free(ports: Sequence[int]) -> listeners.Listener:
    for port in ports[:-1]:
        with suppress(Refusal):
            return listeners.listen(listeners.LOOPBACK, port)
    try:
        return listeners.listen(listeners.LOOPBACK, ports[-1])
    except Refusal as refusal:
        raise Refusal(refusal.cause, "Leave out --port, or try another.") from None
