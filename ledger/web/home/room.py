"""Opens the tables to the other devices on the GM's network, and closes them again."""

from ledger.core.refusals import Refusal
from ledger.web import listeners
from ledger.web.listeners import Listener
from ledger.web.server import Server


class Room:
    """A second socket beside the GM's own. Until there is one, no other device can connect."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self.listener: Listener | None = None

    async def open(self, address: str = "") -> None:
        """Listen at one of this computer's addresses, or else at the likeliest."""
        addresses = listeners.network_addresses()
        if not addresses:
            raise Refusal("this computer is not on a network.", "Join the Wi-Fi, and try again.")
        address = address or next(iter(addresses))
        if address not in addresses:
            raise Refusal("this computer is no longer on that network.", "Choose another.")
        await self.close()
        # The port is the same on each night, so that the players' saved links keep working.
        port = self._server.listener.socket.getsockname()[1]
        try:
            self.listener = listeners.listen(address, port)
        except Refusal as refusal:
            raise Refusal(refusal.cause, "Quit, start the program again, and retry.") from None
        self._server.accept_on(self.listener)
        self._server.address.url = self.listener.address

    async def close(self) -> None:
        listener, self.listener = self.listener, None
        if listener:
            self._server.address.url = self._server.listener.address
            await self._server.shut_out(listener)
