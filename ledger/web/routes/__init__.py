"""Maps each URL under a link, /t/TOKEN/..., to its handler. Every URL needs a valid token."""

from collections.abc import Awaitable, Callable

import msgspec
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from ledger.core.refusals import Refusal
from ledger.web import responses, walkthroughs
from ledger.web.links import Seat
from ledger.web.listeners import ServerAddress
from ledger.web.live_updates import LiveTable
from ledger.web.rate_limit import RateLimiter
from ledger.web.request_runner import TaskRunner
from ledger.web.routes.area import Handler, require, require_within, token_of
from ledger.web.routes.history import LookingBack
from ledger.web.routes.joining import Joining
from ledger.web.routes.play import Play
from ledger.web.routes.preparing import Preparing
from ledger.workers import Workers

AREAS = (Play, LookingBack, Preparing, Joining)


class Routes:
    """One table's handlers."""

    def __init__(self, room: LiveTable, workers: Workers, address: ServerAddress) -> None:
        self._room = room
        self._write_limit = RateLimiter(per_second=3, burst=30)
        tasks = TaskRunner(room, workers)
        read_limit = RateLimiter(per_second=5, burst=60)
        self._areas = [area(room, tasks, read_limit, address) for area in AREAS]

    def app(self) -> Starlette:
        routes = [
            Route("/t/{token}", self._endpoint(_add_trailing_slash)),
            Route("/t/{token}/static/{name}", self._endpoint(_static_file)),
        ]
        for area in self._areas:
            posts = {path: self._counted(handler) for path, handler in area.posts().items()}
            posts |= area.posts_that_read()
            for method, handlers in (("GET", area.gets()), ("POST", posts)):
                for path, handler in handlers.items():
                    if path not in area.open_to_invitations:
                        handler = _closed_to_invitations(path, handler)
                    url = f"/t/{{token}}/{path}"
                    routes.append(Route(url, self._endpoint(handler), methods=[method]))
        routes.append(Route("/t/{token}/{unknown}", self._endpoint(_unknown_page)))
        app = Starlette(routes=routes)
        # Starlette's redirects are absolute URLs, which would be wrong behind a proxy.
        app.router.redirect_slashes = False
        return app

    def _counted(self, handler: Handler) -> Handler:
        """Wrap a handler that writes, so that it counts against the seat's limit."""

        async def counted(request: Request, seat: Seat) -> Response:
            require_within(self._write_limit, seat)
            return await handler(request, seat)

        return counted

    def _endpoint(self, handler: Handler) -> Callable[[Request], Awaitable[Response]]:
        """Wrap a handler, to find the link's seat first and to turn errors into responses."""

        async def endpoint(request: Request) -> Response:
            seat = self._room.seat(token_of(request))
            if seat is None:
                raise HTTPException(404, responses.NO_LINK)
            try:
                return await handler(request, seat)
            except (msgspec.DecodeError, UnicodeError, RecursionError):
                unreadable = HTTPException(400, "That request cannot be read.")
                return responses.refused(request, seat, self._room.name, unreadable)
            except (Refusal, HTTPException) as error:
                return responses.refused(request, seat, self._room.name, error)

        return endpoint


def _closed_to_invitations(path: str, handler: Handler) -> Handler:
    """Wrap a handler to refuse an invitation or, on the live table's page, to send it on."""

    async def guarded(request: Request, seat: Seat) -> Response:
        if seat.is_invitation and not path:
            return RedirectResponse(walkthroughs.MAKE_A_CHARACTER, 303)
        require(not seat.is_invitation)
        return await handler(request, seat)

    return guarded


async def _add_trailing_slash(request: Request, seat: Seat) -> Response:
    return RedirectResponse(f"{token_of(request)}/")


async def _static_file(request: Request, seat: Seat) -> Response:
    return responses.static_file(request.path_params["name"])


async def _unknown_page(request: Request, seat: Seat) -> Response:
    raise HTTPException(404, "There is no page at this address.")
