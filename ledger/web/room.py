"""Keeps one table as it is now, for every page that is open, and tells them when it changes."""

import asyncio
import hmac
from collections.abc import AsyncIterator, Callable
from contextlib import suppress

import msgspec

from ledger.campaign import Campaign
from ledger.club import Clerk, Club
from ledger.core.commands import Reseal
from ledger.web import links, views
from ledger.web.links import Seat

KEEP_ALIVE_SECONDS = 10


class Room:
    def __init__(self, club: Club, name: str, seated: Callable[[dict[str, Seat]], None]) -> None:
        """`seated` is told the seats, by token, whenever they change."""
        # Apart, so that neither a long replay nor a waiting write holds up the live table.
        self._watcher, self.writer, self.reader = (Clerk(club, name) for _ in range(3))
        self._seated, self._reseals = seated, club.whole
        self._seen: tuple[str, bytes | None] = ("", None)
        self._changed = asyncio.Event()
        self.now = views.Now({}, {})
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
        # As one piece of work, every seat's page is of the same entry.
        found = await self._watcher.ask(lambda each: each.atomically(lambda: self._look(each)))
        if found:
            before, (self._seen, self.now) = self.now, found
            if self.now.seats != before.seats:
                self._seated(self.now.seats)
            self._wake()

    async def stream(self, token: str) -> AsyncIterator[bytes]:
        """Each message is the whole table, so a page that reconnects has caught up at once."""
        sent = None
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
                async with asyncio.timeout(KEEP_ALIVE_SECONDS):
                    await changed.wait()

    def dismiss(self) -> None:
        """End every stream, so that the server can stop."""
        self.closing = True
        self._wake()

    def _wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    def _look(self, campaign: Campaign) -> tuple[tuple[str, bytes | None], views.Now] | None:
        if self._reseals and not self.now.seats and campaign.next_draw() is None:
            # Not before someone comes to it, since a copy in the folder may be only a backup.
            campaign.do(Reseal())
        seen = campaign.entry().hash, campaign.kept(links.KEPT)
        return None if seen == self._seen else (seen, views.now(campaign))
