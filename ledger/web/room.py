"""Keeps the table as it is now, for every page that is open, and tells them when it changes."""

import asyncio
import hmac
import logging
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

import msgspec

from ledger.campaign import Campaign
from ledger.core.refusals import Refusal
from ledger.web import links, views
from ledger.web.links import Seat

R = TypeVar("R")

POLL_SECONDS = 0.1
KEEP_ALIVE_SECONDS = 10


class Clerk:
    """A campaign on a thread of its own, which does one thing at a time."""

    def __init__(self, open_campaign: Callable[[], Campaign]) -> None:
        self._campaign = open_campaign()
        self._thread = ThreadPoolExecutor(1)

    async def ask(self, work: Callable[[Campaign], R]) -> R:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work, self._campaign)

    def close(self) -> None:
        self._thread.shutdown()
        self._campaign.close()


class Room:
    def __init__(self, open_campaign: Callable[[], Campaign]) -> None:
        # Apart, so that neither a long replay nor a waiting write holds up the live table.
        self._watcher, self.writer, self.reader = (Clerk(open_campaign) for _ in range(3))
        self._seen: tuple[str, bytes | None] = ("", None)
        self._changed = asyncio.Event()
        self.now = views.Now({}, {})
        self.listeners: dict[str, int] = {}
        self.closing = False

    def seat(self, token: str) -> Seat | None:
        given = token.encode(errors="replace")
        return next(
            (
                seat
                for known, seat in self.now.seats.items()
                if hmac.compare_digest(known.encode(), given)
            ),
            None,
        )

    async def refresh(self) -> None:
        if now := await self._watcher.ask(self._look):
            self.now = now
            self._wake()

    async def watch(self) -> None:
        complaint = ""
        while True:
            await asyncio.sleep(POLL_SECONDS)
            try:
                await self.refresh()
                complaint = ""
            except Refusal as refusal:
                # A database may be restarting. The pages keep the last table meanwhile.
                if refusal.cause != complaint:
                    logging.getLogger(__name__).warning("%s", complaint := refusal.cause)

    async def stream(self, token: str) -> AsyncIterator[bytes]:
        """Each message is the whole table, so a page that reconnects has caught up at once."""
        sent = None
        self.listeners[token] = self.listeners.get(token, 0) + 1
        try:
            yield b"retry: 500\n\n"
            while (seat := self.seat(token)) and not self.closing:
                changed, update = self._changed, self.now.updates[seat.key]
                yield (
                    b"event: alive\ndata:\n\n"
                    if update is sent
                    else b"data: " + msgspec.json.encode(update) + b"\n\n"
                )
                sent = update
                with suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), KEEP_ALIVE_SECONDS)
        finally:
            self.listeners[token] -= 1

    def dismiss(self) -> None:
        """End every stream, so that the server can stop."""
        self.closing = True
        self._wake()

    def close(self) -> None:
        for clerk in (self._watcher, self.writer, self.reader):
            clerk.close()

    def _wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    def _look(self, campaign: Campaign) -> views.Now | None:
        seen = campaign.entry().hash, campaign.kept(links.KEPT)
        if seen == self._seen:
            return None
        now, self._seen = views.now(campaign), seen
        return now
