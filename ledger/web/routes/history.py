"""The URLs of the pages that look back: Recap, Replay, Log, Luck, Ask and an entry's audit."""

from functools import partial

from starlette.requests import Request
from starlette.responses import (
    HTMLResponse,
    Response,
)

from ledger.web import (
    downloads,
    history_pages,
    links,
    questions,
    recap_page,
    replay_page,
)
from ledger.web.links import Seat
from ledger.web.routes.area import Area, Handlers, number_of, require, text_of, token_of


class LookingBack(Area):
    def gets(self) -> Handlers:
        return {
            "recap": self._recap_page,
            "recap-file": self._recap_file,
            "backup": self._backup,
            "replay": self._replay_page,
            "audit": self._audit_page,
            "log": self._log_page,
            "luck": self._luck_page,
            "ask": self._ask_page,
        }

    async def _recap_page(self, request: Request, seat: Seat) -> Response:
        number = number_of(request, "session")
        return await self.page(seat, partial(recap_page.page, number=number))

    async def _recap_file(self, request: Request, seat: Seat) -> Response:
        number = number_of(request, "session")
        task = partial(recap_page.file, number=number)
        html = await self.run_query(request, seat, task, is_heavy=True)
        name = await self.tasks.read(seat, partial(recap_page.name_of_file, number=number))
        return HTMLResponse(html, headers=downloads.saved_as(name))

    async def _backup(self, request: Request, seat: Seat) -> Response:
        require(seat.is_gm)
        self.count_a_read(seat)
        return await downloads.backup(self.tasks, token_of(request))

    async def _replay_page(self, request: Request, seat: Seat) -> Response:
        options = replay_page.Options(
            session=number_of(request, "session"),
            first_entry=number_of(request, "from"),
            part=number_of(request, "part") or 1,
            at=number_of(request, "at"),
            as_played=text_of(request, "past") == "played",
        )
        return await self.page(seat, partial(replay_page.page, options=options))

    async def _audit_page(self, request: Request, seat: Seat) -> Response:
        number = number_of(request, "entry") or 0
        self.count_a_read(seat)
        # An audit has to open even if the player's character cannot be read. It is the same for
        # every player, so it is read with the watchers' view.
        viewer = seat if seat.is_gm else Seat(links.WATCH, "")
        html = await self.tasks.read(
            viewer, lambda view, _: history_pages.audit(view, seat, number)
        )
        return HTMLResponse(html)

    async def _log_page(self, request: Request, seat: Seat) -> Response:
        task = partial(
            history_pages.log,
            before=number_of(request, "before"),
            find=text_of(request, "find"),
            who=text_of(request, "who"),
        )
        return await self.page(seat, task)

    async def _luck_page(self, request: Request, seat: Seat) -> Response:
        session = number_of(request, "session")
        return await self.page(seat, partial(history_pages.luck, session=session))

    async def _ask_page(self, request: Request, seat: Seat) -> Response:
        line = text_of(request, "line").strip()
        is_heavy = await self.room.writer.run(partial(questions.is_heavy, line=line))
        task = partial(questions.page, line=line)
        return HTMLResponse(await self.run_query(request, seat, task, is_heavy=is_heavy))
