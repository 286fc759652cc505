"""The URLs of the live table: its updates, its dialogs, and the commands that it sends."""

from functools import cached_property, partial

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import (
    HTMLResponse,
    JSONResponse,
    Response,
    StreamingResponse,
)

from ledger.core.envelope import digest
from ledger.core.refusals import Refusal
from ledger.replies import Question
from ledger.web import (
    dialogs,
    form_preview,
    live_table,
    questions,
    submit,
)
from ledger.web.forms import Tap
from ledger.web.links import Seat
from ledger.web.rate_limit import RateLimiter
from ledger.web.routes.area import Area, Handlers, require, require_within, text_of, token_of


class Play(Area):
    @cached_property
    def _preview_limit(self) -> RateLimiter:
        return RateLimiter(per_second=10, burst=60)

    def gets(self) -> Handlers:
        return {
            "": self._live_page,
            "stream": self._update_stream,
            "now": self._latest_update,
            "form": self._form_dialog,
            "sheet": self._sheet_dialog,
            "text": self._text_dialog,
            "commands": self._search_results,
        }

    def posts(self) -> Handlers:
        return {"act": self._act}

    def posts_that_read(self) -> Handlers:
        # A form may hold a secret, so it must stay out of the address, which a proxy would log.
        return {"preview": self._form_preview}

    async def _live_page(self, request: Request, seat: Seat) -> Response:
        return HTMLResponse(live_table.page(seat, await self.room.update_for(seat)))

    async def _update_stream(self, request: Request, seat: Seat) -> Response:
        return StreamingResponse(
            self.room.stream(token_of(request)), media_type="text/event-stream"
        )

    async def _latest_update(self, request: Request, seat: Seat) -> Response:
        try:
            update = msgspec.json.encode(await self.room.update_for(seat))
        except Refusal:
            # The page would take the usual status of a refusal to mean that its link is closed.
            raise HTTPException(503, "This table cannot be reached just now.") from None
        # A page without server-sent events polls every second, and usually nothing has changed.
        etag = f'"{digest(update)[:32]}"'
        if etag in request.headers.get("If-None-Match", ""):
            return Response(status_code=304, headers={"ETag": etag})
        return Response(update, headers={"ETag": etag}, media_type="application/json")

    async def _form_dialog(self, request: Request, seat: Seat) -> Response:
        require(seat.can_act)
        tap = msgspec.json.decode(text_of(request, "tap"), type=Tap)
        return HTMLResponse(await self.tasks.read_quickly(seat, partial(dialogs.form, tap=tap)))

    async def _form_preview(self, request: Request, seat: Seat) -> Response:
        require(seat.can_act)
        require_within(self._preview_limit, seat)
        form = msgspec.json.decode(await request.body(), type=form_preview.Request)
        task = partial(form_preview.preview, request=form)
        return JSONResponse(await self.tasks.read_quickly(seat, task))

    async def _text_dialog(self, request: Request, seat: Seat) -> Response:
        task = partial(dialogs.text, listing=request.query_params.getlist("of"))
        return HTMLResponse(await self.tasks.read_quickly(seat, task))

    async def _sheet_dialog(self, request: Request, seat: Seat) -> Response:
        task = partial(dialogs.sheet, key=text_of(request, "of"))
        return HTMLResponse(await self.tasks.read_quickly(seat, task))

    async def _search_results(self, request: Request, seat: Seat) -> Response:
        require(seat.can_act)
        return HTMLResponse(await self.tasks.read_quickly(seat, dialogs.commands))

    async def _act(self, request: Request, seat: Seat) -> Response:
        require(seat.can_act)
        body = msgspec.json.decode(await request.body(), type=submit.Request)
        result = await self.tasks.write(seat, partial(submit.act, request=body))
        if not isinstance(result, Question):
            return JSONResponse(result)
        task = partial(questions.answer, question=result)
        report = await self.run_query(request, seat, task, is_heavy=result.query.heavy)
        return JSONResponse({"report": report})
