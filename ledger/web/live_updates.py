"""Keeps one campaign's live table drawn for the open pages, and streams each change to them.

The live table is the main page, and a seat is the role that a visitor's link (secret URL) grants. A
stream is one page's connection for server-sent events. Other modules call a `LiveTable` a room.
"""

import asyncio
import hmac
import time
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from contextvars import ContextVar
from functools import partial
from typing import NamedTuple, TypeVar

import msgspec
from starlette.exceptions import HTTPException

from ledger.campaign import Campaign, Gone
from ledger.core.commands import Reseal
from ledger.core.operator_log import warn
from ledger.core.refusals import Damaged, Refusal
from ledger.hosting import CampaignPool, CampaignWorker
from ledger.web import links, live_table, templating
from ledger.web.damage_check import DamageCheck
from ledger.web.links import Seat
from ledger.web.view_drawer import Update

R = TypeVar("R")

KEEP_ALIVE = b"event: alive\ndata:\n\n"
KEEP_ALIVE_SECONDS = 10
# A seat is drawn after each write until this long after a page last asked for it.
WATCHED_SECONDS = 2.5 * KEEP_ALIVE_SECONDS
LINK_CLOSED = "This link no longer opens anything. Ask the GM for your link."


class _Drawing(NamedTuple):
    """The rendered table, with the receipt and the links to tell when it is stale."""

    now: live_table.RenderedTable
    receipt: str = ""
    stored_links: bytes | None = None

    def is_outdated(self, campaign: Campaign) -> bool:
        if campaign.receipt() != self.receipt:
            return True
        return campaign.kept(links.STORAGE_KEY) != self.stored_links

    def current_seats(self, campaign: Campaign) -> dict[str, Seat]:
        def read() -> dict[str, Seat]:
            return links.seats(campaign) if self.is_outdated(campaign) else self.now.seats

        try:
            return campaign.atomically(read)
        except Damaged:
            # The characters cannot be read, but an audit must open for links that still stand.
            if campaign.kept(links.STORAGE_KEY) != self.stored_links:
                raise
            return self.now.seats


_BLANK = _Drawing(live_table.RenderedTable({}, {}))


class _Workers(NamedTuple):
    writer: CampaignWorker
    reader: CampaignWorker
    spare: CampaignWorker


class _Visitor(NamedTuple):
    token: str
    seat: Seat | None


# Whoever sent the request that is being handled.
_visitor: ContextVar[_Visitor] = ContextVar("visitor")


class _LinkCheckingWorker:
    """Checks the visitor's link again, on the same open campaign that it then works with.

    `LiveTable` polls, so it sees a change a moment late. By then the link may have been renewed, or
    the file may have been replaced by another campaign.
    """

    def __init__(self, worker: CampaignWorker, drawing: Callable[[], _Drawing]) -> None:
        self.location = worker.location
        self._worker = worker
        self._current_drawing = drawing

    async def run(self, work: Callable[[Campaign], R]) -> R:
        visitor = _visitor.get()
        drawing = self._current_drawing()

        def check_link_and_work(campaign: Campaign) -> R:
            seats = drawing.current_seats(campaign)
            if visitor.token not in seats:
                raise HTTPException(404, LINK_CLOSED)
            if seats[visitor.token] != visitor.seat:
                raise Refusal("your character has just been changed.", "Try again.")
            return work(campaign)

        return await self._worker.run(check_link_and_work)


class LiveTable:
    """One campaign's live table, shared by all of the pages that are open on it."""

    def __init__(
        self,
        pool: CampaignPool,
        name: str,
        known_seats: dict[str, Seat],
        on_seats_changed: Callable[[dict[str, Seat]], None],
    ) -> None:
        """`on_seats_changed` is given the seats by token, or none if the campaign is gone.

        `known_seats` were read earlier. They are used only to warn of damage that hides the seats.
        """
        # With three workers, neither a long replay nor a waiting write holds up the live table.
        self._workers = _Workers(*(CampaignWorker(pool, name) for _ in _Workers._fields))
        self.writer = _LinkCheckingWorker(self._workers.writer, lambda: self._drawing)
        self.reader = _LinkCheckingWorker(self._workers.reader, lambda: self._drawing)
        self._drawing_lock = asyncio.Lock()
        self._on_seats_changed = on_seats_changed
        self._stored_name = name
        self._known_seats = known_seats
        self._table_drawer = live_table.TableDrawer()
        self._drawing = _BLANK
        self._watched_until: dict[str, float] = {}  # by seat key
        self._damage_check = DamageCheck()
        self._damaged_entry = 0
        self._changed = asyncio.Event()
        self._is_closing = False

    @property
    def now(self) -> live_table.RenderedTable:
        """Return the live table as it was last drawn."""
        return self._drawing.now

    @property
    def name(self) -> str:
        """Return the campaign's name, as far as a drawing has shown it."""
        names = (str(update["name"]) for update in self.now.updates.values())
        return next(names, live_table.UNKNOWN_NAME)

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

    async def update_for(self, seat: Seat) -> Update:
        """Return all that a seat's page shows, first drawing it if nobody was watching it."""
        self._watched_until[seat.key] = time.monotonic() + WATCHED_SECONDS
        if seat.key not in self.now.updates:
            with suppress(Damaged):
                await self.refresh()
        if not any(each.key == seat.key for each in self.now.seats.values()):
            raise HTTPException(404, LINK_CLOSED)
        update = self.now.updates.get(seat.key) or live_table.blank_update(self.now.seats)
        warning = ""
        if self._damaged_entry:
            warning = templating.render("damage_warning.html", seat=seat, entry=self._damaged_entry)
        return update | {"warning": warning}

    async def refresh(self, newcomer: str = "") -> None:
        """Draw the table again if the campaign has changed, and send it to the open pages.

        `newcomer` is a visitor's token that is not yet in `self.now.seats`.
        """

        def draw(campaign: Campaign) -> _Drawing | None:
            # In one transaction, every seat's page shows the same entry.
            return campaign.atomically(partial(self._draw_if_changed, campaign, newcomer))

        try:
            drawing = await self._run_drawer(draw)
        except Gone:
            self._known_seats = {}
            self._show(_BLANK)
            for worker in self._workers:
                worker.release()
            raise
        except Damaged as damage:
            if self._drawing is _BLANK:
                self._drawing = _Drawing(live_table.RenderedTable(self._known_seats, {}))
            self._warn_of(damage)
            raise
        if drawing:
            self._show(drawing)
            if drawing.now.damage:
                self._warn_of(drawing.now.damage)

    async def look_for_damage(self) -> float:
        """Check some more of the log if a page is open, and return the processor time it took.

        Pages are warned of a bad entry, until a whole pass finds none and the table can be drawn.
        """

        def step(campaign: Campaign) -> tuple[bool, float]:
            started = time.thread_time()
            return self._damage_check.step(campaign), time.thread_time() - started

        if not self._watched_keys():
            return 0
        try:
            has_passed, seconds = await self._run_drawer(step)
        except Damaged as damage:
            self._warn_of(damage)
            # The entry that the pages were warned of may have been put right, but not this one.
            self._set_damaged_entry(damage.entry)
            raise
        if has_passed and self._damaged_entry:
            self._forget_entries()
            self._drawing = self._drawing._replace(receipt="")
            await self.refresh()
            if not self.now.damage:
                self._set_damaged_entry(0)
        return seconds

    async def stream(self, token: str) -> AsyncIterator[bytes]:
        """Yield server-sent events for one page, until its link or the room is closed.

        The first message is the whole table, so a page that reconnects is up to date at once. Each
        later one has the entry's number, and whatever else differs from what was sent before.
        """
        sent: Update = {}
        keep_alive_at = 0.0
        yield b"retry: 500\n\n"
        while (seat := self.seat(token)) and not self._is_closing:
            # Read `self._changed` before waiting for anything, or a change would be missed.
            changed = self._changed
            try:
                update = await self.update_for(seat)
            except (Refusal, HTTPException):
                return  # The page then polls, and so learns what is wrong.
            if self.seat(token) is None:
                return
            changes = {key: new for key, new in update.items() if sent.get(key, ...) != new}
            if changes or time.monotonic() >= keep_alive_at:
                yield _message({"entry": update["entry"]} | changes) if changes else KEEP_ALIVE
                sent = update
                keep_alive_at = time.monotonic() + KEEP_ALIVE_SECONDS
            with suppress(TimeoutError):
                async with asyncio.timeout(keep_alive_at - time.monotonic()):
                    await changed.wait()

    def end_streams(self) -> None:
        """End every page's stream, so that the server can stop."""
        self._is_closing = True
        self._wake_streams()

    async def _run_drawer(self, work: Callable[[Campaign], R]) -> R:
        """Run `work` on the writer, which has the latest state at hand, unless that is busy."""
        async with self._drawing_lock:
            writer = self._workers.writer
            return await (self._workers.spare if writer.is_busy else writer).run(work)

    def _wake_streams(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    def _show(self, drawing: _Drawing) -> None:
        old_seats = self.now.seats
        self._drawing = drawing
        if self.now.seats != old_seats or not self.now.seats:
            self._on_seats_changed(self.now.seats)
        self._wake_streams()

    def _warn_of(self, damage: Damaged) -> None:
        if not self._damaged_entry:
            warn(f"in {self._stored_name}, {damage.cause} {damage.hint}")
            self._set_damaged_entry(damage.entry)

    def _set_damaged_entry(self, number: int) -> None:
        if number != self._damaged_entry:
            self._damaged_entry = number
            self._forget_entries()
            self._wake_streams()

    def _forget_entries(self) -> None:
        """Drop what the workers remember, since an audit has to show an entry as it is stored."""
        for worker in self._workers:
            worker.start_afresh()

    def _watched_keys(self) -> set[str]:
        # The drawer's thread calls this too, so it reads from a copy.
        deadlines = self._watched_until.copy()
        return {key for key, until in deadlines.items() if until > time.monotonic()}

    def _draw_if_changed(self, campaign: Campaign, newcomer: str) -> _Drawing | None:
        watched = self._watched_keys()
        if _needs_new_seal(campaign, newcomer):
            campaign.do(Reseal())
        seats, still_right = self.now.seats, self.now.updates
        is_outdated = self._drawing.is_outdated(campaign)
        if is_outdated:
            seats, still_right = links.seats(campaign), {}
        undrawn = watched - still_right.keys()
        wanted = [seat for seat in seats.values() if seat.key in undrawn]
        if not (is_outdated or wanted):
            return None
        drawn = self._table_drawer.draw(campaign, seats, wanted)
        now = drawn._replace(updates=still_right | drawn.updates)
        # Reading the seats may have stored new links, so read those afterwards.
        return _Drawing(now, campaign.receipt(), campaign.kept(links.STORAGE_KEY))


def _message(changes: Update) -> bytes:
    return b"data: " + msgspec.json.encode(changes) + b"\n\n"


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
