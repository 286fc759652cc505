"""What every request passes through: its host, origin, size and rate are checked first."""

import ipaddress
import time
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MOST_BODY = 64 * 1024
MOST_CLIENTS = 10_000
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    # The token is in the address, so the address must go nowhere else.
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class Rate:
    """A token bucket for each caller."""

    def __init__(self, per_second: float, burst: int) -> None:
        self._per_second, self._burst = per_second, burst
        self._buckets: dict[str, tuple[float, float]] = {}

    def allows(self, caller: str) -> bool:
        now = time.monotonic()
        left, then = self._buckets.pop(caller, (self._burst, now))
        left = min(self._burst, left + (now - then) * self._per_second)
        self._buckets[caller] = (left - 1 if left >= 1 else left), now
        if len(self._buckets) > MOST_CLIENTS:
            del self._buckets[next(iter(self._buckets))]
        return left >= 1


class Guard:
    def __init__(self, app: ASGIApp, names: Collection[str], any_address: bool) -> None:
        self._app, self._any_address = app, any_address
        self._names = {"localhost", *(name.lower() for name in names)}
        self._rate = Rate(per_second=50, burst=500)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        if scope["type"] != "http":
            await self._app(scope, receive, send)
        elif fault := self._fault(scope):
            await PlainTextResponse(fault[1], fault[0])(scope, receive, send_guarded)
        else:
            await self._app(scope, receive, send_guarded)

    def _fault(self, scope: Scope) -> tuple[int, str] | None:
        headers = Headers(scope=scope)
        host, origin, size = (
            headers.get("host", ""),
            headers.get("origin"),
            headers.get("content-length", "0"),
        )
        if not self._rate.allows((scope.get("client") or ("",))[0]):
            return 429, "Too many requests. Wait a moment."
        if not self._is_ours(host):
            return (
                400,
                "This table is not served under that host name. The GM can allow it with --name.",
            )
        if (origin is not None or scope["method"] == "POST") and origin not in (
            f"http://{host}",
            f"https://{host}",
        ):
            return 403, "That request did not come from this table's page."
        if "transfer-encoding" in headers or not size.isdecimal() or int(size[:12]) > MOST_BODY:
            return 413, f"A request states its size, and is at most {MOST_BODY // 1024} KiB."
        return None

    def _is_ours(self, host: str) -> bool:
        """Another site can point its own name at this machine, but not a bare address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return (
                name in self._names or ipaddress.ip_address(name).is_loopback or self._any_address
            )
        except ValueError:
            return False
