"""Runs `ledger` on an event loop that fails in two ways, as Python's does on Windows.

A listening socket belongs to the first loop that accepts on it. An accept fails if its client has
gone, which a test simulates by creating a file called `drop`. After either failure, asyncio's own
server closes the socket.
"""

import asyncio
import errno
from pathlib import Path

from ledger.__main__ import main

owners = {}


class Loop(asyncio.SelectorEventLoop):
    def _check(self, sock):
        if owners.setdefault(sock.getsockname(), self) is not self:
            raise OSError(errno.EINVAL, "The parameter is incorrect")
        if Path("drop").exists():
            Path("drop").unlink()
            raise OSError(errno.EINVAL, "The specified network name is no longer available")

    def _accept_connection(self, protocol_factory, sock, *rest):
        try:
            self._check(sock)
        except OSError:
            self._remove_reader(sock.fileno())
            sock.close()
        else:
            super()._accept_connection(protocol_factory, sock, *rest)

    async def sock_accept(self, sock):
        async def accept_coro():
            accepted = await super(Loop, self).sock_accept(sock)
            try:
                self._check(sock)
            except OSError:
                accepted[0].close()
                raise
            return accepted

        return await accept_coro()


if __name__ == "__main__":
    asyncio.events.new_event_loop = Loop
    main()
