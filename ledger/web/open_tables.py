"""Takes each request to its link's table. A table is followed only while someone is at it."""

import asyncio
import logging
import re
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from ledger.core.refusals import Refusal
from ledger.hosting import pool
from ledger.web import links
from ledger.web.link_index import Directory
from ledger.web.live_updates import Room
from ledger.web.request_checks import Rate
from ledger.web.routes import NO_LINK

LINK = re.compile(r"/t/([^/]+)(.*)", re.DOTALL)
POLL_SECONDS = 0.1
RETRY_SECONDS = 1
ROUND_SECONDS = 10
# A link that is not known yet has the club looked over, but strangers cannot keep it at that.
SURVEY_SECONDS = 0.25
PATIENCE_SECONDS = 5
MOST_PAGES_ON_A_LINK = 200
MOST_PAGES = 5000
TOO_MANY = 429, "Too many requests. Wait a moment."
NOT_NOW = 503, "This table cannot be opened just now. Tell the GM."


class _Table:
    """A room, and what the lobby knows of it."""

    def __init__(self, room: Room, app: ASGIApp) -> None:
        self.room, self.app = room, app
        self.mark: object = None
        self.following: asyncio.Task[None] | None = None
        self.requests = 0
        self.left = time.monotonic()


class Lobby:
    def __init__(self, directory: Directory, app_for: Callable[[Room], ASGIApp]) -> None:
        self._directory, self._club, self._app_for = directory, directory.club, app_for
        self._tables: dict[str, _Table] = {}
        self._pages: Counter[str] = Counter()
        # Behind a proxy everyone has one address, so only those without a link are counted by it.
        self._by_link, self._by_address = Rate(50, burst=500), Rate(10, burst=100)
        self._asked = asyncio.Event()
        self._surveyed = asyncio.Event()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        found = LINK.fullmatch(scope["path"])
        token, rest = found.groups() if found else ("", "")
        if fault := await self._serve(token, rest == "/stream", scope, receive, send):
            response = PlainTextResponse(fault[1], fault[0], {"Connection": "close"})
            await response(scope, receive, send)

    async def run(self) -> None:
        await asyncio.gather(self._watch(), self._make_rounds())

    def dismiss(self) -> None:
        for table in self._tables.values():
            table.room.dismiss()

    async def _serve(
        self, token: str, is_page: bool, scope: Scope, receive: Receive, send: Send
    ) -> tuple[int, str] | None:
        if self._directory.name_for(token) is None:
            if not self._by_address.allows((scope.get("client") or ("",))[0]):
                return TOO_MANY
            if len(token) == links.TOKEN_LENGTH and not await self._look_for_new_links():
                return NOT_NOW
        if (name := self._directory.name_for(token)) is None:
            return 404, NO_LINK
        if not self._by_link.allows(token):
            return TOO_MANY
        if is_page and self._pages[token] >= MOST_PAGES_ON_A_LINK:
            return 429, f"This link is open in {MOST_PAGES_ON_A_LINK} places already."
        if is_page and self._pages.total() >= MOST_PAGES:
            return 503, f"This server has {MOST_PAGES:,} pages open already."
        table = self._table(name)
        # Counted before anything is awaited, so that those who come together cannot all get in.
        self._pages[token] += is_page
        table.requests += 1
        try:
            if not table.room.seat(token) and not await self._refresh(name, table, token):
                return NOT_NOW if self._directory.name_for(token) else (404, NO_LINK)
            table.room.admit(token)
            await table.app(scope, receive, send)
            return None
        finally:
            self._pages[token] -= is_page
            table.requests -= 1
            table.left = time.monotonic()

    def _table(self, name: str) -> _Table:
        if name not in self._tables:
            room = Room(self._club, name, partial(self._directory.record, name))
            self._tables[name] = _Table(room, self._app_for(room))
        return self._tables[name]

    async def _look_for_new_links(self) -> bool:
        """A character may have joined, or a link been renewed, through another program."""
        self._asked.set()
        with suppress(TimeoutError):
            return await asyncio.wait_for(self._surveyed.wait(), PATIENCE_SECONDS)
        return False

    async def _make_rounds(self) -> None:
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._asked.wait(), ROUND_SECONDS)
            # Whoever asks from here on waits for the next round, which will see their link.
            surveyed, self._surveyed = self._surveyed, asyncio.Event()
            self._asked.clear()
            followed = set(self._tables)
            try:
                await asyncio.to_thread(self._directory.survey, followed)
                # A table that opened meanwhile may know newer links than the survey read.
                for name in self._tables.keys() - followed:
                    if seats := self._tables[name].room.now.seats:
                        self._directory.record(name, seats)
                await self._notice()
            except Refusal as refusal:
                self._directory.complain("", refusal)
            if following := [each.following for each in self._tables.values() if each.following]:
                await asyncio.wait(following, timeout=SURVEY_SECONDS)
            surveyed.set()
            self._let_go()
            await asyncio.sleep(SURVEY_SECONDS)

    def _let_go(self) -> None:
        for name, table in list(self._tables.items()):
            if not table.requests and time.monotonic() - table.left > pool.IDLE_SECONDS:
                del self._tables[name]
        self._pages = +self._pages
        self._club.tidy()

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            try:
                await self._notice()
            except Refusal as refusal:
                # A database may be restarting. The pages keep the last table meanwhile.
                self._directory.complain("", refusal)

    async def _notice(self) -> None:
        """One question tells which of all the tables have changed."""
        if not (tables := dict(self._tables)):
            return
        marks = await asyncio.to_thread(self._club.marks, list(tables), links.KEPT)
        self._directory.recovered("")
        for name, table in tables.items():
            if marks[name] != table.mark and not table.following:
                table.following = asyncio.create_task(self._follow(name, table, marks[name]))

    async def _follow(self, name: str, table: _Table, mark: object) -> None:
        if await self._refresh(name, table):
            table.mark = mark
        else:
            await asyncio.sleep(RETRY_SECONDS)
        table.following = None

    async def _refresh(self, name: str, table: _Table, newcomer: str = "") -> bool:
        try:
            await table.room.refresh(newcomer)
        except Refusal as refusal:
            self._directory.complain(name, refusal)
            return False
        except Exception:
            # A fault that one campaign brings out must not stop the others.
            logging.getLogger("ledger").exception("%s cannot be drawn.", name)
            return False
        self._directory.recovered(name)
        return True
