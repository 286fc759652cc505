"""What every request passes through: its host, origin and size are checked first."""

import ipaddress
import logging
import re
import time
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ledger.core.text import shortened, visible
from ledger.web.proxy import PublicUrl

MOST_COMPLAINTS = 10
MOST_BODY = 64 * 1024
MOST_UPLOAD = 200 * 2**20
UPLOAD = re.compile(r"/t/[^/]+/library\Z")
MOST_CLIENTS = 10_000
SCRIPT = re.compile(r"/static/[\w-]+\.js\Z")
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
    # Or nginx would hold back a live page's updates until it had a buffer full.
    "X-Accel-Buffering": "no",
    # By this the page tells the ledger's answers from a proxy's own error pages.
    "Ledger-Answer": "yes",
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
    def __init__(
        self,
        app: ASGIApp,
        names: Collection[str],
        any_address: bool,
        *,
        proxies: Collection[str] = (),
        public: PublicUrl | None = None,
    ) -> None:
        """A page may come from `proxies` or from `public`, whatever `Host` the proxy sends."""
        self._app, self._any_address, self._public = app, any_address, public
        self._proxies = {name.lower() for name in proxies}
        self._names = {"localhost", *(name.lower() for name in names), *self._proxies}
        self._names |= {public.host} if public else set()
        self._complaints: set[str] = set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        if scope["type"] != "http":
            await self._app(scope, receive, send)
        elif fault := self._fault(scope):
            response = PlainTextResponse(fault[1], fault[0], {"Connection": "close"})
            await response(scope, receive, send_guarded)
        else:
            path = self._public.within(scope["path"]) if self._public else scope["path"]
            await self._app({**scope, "path": path}, receive, send_guarded)

    def _fault(self, scope: Scope) -> tuple[int, str] | None:
        headers = Headers(scope=scope)
        host, origin, size = (
            headers.get("host", ""),
            headers.get("origin"),
            headers.get("content-length", "0"),
        )
        if not self._is_ours(host):
            return 400, self._complain(
                f"This table is not served under the host name {shortened(host)}. The GM can allow "
                "it with --name or, if it is a proxy's, give its address with --public-url."
            )
        if origin is None and scope["method"] == "POST":
            return 403, "That request did not come from this table's page."
        if origin is not None and not self._is_our_page(origin, host):
            complaint = self._complain(
                f"That request came from {shortened(origin)}, and not from this table's page. "
                "If that is the table's proxy, the GM has to give it with --public-url."
            )
            # The scripts hold nothing private, and without them the page could not say this.
            if scope["method"] != "GET" or not SCRIPT.search(scope["path"]):
                return 403, complaint
        # An upload is read only once its link is known to be the GM's.
        most = MOST_UPLOAD if UPLOAD.search(scope["path"]) else MOST_BODY
        if "transfer-encoding" in headers or not size.isdecimal() or int(size[:12]) > most:
            limit = f"{most >> 20} MiB" if most >> 20 else f"{most >> 10} KiB"
            return 413, f"A request states its size, and is at most {limit}."
        return None

    def _complain(self, text: str) -> str:
        """The GM can mend a wrong set-up, and may not be the one who meets it."""
        if text not in self._complaints and len(self._complaints) < MOST_COMPLAINTS:
            self._complaints.add(text)
            logging.getLogger("ledger").warning("A browser was told: %s", visible(text))
        return text

    def _is_our_page(self, origin: str, host: str) -> bool:
        if origin in (f"http://{host}", f"https://{host}", self._public and self._public.origin):
            return True
        try:
            return urlsplit(origin).hostname in self._proxies
        except ValueError:
            return False

    def _is_ours(self, host: str) -> bool:
        """Another site can point its own name at this machine, but not a bare address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return (
                name in self._names or ipaddress.ip_address(name).is_loopback or self._any_address
            )
        except ValueError:
            return False
