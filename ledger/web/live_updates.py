"""Keeps one table as it is now, for every page that is open, and tells them when it changes."""

import asyncio
import hmac
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from contextvars import ContextVar
from functools import partial
from typing import NamedTuple, TypeVar

import msgspec
from starlette.exceptions import HTTPException

from ledger.campaign import Campaign, Gone
from ledger.core.commands import Reseal
from ledger.core.refusals import Refusal
from ledger.hosting import CampaignPool, CampaignWorker
from ledger.web import links, live_table
from ledger.web.links import Seat

R = TypeVar("R")
# The newest entry's hash and the stored links. While they stay the same, so does every page.
Version = tuple[str, bytes | None]

KEEP_ALIVE_SECONDS = 10
CLOSED = "This link no longer opens anything. Ask the GM for your link."
UNSEEN: Version = ("", None)


class _Visitor(NamedTuple):
    token: str
    seat: Seat | None


_visitor: ContextVar[_Visitor] = ContextVar("visitor")


class _CheckingClerk(CampaignWorker):
    """Checks the visitor's link on the very campaign that it then works with.

    A room learns of a change a moment late, and by then its file may be another campaign.
    """

    def __init__(self, club: CampaignPool, name: str, room: "Room") -> None:
        super().__init__(club, name)
        self._room = room

    async def ask(self, work: Callable[[Campaign], R]) -> R:
        visitor, version, known = _visitor.get(), self._room.version, self._room.now.seats

        def checked(campaign: Campaign) -> R:
            seats = known if _version(campaign) == version else links.seats(campaign)
            if visitor.token not in seats:
                raise HTTPException(404, CLOSED)
            if seats[visitor.token] != visitor.seat:
                raise Refusal("your character has just been changed.", "Try again.")
            return work(campaign)

        return await super().ask(checked)


def _version(campaign: Campaign) -> Version:
    return campaign.entry().hash, campaign.kept(links.KEPT)


class Room:
    def __init__(
        self, club: CampaignPool, name: str, seated: Callable[[dict[str, Seat]], None]
    ) -> None:
        """`seated` is told the seats, by token, whenever they change."""
        # Apart, so that neither a long replay nor a waiting write holds up the live table.
        self._watcher = CampaignWorker(club, name)
        self.writer, self.reader = (_CheckingClerk(club, name, self) for _ in range(2))
        self._seated = seated
        self.version = UNSEEN
        self._changed = asyncio.Event()
        self.now = live_table.Now({}, {})
        self.closing = False

    def admit(self, token: str) -> None:
        """Have the rest of this request's work done for this link alone."""
        _visitor.set(_Visitor(token, self.seat(token)))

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

    async def refresh(self, newcomer: str = "") -> None:
        """`newcomer` is the token of a visitor whom the room does not know yet."""

        def look(campaign: Campaign) -> tuple[Version, live_table.Now] | None:
            # As one piece of work, every seat's page is of the same entry.
            return campaign.atomically(partial(self._look, campaign, newcomer))

        try:
            change = await self._watcher.ask(look)
        except Gone:
            self._show(UNSEEN, live_table.Now({}, {}))
            self.writer.let_go()
            self.reader.let_go()
            raise
        if change:
            self._show(*change)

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

    def _show(self, version: Version, now: live_table.Now) -> None:
        before, self.version, self.now = self.now, version, now
        if now.seats != before.seats or not now.seats:
            self._seated(now.seats)
        self._wake()

    def _look(self, campaign: Campaign, newcomer: str) -> tuple[Version, live_table.Now] | None:
        # A phone can only name a draw that was sealed beforehand. But a copy waits until someone
        # comes to it, since it may be only a backup, or be in play on another machine.
        if campaign.next_draw() is None and (
            campaign.is_put_back() or (newcomer and newcomer in links.seats(campaign))
        ):
            campaign.do(Reseal())
        version = _version(campaign)
        return None if version == self.version else (version, live_table.now(campaign))
