"""Maps each URL under a link, /t/TOKEN/..., to its handler. Every URL needs a valid token."""

import asyncio
import re
import tempfile
import time
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

import msgspec
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import (
    HTMLResponse,
    JSONResponse,
    RedirectResponse,
    Response,
    StreamingResponse,
)
from starlette.routing import Route

from ledger.campaign import Campaign
from ledger.core.envelope import digest
from ledger.core.refusals import Refusal
from ledger.replies import Question
from ledger.web import (
    dialogs,
    history_pages,
    library_page,
    links,
    links_page,
    live_table,
    questions,
    responses,
    submit,
)
from ledger.web.forms import Tap
from ledger.web.links import Seat
from ledger.web.live_updates import LiveTable
from ledger.web.rate_limit import RateLimiter
from ledger.web.request_runner import Task, TaskRunner
from ledger.workers import Workers

Handler = Callable[[Request, Seat], Awaitable[Response]]

MAX_NUMBER_DIGITS = 14
MAX_FILE_NAME_LENGTH = 60


class _RenewRequest(msgspec.Struct, forbid_unknown_fields=True):
    seat: str  # the key of the seat whose link is to be replaced


class Routes:
    """One table's handlers. `base_url` is the server's address, as it appears in links."""

    def __init__(self, room: LiveTable, workers: Workers, base_url: str) -> None:
        self._room = room
        self._base_url = base_url
        self._tasks = TaskRunner(room, workers)
        self._write_limit = RateLimiter(per_second=3, burst=30)
        self._read_limit = RateLimiter(per_second=5, burst=60)

    def app(self) -> Starlette:
        get_handlers = {
            "": self._live_page,
            "stream": self._update_stream,
            "now": self._latest_update,
            "static/{name}": self._static_file,
            "form": self._form_dialog,
            "sheet": self._sheet_dialog,
            "commands": self._search_results,
            "replay": self._replay_page,
            "audit": self._audit_page,
            "log": self._log_page,
            "luck": self._luck_page,
            "ask": self._ask_page,
            "library": self._library_page,
            "links": self._links_page,
        }
        post_handlers = {"act": self._act, "library": self._upload, "renew": self._renew_link}
        routes = [Route("/t/{token}", self._endpoint(self._add_trailing_slash))]
        for method, handlers in (("GET", get_handlers), ("POST", post_handlers)):
            for path, handler in handlers.items():
                routes.append(
                    Route(f"/t/{{token}}/{path}", self._endpoint(handler), methods=[method])
                )
        app = Starlette(routes=routes)
        # Starlette's redirects are absolute URLs, which would be wrong behind a proxy.
        app.router.redirect_slashes = False
        return app

    def _endpoint(self, handler: Handler) -> Callable[[Request], Awaitable[Response]]:
        """Wrap a handler, to find the link's seat first and to turn errors into responses."""

        async def endpoint(request: Request) -> Response:
            seat = self._room.seat(_token(request))
            if seat is None:
                raise HTTPException(404, responses.NO_LINK)
            if request.method == "POST":
                _require_within(self._write_limit, seat)
            try:
                return await handler(request, seat)
            except (msgspec.DecodeError, UnicodeError, RecursionError):
                raise HTTPException(400, "That request cannot be read.") from None
            except Refusal as refusal:
                if request.method == "POST":
                    return responses.refusal_as_json(refusal, seat)
                return responses.refusal_as_text(refusal, seat)

        return endpoint

    # The live table

    async def _add_trailing_slash(self, request: Request, seat: Seat) -> Response:
        return RedirectResponse(f"{_token(request)}/")

    async def _live_page(self, request: Request, seat: Seat) -> Response:
        return HTMLResponse(live_table.page(seat, self._room.now.updates[seat.key]))

    async def _update_stream(self, request: Request, seat: Seat) -> Response:
        return StreamingResponse(self._room.stream(_token(request)), media_type="text/event-stream")

    async def _latest_update(self, request: Request, seat: Seat) -> Response:
        update = msgspec.json.encode(self._room.now.updates[seat.key])
        # A page without server-sent events polls every second, and usually nothing has changed.
        etag = f'"{digest(update)[:32]}"'
        if etag in request.headers.get("If-None-Match", ""):
            return Response(status_code=304, headers={"ETag": etag})
        return Response(update, headers={"ETag": etag}, media_type="application/json")

    async def _static_file(self, request: Request, seat: Seat) -> Response:
        return responses.static_file(request.path_params["name"])

    # Dialogs

    async def _form_dialog(self, request: Request, seat: Seat) -> Response:
        _require(seat.can_act)
        tap = msgspec.json.decode(_text(request, "tap"), type=Tap)
        return HTMLResponse(await self._tasks.read_quickly(seat, partial(dialogs.form, tap=tap)))

    async def _sheet_dialog(self, request: Request, seat: Seat) -> Response:
        task = partial(dialogs.sheet, key=_text(request, "of"))
        return HTMLResponse(await self._tasks.read_quickly(seat, task))

    async def _search_results(self, request: Request, seat: Seat) -> Response:
        _require(seat.can_act)
        return HTMLResponse(await self._tasks.read_quickly(seat, dialogs.commands))

    # The other pages

    async def _replay_page(self, request: Request, seat: Seat) -> Response:
        options = history_pages.ReplayOptions(
            session=_number(request, "session"),
            first_entry=_number(request, "from"),
            part=_number(request, "part") or 1,
            as_played=_text(request, "past") == "played",
        )
        return await self._page(seat, partial(history_pages.replay, options=options))

    async def _audit_page(self, request: Request, seat: Seat) -> Response:
        number = _number(request, "entry") or 0
        _require_within(self._read_limit, seat)
        # An audit has to open even if the player's character cannot be read. It is the same for
        # every player, so it is read with the watchers' view.
        viewer = seat if seat.is_gm else Seat(links.WATCH, "")
        html = await self._tasks.read(
            viewer, lambda view, _: history_pages.audit(view, seat, number)
        )
        return HTMLResponse(html)

    async def _log_page(self, request: Request, seat: Seat) -> Response:
        task = partial(
            history_pages.log,
            before=_number(request, "before"),
            find=_text(request, "find"),
            who=_text(request, "who"),
        )
        return await self._page(seat, task)

    async def _luck_page(self, request: Request, seat: Seat) -> Response:
        session = _number(request, "session")
        return await self._page(seat, partial(history_pages.luck, session=session))

    async def _ask_page(self, request: Request, seat: Seat) -> Response:
        line = _text(request, "line").strip()
        is_heavy = await self._room.writer.run(partial(questions.is_heavy, line=line))
        task = partial(questions.page, line=line)
        return HTMLResponse(await self._run_query(request, seat, task, is_heavy=is_heavy))

    async def _library_page(self, request: Request, seat: Seat) -> Response:
        _require(seat.is_gm)
        find = _text(request, "find").strip()
        return await self._page(seat, partial(library_page.render, find=find))

    async def _links_page(self, request: Request, seat: Seat) -> Response:
        _require(seat.is_gm)
        return await self._page(seat, partial(links_page.render, base_url=self._base_url))

    async def _page(self, seat: Seat, task: Task[str]) -> Response:
        _require_within(self._read_limit, seat)
        return HTMLResponse(await self._tasks.read(seat, task))

    async def _run_query(
        self, request: Request, seat: Seat, task: Task[str], *, is_heavy: bool
    ) -> str:
        _require_within(self._read_limit, seat)
        if is_heavy:
            return await self._tasks.run_in_process(_token(request), task)
        return await self._tasks.read(seat, task)

    # The POST requests

    async def _act(self, request: Request, seat: Seat) -> Response:
        _require(seat.can_act)
        body = msgspec.json.decode(await request.body(), type=submit.Request)
        result = await self._tasks.write(seat, partial(submit.act, request=body))
        if not isinstance(result, Question):
            return JSONResponse(result)
        task = partial(questions.answer, question=result)
        report = await self._run_query(request, seat, task, is_heavy=result.query.heavy)
        return JSONResponse({"report": report})

    async def _upload(self, request: Request, seat: Seat) -> Response:
        _require(seat.is_gm)
        with tempfile.TemporaryDirectory() as folder:
            # The file keeps its name, since the library records where each listing came from.
            path = Path(folder, _safe_file_name(_text(request, "name")))
            with path.open("wb") as file:
                async for chunk in request.stream():
                    await asyncio.to_thread(file.write, chunk)
            task = partial(questions.add_upload, upload=path)
            try:
                report = await self._tasks.run_in_process(_token(request), task)
            except Refusal as refusal:
                # The temporary folder would mean nothing to the GM.
                refusal.cause = refusal.cause.replace(str(path), path.name)
                raise
        return JSONResponse({"report": report})

    async def _renew_link(self, request: Request, seat: Seat) -> Response:
        _require(seat.is_gm)
        seat_key = msgspec.json.decode(await request.body(), type=_RenewRequest).seat
        _require(seat_key in self._room.now.updates)

        def renew_and_get_gm_token(campaign: Campaign, _: Seat) -> str:
            campaign.renew_link(seat_key)
            return links.token_for(links.GM, links.seats(campaign))

        gm_token = await self._tasks.write(seat, renew_and_get_gm_token)
        # A new query string makes the browser reload the page. The fragment shows the notice.
        return JSONResponse({"go": f"../{gm_token}/links?{time.time_ns()}#renewed-{seat_key}"})


def _require(allowed: bool) -> None:
    if not allowed:
        raise HTTPException(403, "Your link does not allow that.")


def _require_within(limit: RateLimiter, seat: Seat) -> None:
    if not limit.allows(seat.key):
        raise HTTPException(429, "That is too many requests in a row. Wait a moment.")


def _token(request: Request) -> str:
    return str(request.path_params["token"])


def _text(request: Request, name: str) -> str:
    """Return a query parameter, or "" if it is missing."""
    return request.query_params.get(name, "")


def _number(request: Request, name: str) -> int | None:
    """Return a query parameter as a number, or None if it is missing or blank."""
    text = _text(request, name)
    if not text:
        return None
    if not text.isdecimal() or len(text) > MAX_NUMBER_DIGITS:
        raise HTTPException(400, f'In this address, "{name}" must be a number.')
    return int(text)


def _safe_file_name(name: str) -> str:
    """Return the sender's file name, changed so that it cannot point outside a folder."""
    name = re.sub(r"[^\w .-]", "_", name)
    return name[-MAX_FILE_NAME_LENGTH:].strip(". ") or "upload"
