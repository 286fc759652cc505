"""Routes each request to the campaign that its link (a URL with a secret token) opens.

Here a table is one campaign's `LiveTable` and ASGI app, which are kept only while they are in use.
A page is counted for as long as its stream of server-sent events is connected.
"""

import asyncio
import logging
import re
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from starlette.types import ASGIApp, Receive, Scope, Send

from ledger.core.refusals import Refusal
from ledger.hosting import ChangePoller, Subscription, pool
from ledger.web import links
from ledger.web.link_index import EVERY_CAMPAIGN, LinkIndex
from ledger.web.live_updates import LiveTable
from ledger.web.rate_limit import RateLimiter
from ledger.web.request_checks import Rejection
from ledger.web.responses import NO_LINK

LINK_PATH = re.compile(r"/t/([^/]+)(.*)", re.DOTALL)
POLL_SECONDS = 0.1
RETRY_SECONDS = 1
# A survey scans for new campaigns and new links. An unknown link triggers an early survey, but
# surveys are throttled, so that strangers cannot keep the server busy with them.
SURVEY_INTERVAL_SECONDS = 10
MIN_SURVEY_INTERVAL_SECONDS = 0.25
SURVEY_TIMEOUT_SECONDS = 5
# However many tables are open, looking for altered entries takes at most this share of a core.
CHECK_SHARE = 0.02
CHECK_INTERVAL_SECONDS = 0.2
# A check that fails counts as having taken this long.
FAILED_CHECK_SECONDS = 0.01
MAX_PAGES_PER_LINK = 200
MAX_PAGES = 5000

TOO_MANY = Rejection(429, "Too many requests. Wait a moment.")
UNAVAILABLE = Rejection(503, "This table cannot be opened just now. Tell the GM.")
NOT_FOUND = Rejection(404, NO_LINK)


@dataclass
class _OpenTable:
    room: LiveTable
    app: ASGIApp
    subscription: Subscription
    active_requests: int = 0
    last_used: float = field(default_factory=time.monotonic)


class TableRouter:
    """The ASGI app in front of all tables. `app_for` makes the app behind one table's links."""

    def __init__(self, index: LinkIndex, app_for: Callable[[LiveTable], ASGIApp]) -> None:
        self._index = index
        self._app_for = app_for
        self._poller = ChangePoller(index.pool, links.STORAGE_KEY, self._report_poll)
        self._tables: dict[str, _OpenTable] = {}
        self._pages_by_token: Counter[str] = Counter()
        self._rate_by_link = RateLimiter(50, burst=500)
        # Behind a proxy everyone has one address, so this limit is only for unknown links.
        self._rate_by_address = RateLimiter(10, burst=100)
        self._survey_wanted = asyncio.Event()
        self._next_survey_done = asyncio.Event()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = LINK_PATH.fullmatch(scope["path"])
        token, rest = path.groups() if path else ("", "")
        rejection = await self._serve(token, rest == "/stream", scope, receive, send)
        if rejection:
            await rejection.response(scope)(scope, receive, send)

    async def run(self) -> None:
        """Keep the open tables and the index of links up to date, until this is cancelled."""
        await asyncio.gather(self._poll_forever(), self._survey_forever(), self._check_forever())

    def end_streams(self) -> None:
        """End every page's stream, so that the server can stop."""
        for table in self._tables.values():
            table.room.end_streams()

    def close_table(self, name: str) -> None:
        """Stop following a campaign. Its pages lose their streams, and have to be let in again."""
        if table := self._tables.pop(name, None):
            self._poller.unsubscribe(table.subscription)
            table.room.end_streams()

    async def _serve(
        self, token: str, is_stream: bool, scope: Scope, receive: Receive, send: Send
    ) -> Rejection | None:
        """Pass a request to its table, or return why it was turned away."""
        if self._index.name_for(token) is None:
            address = scope["client"][0] if scope.get("client") else ""
            if not self._rate_by_address.allows(address):
                return TOO_MANY
            # Another program may have just added a character or renewed a link.
            if len(token) == links.TOKEN_LENGTH and not await self._wait_for_survey():
                return UNAVAILABLE
        name = self._index.name_for(token)
        if name is None:
            return NOT_FOUND
        if not self._rate_by_link.allows(token):
            return TOO_MANY
        if is_stream and self._pages_by_token[token] >= MAX_PAGES_PER_LINK:
            return Rejection(429, f"This link is open in {MAX_PAGES_PER_LINK} places already.")
        if is_stream and self._pages_by_token.total() >= MAX_PAGES:
            return Rejection(503, f"This server has {MAX_PAGES:,} pages open already.")

        table = self._open_table(name)
        # Count before awaiting anything, or requests that come together could all pass the limits.
        new_pages = 1 if is_stream else 0
        self._pages_by_token[token] += new_pages
        table.active_requests += 1
        try:
            is_read = table.room.seat(token) or await self._refresh(name, table.room, token)
            # A damaged campaign cannot be drawn, but its seats are let in to be warned.
            if not (is_read or table.room.seat(token)):
                return UNAVAILABLE if self._index.name_for(token) else NOT_FOUND
            table.room.admit(token)
            await table.app(scope, receive, send)
            return None
        finally:
            self._pages_by_token[token] -= new_pages
            table.active_requests -= 1
            table.last_used = time.monotonic()

    def _open_table(self, name: str) -> _OpenTable:
        if name not in self._tables:
            record = partial(self._index.record, name)
            room = LiveTable(self._index.pool, name, self._index.seats_of(name), record)
            subscription = self._poller.subscribe(name, partial(self._catch_up, name, room))
            self._tables[name] = _OpenTable(room, self._app_for(room), subscription)
        return self._tables[name]

    def _close_idle_tables(self) -> None:
        for name, table in list(self._tables.items()):
            is_idle = time.monotonic() - table.last_used > pool.IDLE_SECONDS
            if is_idle and not table.active_requests:
                self.close_table(name)
        # A Counter's unary plus drops the tokens whose count is zero.
        self._pages_by_token = +self._pages_by_token

    async def _wait_for_survey(self) -> bool:
        """Ask for a survey, and return whether it finished in time."""
        self._survey_wanted.set()
        with suppress(TimeoutError):
            return await asyncio.wait_for(self._next_survey_done.wait(), SURVEY_TIMEOUT_SECONDS)
        return False

    async def _poll_forever(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            await self._poller.poll()

    async def _survey_forever(self) -> None:
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._survey_wanted.wait(), SURVEY_INTERVAL_SECONDS)
            # Whoever asks from now on waits for the next survey, as this one may miss their link.
            this_survey_done = self._next_survey_done
            self._next_survey_done = asyncio.Event()
            self._survey_wanted.clear()
            await self._survey()
            this_survey_done.set()
            self._close_idle_tables()
            await asyncio.sleep(MIN_SURVEY_INTERVAL_SECONDS)

    async def _check_forever(self) -> None:
        """Look for altered entries in each open table in turn."""
        while True:
            await asyncio.sleep(CHECK_INTERVAL_SECONDS)
            for name, table in list(self._tables.items()):
                try:
                    seconds = await table.room.look_for_damage()
                except Refusal:
                    # The table itself reports damage, and its next drawing reports other faults.
                    seconds = FAILED_CHECK_SECONDS
                except Exception:
                    seconds = FAILED_CHECK_SECONDS
                    logging.getLogger("ledger").exception("%s cannot be checked.", name)
                await asyncio.sleep(seconds / CHECK_SHARE)

    async def _survey(self) -> None:
        """Update the link index. It reads closed campaigns itself, and open ones call `record`."""
        open_names = set(self._tables)
        try:
            await asyncio.to_thread(self._index.survey, open_names)
        except Refusal as refusal:
            self._index.warn_once(EVERY_CAMPAIGN, refusal)
        else:
            # A table that was opened meanwhile may know newer links than the survey read.
            for name in self._tables.keys() - open_names:
                if seats := self._tables[name].room.now.seats:
                    self._index.record(name, seats)
            await self._poller.poll()
        await self._poller.wait_for_catch_ups(MIN_SURVEY_INTERVAL_SECONDS)

    def _report_poll(self, failure: Refusal | None) -> None:
        # While polls fail, the pages keep showing their last update.
        if failure:
            self._index.warn_once(EVERY_CAMPAIGN, failure)
        else:
            self._index.clear_warning(EVERY_CAMPAIGN)

    async def _catch_up(self, name: str, room: LiveTable) -> float | None:
        return None if await self._refresh(name, room) else RETRY_SECONDS

    async def _refresh(self, name: str, room: LiveTable, newcomer: str = "") -> bool:
        """Refresh a room, and return whether that worked. A failure is logged, and not raised."""
        try:
            await room.refresh(newcomer)
        except Refusal as refusal:
            self._index.warn_once(name, refusal)
            return False
        except Exception:
            # A bug that one campaign brings out must not stop the others.
            logging.getLogger("ledger").exception("%s cannot be drawn.", name)
            return False
        self._index.clear_warning(name)
        return True
