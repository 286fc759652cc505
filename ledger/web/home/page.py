"""The URLs of the page "Your campaigns". They answer only to its link, on the GM's own computer."""

import asyncio
import hmac
import secrets
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

from starlette.applications import Starlette
from starlette.background import BackgroundTask
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route

from ledger.core.hints import for_a_page
from ledger.core.refusals import Refusal
from ledger.web import first_page, links, listeners, templating, uploads
from ledger.web.first_page import NewCampaign, posted_fields
from ledger.web.home import folders
from ledger.web.home.in_play import InPlay
from ledger.web.home.own_campaigns import OwnCampaigns, Restored
from ledger.web.home.room import Room
from ledger.web.links_page import qr_code
from ledger.web.responses import static_file

PREFIX = "/home/"
SEE_OTHER = 303
REFUSED = 409
OLD_LINK = "There is nothing here. To see your campaigns, start Campaign Ledger again."

Handler = Callable[[Request], Awaitable[Response]]


class WayIn(NamedTuple):
    seat: links.Seat
    url: str
    qr_code: str


class HomePage:
    def __init__(
        self,
        campaigns: OwnCampaigns,
        in_play: InPlay,
        room: Room,
        quit: Callable[[], Awaitable[None]],
    ) -> None:
        self._token = secrets.token_urlsafe(links.TOKEN_BYTES)
        self.path = f"{PREFIX}{self._token}/"
        self._campaigns = campaigns
        self._in_play = in_play
        self._room = room
        self._quit = quit
        # A double click sends a form twice, and the second has to see what the first did.
        self._one_at_a_time = asyncio.Lock()

    def app(self) -> Starlette:
        gets = {"": self._list, "files": self._files, "static/{name}": _static_file}
        posts = {
            "new": self._new,
            "demo": self._demo,
            "play": self._play,
            "put-away": self._put_away,
            "forget": self._forget,
            "restore": self._restore,
            "open": self._open_room,
            "close": self._close_room,
            "quit": self._say_goodbye,
        }
        routes = [
            Route(f"{PREFIX}{{token}}/{path}", self._endpoint(handler), methods=[method])
            for method, handlers in (("GET", gets), ("POST", posts))
            for path, handler in handlers.items()
        ]
        return Starlette(routes=routes)

    def _endpoint(self, handler: Handler) -> Handler:
        """Wrap a handler, to check the link first and to show a refusal above the list."""

        async def endpoint(request: Request) -> Response:
            token = request.path_params["token"].encode(errors="replace")
            came_in_at, _ = request.scope["server"]
            is_own_link = hmac.compare_digest(token, self._token.encode())
            if not is_own_link or came_in_at != listeners.LOOPBACK:
                raise HTTPException(404, OLD_LINK)
            async with self._one_at_a_time:
                try:
                    return await handler(request)
                except Refusal as refusal:
                    return await self._page(error=_message(refusal))

        return endpoint

    async def _list(self, request: Request) -> Response:
        query = request.query_params
        file = self._campaigns.folder / query.get("restored", "")
        return await self._page(restored=Restored(file, query.get("source", "")))

    async def _page(
        self, *, error: str = "", restored: Restored | None = None, new: NewCampaign | None = None
    ) -> Response:
        campaigns = await asyncio.to_thread(self._campaigns.listed)
        html = templating.render(
            "home.html",
            folder=self._campaigns.folder,
            campaigns=campaigns,
            in_play=self._in_play.paths,
            room=self._room.listener,
            networks=listeners.network_addresses(),
            ways_in=await asyncio.to_thread(self._ways_in),
            error=error,
            restored=restored,
            new=new or NewCampaign(),
            is_making=new is not None,
            choices=first_page.choices(),
        )
        return HTMLResponse(html, REFUSED if error else 200)

    def _ways_in(self) -> dict[Path, list[WayIn]]:
        """Return the players' links to each campaign in play, while the room is open."""
        ways: dict[Path, list[WayIn]] = {}
        if room := self._room.listener:
            for path in self._in_play.paths:
                seats = self._in_play.seats_of(path).items()
                urls = {seat: links.url(room.address, token) for token, seat in seats}
                ways[path] = [
                    WayIn(seat, url, qr_code(url)) for seat, url in urls.items() if not seat.is_gm
                ]
        return ways

    async def _files(self, request: Request) -> Response:
        error = ""
        try:
            path = folders.typed_path(request.query_params.get("path", ""))
            folder = path.parent if path.suffix and not path.is_dir() else path
            contents = await asyncio.to_thread(folders.contents_of, folder)
        except (Refusal, OSError) as problem:
            error = _message(problem) if isinstance(problem, Refusal) else f"{problem.strerror}."
            contents = folders.contents_of(self._campaigns.folder)
        html = templating.render("home_files.html", contents=contents, error=error)
        return HTMLResponse(html, REFUSED if error else 200)

    async def _new(self, request: Request) -> Response:
        new = await NewCampaign.posted(request)
        try:
            path = await asyncio.to_thread(self._campaigns.create, *new)
        except Refusal as refusal:
            return await self._page(error=_message(refusal), new=new)
        return await self._go_to_table(path)

    async def _demo(self, request: Request) -> Response:
        return await self._go_to_table(await asyncio.to_thread(self._campaigns.demo))

    async def _play(self, request: Request) -> Response:
        return await self._go_to_table(await _posted_path(request))

    async def _go_to_table(self, path: Path) -> Response:
        gm_token = await self._in_play.start(path)
        self._campaigns.remember(path)
        return RedirectResponse(links.url("", gm_token), SEE_OTHER)

    async def _put_away(self, request: Request) -> Response:
        self._in_play.stop(await _posted_path(request))
        return RedirectResponse("./", SEE_OTHER)

    async def _forget(self, request: Request) -> Response:
        self._campaigns.forget(await _posted_path(request))
        return await self._put_away(request)

    async def _restore(self, request: Request) -> Response:
        async with uploads.received(request) as backup:
            try:
                path, source = await asyncio.to_thread(self._campaigns.restore, backup)
            except Refusal as refusal:
                return PlainTextResponse(_message(refusal), REFUSED)
        query = urlencode({"restored": path.name, "source": source})
        return PlainTextResponse(f"./?{query}")

    async def _open_room(self, request: Request) -> Response:
        await self._room.open((await posted_fields(request)).get("address", ""))
        return RedirectResponse("./", SEE_OTHER)

    async def _close_room(self, request: Request) -> Response:
        await self._room.close()
        return RedirectResponse("./", SEE_OTHER)

    async def _say_goodbye(self, request: Request) -> Response:
        html = templating.render("home_goodbye.html")
        return HTMLResponse(html, background=BackgroundTask(self._quit))


async def _static_file(request: Request) -> Response:
    return static_file(request.path_params["name"])


async def _posted_path(request: Request) -> Path:
    return folders.typed_path((await posted_fields(request)).get("path", ""))


def _message(refusal: Refusal) -> str:
    return f"{templating.sentence(refusal.cause)} {for_a_page(refusal.advice)}".strip()
