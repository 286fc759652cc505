"""The addresses under a link. Without a link's token, nothing shows."""

import time
from collections.abc import Awaitable, Callable
from typing import Any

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
from ledger.core.advice import for_a_page
from ledger.core.refusals import Damaged, Fault, Refusal
from ledger.core.vocabulary import Text
from ledger.web import acting, links, pages, views
from ledger.web.guard import Rate
from ledger.web.links import Seat
from ledger.web.room import Room

# Runs a line that the GM typed, under an id against retries, and returns its answer.
RunCommand = Callable[[Campaign, str, str], str]
Handler = Callable[[Request, Seat], Awaitable[Response]]

STATIC = {
    "table.css": "text/css",
    **dict.fromkeys(("live.js", "scrub.js", "proof.js", "acting.js"), "text/javascript"),
}
NO_LINK = "There is nothing here. Ask the GM for your link."


class _Typed(msgspec.Struct, forbid_unknown_fields=True):
    id: acting.RetryId
    line: Text


class _Renewal(msgspec.Struct, forbid_unknown_fields=True):
    seat: str


class Routes:
    def __init__(self, room: Room, run_command: RunCommand, address: str) -> None:
        self._room, self._run_command, self._address = room, run_command, address
        self._writes = Rate(per_second=3, burst=30)
        self._readings = Rate(per_second=5, burst=60)

    def app(self) -> Starlette:
        gets = {
            "": self._page,
            "stream": self._stream,
            "replay": self._replay,
            "audit": self._audit,
            "links": self._links,
            "commands": self._commands,
            "static/{name}": self._static,
        }
        posts = {"act": self._act, "command": self._command, "renew": self._renew}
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
        drawn = {
            key: Markup(update.get(key, "")) for key in ("heading", "stage", "story", "actions")
        }
        return HTMLResponse(
            pages.render(
                "live.html", seat=seat, name=update["name"], latest=update["latest"], **drawn
            )
        )

    async def _static(self, request: Request, seat: Seat) -> Response:
        if (name := request.path_params["name"]) not in STATIC:
            raise HTTPException(404, NO_LINK)
        return Response(pages.static(name), media_type=STATIC[name])

    async def _stream(self, request: Request, seat: Seat) -> Response:
        token = request.path_params["token"]
        return StreamingResponse(self._room.stream(token), media_type="text/event-stream")

    async def _replay(self, request: Request, seat: Seat) -> Response:
        session, entry = _number(request, "session"), _number(request, "from")
        return await self._read(seat, lambda campaign: views.replay(campaign, seat, session, entry))

    async def _audit(self, request: Request, seat: Seat) -> Response:
        number = _number(request, "entry") or 0
        return await self._read(seat, lambda campaign: views.audit_of(campaign, seat, number))

    async def _commands(self, request: Request, seat: Seat) -> Response:
        _require(seat.is_gm or seat.is_player)
        tag = request.query_params.get("do", "")
        return await self._read(seat, lambda campaign: views.commands_page(campaign, seat, tag))

    async def _links(self, request: Request, seat: Seat) -> Response:
        _require(seat.is_gm)
        return await self._read(
            seat, lambda campaign: views.links_page(campaign, seat, self._address)
        )

    async def _act(self, request: Request, seat: Seat) -> Response:
        _require(seat.is_gm or seat.is_player)
        asked = msgspec.json.decode(await request.body(), type=acting.Request)
        return await self._write(
            lambda campaign: acting.act(views.view_for(campaign, seat), seat, asked)
        )

    async def _command(self, request: Request, seat: Seat) -> Response:
        _require(seat.is_gm)
        typed = msgspec.json.decode(await request.body(), type=_Typed)
        return await self._write(
            lambda campaign: {"output": self._run_command(campaign, typed.line, f"gm:{typed.id}")}
        )

    async def _renew(self, request: Request, seat: Seat) -> Response:
        _require(seat.is_gm)
        key = msgspec.json.decode(await request.body(), type=_Renewal).seat
        _require(key in self._room.now.updates)

        def renew(campaign: Campaign) -> dict[str, Any]:
            links.renew_seat(campaign, key)
            # A new query makes the page load again, and the fragment opens the new code.
            gm = next(iter(links.seats(campaign)))
            return {"go": f"../{gm}/links?{time.time_ns()}#code-{key}"}

        return await self._write(renew)

    async def _read(self, seat: Seat, work: Callable[[Campaign], str]) -> Response:
        if not self._readings.allows(seat.key):
            raise HTTPException(429, "That is too many in a row. Wait a moment.")
        return HTMLResponse(await self._room.reader.ask(work))

    async def _write(self, work: Callable[[Campaign], dict[str, Any]]) -> Response:
        try:
            return JSONResponse(await self._room.writer.ask(work))
        finally:
            await self._room.refresh()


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
    elif not seat.is_gm:
        hint = for_a_page(refusal.advice)
    text = f"{cause[:1].upper()}{cause[1:]} {hint}".strip()
    if as_json:
        return JSONResponse({"error": text, "stale": isinstance(refusal, DrawTaken)}, 409)
    return Response(text, 404, media_type="text/plain")
