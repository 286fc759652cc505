"""Keeps one campaign's live table drawn for every seat, and streams each change to open pages.

The live table is the main page, and a seat is the role that a visitor's link (secret URL) grants. A
stream is one page's connection for server-sent events. Other modules call a `LiveTable` a room.
"""

import asyncio
import hmac
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from contextvars import ContextVar
from functools import partial
from typing import NamedTuple, TypeVar

import msgspec
from starlette.exceptions import HTTPException

from ledger.campaign import Campaign, Gone, Replaced
from ledger.core.commands import Reseal
from ledger.core.refusals import Refusal
from ledger.hosting import CampaignPool, CampaignWorker
from ledger.web import links, live_table
from ledger.web.links import Seat

R = TypeVar("R")

KEEP_ALIVE_SECONDS = 10
LINK_CLOSED = "This link no longer opens anything. Ask the GM for your link."


class _Drawing(NamedTuple):
    """The page rendered for every seat, with the receipt and the links to tell when it is stale."""

    now: live_table.RenderedTable
    receipt: str = ""
    stored_links: bytes | None = None

    def is_outdated(self, campaign: Campaign) -> bool:
        if not self.receipt or campaign.kept(links.STORAGE_KEY) != self.stored_links:
            return True
        try:
            return bool(campaign.follow(after=self.receipt).poll(limit=1))
        except Replaced:
            return True


_BLANK = _Drawing(live_table.RenderedTable({}, {}))


class _Visitor(NamedTuple):
    token: str
    seat: Seat | None


# Whoever sent the request that is being handled.
_visitor: ContextVar[_Visitor] = ContextVar("visitor")


class _LinkCheckingWorker(CampaignWorker):
    """Checks the visitor's link again, on the same open campaign that it then works with.

    `LiveTable` polls, so it sees a change a moment late. By then the link may have been renewed, or
    the file may have been replaced by another campaign.
    """

    def __init__(self, pool: CampaignPool, name: str, drawing: Callable[[], _Drawing]) -> None:
        super().__init__(pool, name)
        self._current_drawing = drawing

    async def run(self, work: Callable[[Campaign], R]) -> R:
        visitor = _visitor.get()
        drawing = self._current_drawing()

        def check_link_and_work(campaign: Campaign) -> R:
            seats = links.seats(campaign) if drawing.is_outdated(campaign) else drawing.now.seats
            if visitor.token not in seats:
                raise HTTPException(404, LINK_CLOSED)
            if seats[visitor.token] != visitor.seat:
                raise Refusal("your character has just been changed.", "Try again.")
            return work(campaign)

        return await super().run(check_link_and_work)


class LiveTable:
    """One campaign's live table, shared by all of the pages that are open on it."""

    def __init__(
        self, pool: CampaignPool, name: str, on_seats_changed: Callable[[dict[str, Seat]], None]
    ) -> None:
        """`on_seats_changed` is given the seats by token, or none if the campaign is gone."""
        # With three workers, neither a long replay nor a waiting write holds up the live table.
        self._drawer = CampaignWorker(pool, name)
        self.writer = _LinkCheckingWorker(pool, name, lambda: self._drawing)
        self.reader = _LinkCheckingWorker(pool, name, lambda: self._drawing)
        self._on_seats_changed = on_seats_changed
        self._drawing = _BLANK
        self._changed = asyncio.Event()
        self._is_closing = False

    @property
    def now(self) -> live_table.RenderedTable:
        """Return the live table as it was last drawn."""
        return self._drawing.now

    def admit(self, token: str) -> None:
        """Make `writer` and `reader` check this link, for the rest of the current request."""
        _visitor.set(_Visitor(token, self.seat(token)))

    def seat(self, token: str) -> Seat | None:
        """Return the seat that a token opens. Tokens are compared in constant time."""
        given = token.encode(errors="replace")
        for known, seat in self.now.seats.items():
            if hmac.compare_digest(known.encode(), given):
                return seat
        return None

    async def refresh(self, newcomer: str = "") -> None:
        """Draw the table again if the campaign has changed, and send it to the open pages.

        `newcomer` is a visitor's token that is not yet in `self.now.seats`.
        """

        def draw(campaign: Campaign) -> _Drawing | None:
            # In one transaction, every seat's page shows the same entry.
            return campaign.atomically(partial(self._draw_if_changed, campaign, newcomer))

        try:
            drawing = await self._drawer.run(draw)
        except Gone:
            self._show(_BLANK)
            self.writer.release()
            self.reader.release()
            raise
        if drawing:
            self._show(drawing)

    async def stream(self, token: str) -> AsyncIterator[bytes]:
        """Yield server-sent events for one page, until its link or the room is closed.

        Each message is the whole table, so a page that reconnects is up to date at once.
        """
        last_sent = None
        yield b"retry: 500\n\n"
        while (seat := self.seat(token)) and not self._is_closing:
            # Read `self._changed` before yielding, or a change during the send would be missed.
            changed = self._changed
            update = self.now.updates[seat.key]
            if update is last_sent:
                yield b"event: alive\ndata:\n\n"
            else:
                yield b"data: " + msgspec.json.encode(update) + b"\n\n"
            last_sent = update
            with suppress(TimeoutError):
                async with asyncio.timeout(KEEP_ALIVE_SECONDS):
                    await changed.wait()

    def end_streams(self) -> None:
        """End every page's stream, so that the server can stop."""
        self._is_closing = True
        self._wake_streams()

    def _wake_streams(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    def _show(self, drawing: _Drawing) -> None:
        old_seats = self.now.seats
        self._drawing = drawing
        if self.now.seats != old_seats or not self.now.seats:
            self._on_seats_changed(self.now.seats)
        self._wake_streams()

    def _draw_if_changed(self, campaign: Campaign, newcomer: str) -> _Drawing | None:
        if _needs_new_seal(campaign, newcomer):
            campaign.do(Reseal())
        elif not self._drawing.is_outdated(campaign):
            return None
        now = live_table.render_for_every_seat(campaign)
        # Drawing may have stored new links, so read them afterwards.
        return _Drawing(now, campaign.receipt(), campaign.kept(links.STORAGE_KEY))


def _needs_new_seal(campaign: Campaign, newcomer: str) -> bool:
    """Return whether to reseal the dice now, because this copy has no next draw.

    A seal commits in advance to a series of draws (random numbers). A phone's roll says which draw
    it expects to use, so that draw must be sealed already.

    A copy is not resealed until someone opens one of its links, because it may be only a backup,
    or be in play on another machine.
    """
    if campaign.next_draw() is not None:
        return False
    return campaign.is_put_back() or (bool(newcomer) and newcomer in links.seats(campaign))
