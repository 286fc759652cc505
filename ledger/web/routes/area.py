"""The base class of a group of URLs, and the ways to read a request."""

from collections.abc import Awaitable, Callable, Collection

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import (
    HTMLResponse,
    Response,
)

from ledger.web.links import Seat
from ledger.web.listeners import ServerAddress
from ledger.web.live_updates import LiveTable
from ledger.web.rate_limit import RateLimiter
from ledger.web.request_runner import Task, TaskRunner

Handler = Callable[[Request, Seat], Awaitable[Response]]
# the path under a link -> its handler
Handlers = dict[str, Handler]

MAX_NUMBER_DIGITS = 14


class Area:
    """Some related URLs of one table."""

    # The paths that an invitation can open. Every other one refuses it.
    open_to_invitations: Collection[str] = ()

    def __init__(
        self,
        room: LiveTable,
        tasks: TaskRunner,
        read_limit: RateLimiter,
        server_address: ServerAddress,
    ) -> None:
        self.room = room
        self.tasks = tasks
        self.server_address = server_address
        self._read_limit = read_limit

    def gets(self) -> Handlers:
        return {}

    def posts(self) -> Handlers:
        return {}

    def posts_that_read(self) -> Handlers:
        """Return the POST handlers that write nothing. Each limits its own rate."""
        return {}

    def count_a_read(self, seat: Seat) -> None:
        require_within(self._read_limit, seat)

    async def page(self, seat: Seat, task: Task[str]) -> Response:
        self.count_a_read(seat)
        return HTMLResponse(await self.tasks.read(seat, task))

    async def run_query(
        self, request: Request, seat: Seat, task: Task[str], *, is_heavy: bool
    ) -> str:
        self.count_a_read(seat)
        if is_heavy:
            return await self.tasks.run_in_process(token_of(request), task)
        return await self.tasks.read(seat, task)


def require(allowed: bool) -> None:
    if not allowed:
        raise HTTPException(403, "Your link does not allow that.")


def require_within(limit: RateLimiter, seat: Seat) -> None:
    if not limit.allows(seat.key):
        raise HTTPException(429, "That is too many requests in a row. Wait a moment.")


def token_of(request: Request) -> str:
    return str(request.path_params["token"])


def text_of(request: Request, name: str) -> str:
    """Return a query parameter, or "" if it is missing."""
    return request.query_params.get(name, "")


def number_of(request: Request, name: str) -> int | None:
    """Return a query parameter as a number, or None if it is missing or blank."""
    text = text_of(request, name)
    if not text:
        return None
    if not text.isdecimal() or len(text) > MAX_NUMBER_DIGITS:
        raise HTTPException(400, f'In this address, "{name}" must be a number.')
    return int(text)
