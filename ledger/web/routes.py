"""The addresses under a link. Without a link's token, nothing shows."""

import asyncio
import re
import tempfile
import time
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from markupsafe import Markup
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

from ledger.campaign import Campaign, DrawTaken
from ledger.core.envelope import digest
from ledger.core.hints import for_a_page
from ledger.core.refusals import BadUsage, Damaged, Fault, Refusal
from ledger.hosting import CampaignWorker
from ledger.replies import Question
from ledger.web import (
    dialogs,
    history_pages,
    library_page,
    links,
    live_table,
    questions,
    submit,
    templating,
)
from ledger.web.forms import Tap
from ledger.web.links import Seat
from ledger.web.live_updates import Room
from ledger.web.request_checks import Rate
from ledger.workers import Workers

R = TypeVar("R")
Handler = Callable[[Request, Seat], Awaitable[Response]]
Reading = Callable[[Campaign], str]

SCRIPTS = (
    "acting", "dialog", "dom_updates", "live", "proof", "replay_slider", "requests", "search_box",
    "search_matching", "stream", "tapping",
)  # fmt: skip
STATIC = {"table.css": "text/css", "play.css": "text/css"}
STATIC |= {f"{name}.js": "text/javascript" for name in SCRIPTS}
NO_LINK = "There is nothing here. Ask the GM for your link."
FIND_IT = "Type a word or two, and pick from the list. Or type help and the name of a command."


class _Renewal(msgspec.Struct, forbid_unknown_fields=True):
    seat: str


class Routes:
    def __init__(self, room: Room, workers: Workers, address: str) -> None:
        self._room, self._address = room, address
        self._workers = workers
        self._writes = Rate(per_second=3, burst=30)
        self._readings = Rate(per_second=5, burst=60)

    def app(self) -> Starlette:
        gets = {
            "": self._page,
            "stream": self._stream,
            "now": self._now,
            "form": self._form,
            "sheet": self._sheet,
            "log": self._log,
            "luck": self._luck,
            "ask": self._ask,
            "library": self._library,
            "replay": self._replay,
            "audit": self._audit,
            "links": self._links,
            "commands": self._commands,
            "static/{name}": self._static,
        }
        posts = {"act": self._act, "renew": self._renew}
        posts["library"] = self._upload
        routes = [
            Route(f"/t/{{token}}/{path}", self._seated(handler)) for path, handler in gets.items()
        ]
        routes += [
            Route(f"/t/{{token}}/{path}", self._seated(handler), methods=["POST"])
            for path, handler in posts.items()
        ]
        routes.append(Route("/t/{token}", self._seated(self._slash)))
        app = Starlette(routes=routes)
        app.router.redirect_slashes = False
        return app

    def _seated(self, handler: Handler) -> Callable[[Request], Awaitable[Response]]:
        async def endpoint(request: Request) -> Response:
            seat = self._room.seat(request.path_params["token"])
            if seat is None:
                raise HTTPException(404, NO_LINK)
            if request.method == "POST" and not self._writes.allows(seat.key):
                raise HTTPException(429, "That is too many in a row. Wait a moment.")
            try:
                return await handler(request, seat)
            except (msgspec.DecodeError, UnicodeError, RecursionError):
                raise HTTPException(400, "That request cannot be read.") from None
            except Refusal as refusal:
                return _refused(refusal, seat, as_json=request.method == "POST")

        return endpoint

    async def _slash(self, request: Request, seat: Seat) -> Response:
        return RedirectResponse(f"{request.path_params['token']}/")

    async def _page(self, request: Request, seat: Seat) -> Response:
        update = self._room.now.updates[seat.key]
        drawn = {key: Markup(update.get(key, "")) for key in live_table.PARTS}
        return HTMLResponse(templating.render("live.html", seat=seat, name=update["name"], **drawn))

    async def _now(self, request: Request, seat: Seat) -> Response:
        update = msgspec.json.encode(self._room.now.updates[seat.key])
        # A page with no stream asks every second, and most often nothing has changed.
        tag = f'"{digest(update)[:32]}"'
        if tag in request.headers.get("If-None-Match", ""):
            return Response(status_code=304, headers={"ETag": tag})
        return Response(update, headers={"ETag": tag}, media_type="application/json")

    async def _static(self, request: Request, seat: Seat) -> Response:
        return static(request.path_params["name"])

    async def _stream(self, request: Request, seat: Seat) -> Response:
        token = request.path_params["token"]
        return StreamingResponse(self._room.stream(token), media_type="text/event-stream")

    async def _form(self, request: Request, seat: Seat) -> Response:
        _require(seat.is_gm or seat.is_player)
        tap = msgspec.json.decode(request.query_params.get("tap", ""), type=Tap)
        return await self._glance(seat, lambda view: dialogs.form(view, seat, tap))

    async def _sheet(self, request: Request, seat: Seat) -> Response:
        key = request.query_params.get("of", "")
        return await self._glance(seat, lambda view: dialogs.sheet(view, seat, key))

    async def _commands(self, request: Request, seat: Seat) -> Response:
        _require(seat.is_gm or seat.is_player)
        return await self._glance(seat, lambda view: dialogs.commands(view, seat))

    async def _replay(self, request: Request, seat: Seat) -> Response:
        session, first, part = (_number(request, name) for name in ("session", "from", "part"))
        asked = history_pages.Stretch(
            session, first, part or 1, request.query_params.get("past") == "played"
        )
        return await self._read(seat, lambda view: history_pages.replay(view, seat, asked))

    async def _audit(self, request: Request, seat: Seat) -> Response:
        number = _number(request, "entry") or 0
        # An audit is the same for every player, and has to open even if no character can be read.
        looker = seat if seat.is_gm else Seat(links.WATCH, "")
        return await self._read(seat, lambda view: history_pages.audit(view, seat, number), looker)

    async def _log(self, request: Request, seat: Seat) -> Response:
        before = _number(request, "before")
        find, who = (request.query_params.get(name, "") for name in ("find", "who"))
        return await self._read(seat, lambda view: history_pages.log(view, seat, before, find, who))

    async def _luck(self, request: Request, seat: Seat) -> Response:
        session = _number(request, "session")
        return await self._read(seat, lambda view: history_pages.luck(view, seat, session))

    async def _library(self, request: Request, seat: Seat) -> Response:
        _require(seat.is_gm)
        find = request.query_params.get("find", "").strip()
        return await self._read(seat, lambda view: library_page.library(view, seat, find))

    async def _links(self, request: Request, seat: Seat) -> Response:
        _require(seat.is_gm)
        return await self._read(
            seat, lambda campaign: live_table.links_page(campaign, seat, self._address)
        )

    async def _act(self, request: Request, seat: Seat) -> Response:
        _require(seat.is_gm or seat.is_player)
        asked = msgspec.json.decode(await request.body(), type=submit.Request)

        def act(campaign: Campaign) -> dict[str, Any] | Question:
            return submit.act(live_table.view_for(campaign, seat), seat, asked)

        answer = await self._write(act)
        if isinstance(answer, Question):
            work = partial(questions.answer, question=answer)
            answer = {"report": await self._answer(request, seat, work, heavy=answer.query.heavy)}
        return JSONResponse(answer)

    async def _ask(self, request: Request, seat: Seat) -> Response:
        line = request.query_params.get("line", "").strip()
        heavy = await self._room.writer.ask(partial(questions.is_heavy, line=line))
        work = partial(questions.page, line=line)
        return HTMLResponse(await self._answer(request, seat, work, heavy=heavy))

    async def _answer(
        self, request: Request, seat: Seat, work: Callable[[Campaign, Seat], str], *, heavy: bool
    ) -> str:
        self._require_room_to_read(seat)
        if heavy:
            return await self._in_a_worker(request, work)
        reader = self._room.reader
        return await reader.ask(lambda campaign: work(live_table.view_for(campaign, seat), seat))

    async def _upload(self, request: Request, seat: Seat) -> Response:
        _require(seat.is_gm)
        # Only its name is the sender's, for the library to say where each thing came from.
        name = re.sub(r"[^\w .-]", "_", request.query_params.get("name", ""))[-60:].strip(". ")
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, name or "upload")
            with path.open("wb") as file:
                async for chunk in request.stream():
                    await asyncio.to_thread(file.write, chunk)
            try:
                work = partial(questions.add_upload, upload=path)
                return JSONResponse({"report": await self._in_a_worker(request, work)})
            except Refusal as refusal:
                refusal.cause = refusal.cause.replace(str(path), path.name)
                raise

    async def _renew(self, request: Request, seat: Seat) -> Response:
        _require(seat.is_gm)
        key = msgspec.json.decode(await request.body(), type=_Renewal).seat
        _require(key in self._room.now.updates)

        def renew(campaign: Campaign) -> dict[str, Any]:
            links.renew_seat(campaign, key)
            # A new query makes the page load again, and the fragment shows that it is done.
            gm = next(iter(links.seats(campaign)))
            return {"go": f"../{gm}/links?{time.time_ns()}#renewed-{key}"}

        return JSONResponse(await self._write(renew))

    async def _read(self, seat: Seat, work: Reading, looker: Seat | None = None) -> Response:
        self._require_room_to_read(seat)
        return await _seen(self._room.reader, looker or seat, work)

    def _require_room_to_read(self, seat: Seat) -> None:
        if not self._readings.allows(seat.key):
            raise HTTPException(429, "That is too many in a row. Wait a moment.")

    async def _glance(self, seat: Seat, work: Reading) -> Response:
        """A short reading on the way to a command, which must not wait behind a long replay."""
        return await _seen(self._room.writer, seat, work)

    async def _write(self, work: Callable[[Campaign], R]) -> R:
        try:
            return await self._room.writer.ask(work)
        finally:
            await self._room.refresh()

    async def _in_a_worker(self, request: Request, work: Callable[[Campaign, Seat], str]) -> str:
        job = partial(_with_its_seat, request.path_params["token"], work)
        return await self._workers.ask(self._room.writer.location, job)


def _with_its_seat(token: str, work: Callable[[Campaign, Seat], str], campaign: Campaign) -> str:
    """Run in a worker. The link may have been renewed since the request came, so check it again."""
    seat = links.seats(campaign).get(token)
    if seat is None:
        raise Refusal("this link no longer opens the campaign.", "Use its new link.")
    return str(work(live_table.view_for(campaign, seat), seat))


def static(name: str) -> Response:
    if name not in STATIC:
        raise HTTPException(404, NO_LINK)
    return Response(templating.static(name), media_type=STATIC[name])


async def _seen(clerk: CampaignWorker, seat: Seat, work: Reading) -> Response:
    return HTMLResponse(await clerk.ask(lambda campaign: work(live_table.view_for(campaign, seat))))


def _require(allowed: bool) -> None:
    if not allowed:
        raise HTTPException(403, "Your link does not allow that.")


def _number(request: Request, name: str) -> int | None:
    typed = request.query_params.get(name, "")
    if typed and not (typed.isdecimal() and len(typed) < 15):
        raise HTTPException(400, f"The {name} must be a number.")
    return int(typed) if typed else None


def _refused(refusal: Refusal, seat: Seat, *, as_json: bool) -> Response:
    cause, hint = refusal.cause, refusal.hint
    if not seat.is_gm and isinstance(refusal, Damaged):
        # The fault itself may have been found in a secret, so it is not quoted.
        cause, hint = f"entry #{refusal.entry} was altered or damaged.", "Tell the GM."
    elif not seat.is_gm and isinstance(refusal, Fault):
        cause, hint = "the campaign cannot be reached just now.", "Tell the GM."
    elif not isinstance(refusal, Fault):
        hint = for_a_page(refusal.advice)
        # Where a terminal would point to its help.
        if isinstance(refusal, BadUsage) and refusal.advice and not (hint or refusal.next):
            hint = FIND_IT
    text = f"{templating.sentence(cause)} {hint}".strip()
    if as_json:
        html, stale = submit.refused(text, refusal, seat), isinstance(refusal, DrawTaken)
        answer = {"error": text, "html": html, "stale": stale}
        return JSONResponse(answer | {"bad_usage": isinstance(refusal, BadUsage)}, 409)
    return Response(text, 404, media_type="text/plain")
