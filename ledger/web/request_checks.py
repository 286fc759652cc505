"""Checks every request's host, origin and size, and adds security headers to every response."""

import ipaddress
import logging
import re
from collections.abc import Collection
from typing import NamedTuple
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ledger.core.text import shortened, visible
from ledger.web import templating
from ledger.web.proxy import PublicUrl

MAX_WARNINGS = 10
MAX_BODY_KIB = 64
MAX_UPLOAD_MIB = 200
# Any more digits than this are over every limit, and a huge number would be slow to parse.
MAX_LENGTH_DIGITS = 12
UPLOAD_PATH = re.compile(r"(/t/[^/]+/library|/home/[^/]+/restore)\Z")
SCRIPT_PATH = re.compile(r"/static/[\w-]+\.js\Z")
RESPONSE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    # A page's URL holds its token, so it must never be sent to another site.
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    # Without this, nginx holds back a live page's updates until its buffer is full.
    "X-Accel-Buffering": "no",
    # This lets the page tell the ledger's responses from a proxy's own error pages.
    "Ledger-Answer": "yes",
}


class Rejection(NamedTuple):
    """Why a request is turned away before it reaches a campaign's routes."""

    status: int
    text: str

    def response(self, scope: Scope) -> Response:
        headers = {"Connection": "close"}
        if "text/html" not in Headers(scope=scope).get("accept", ""):
            return PlainTextResponse(self.text, self.status, headers)
        # A phone would show plain text too small to read.
        return HTMLResponse(
            templating.render("turned_away.html", text=self.text), self.status, headers
        )


class RequestChecker:
    """ASGI middleware that passes a request on to `app` only if it passes the checks."""

    def __init__(
        self,
        app: ASGIApp,
        host_names: Collection[str],
        *,
        allows_any_ip: bool,
        proxy_names: Collection[str] = (),
        public_url: PublicUrl | None = None,
    ) -> None:
        """An `Origin` at `proxy_names` or `public_url` is accepted with any allowed `Host`."""
        self._app = app
        self._allows_any_ip = allows_any_ip
        self._public_url = public_url
        self._proxy_names = {name.lower() for name in proxy_names}
        self._host_names = {"localhost", *(name.lower() for name in host_names), *self._proxy_names}
        if public_url:
            self._host_names.add(public_url.host)
        self._logged_warnings: set[str] = set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(RESPONSE_HEADERS)
            await send(message)

        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        headers = Headers(scope=scope)
        rejection = (
            self._check_host(headers)
            or self._check_origin(scope, headers)
            or _check_size(scope, headers)
        )
        if rejection:
            await rejection.response(scope)(scope, receive, send_with_headers)
            return
        if self._public_url:
            scope = {**scope, "path": self._public_url.without_prefix(scope["path"])}
        await self._app(scope, receive, send_with_headers)

    def _check_host(self, headers: Headers) -> Rejection | None:
        host = headers.get("host", "")
        if self._is_allowed_host(host):
            return None
        text = (
            f"This table is not served under the host name {shortened(host)}. The GM can allow "
            "that name with --name, or give a proxy's address with --public-url."
        )
        self._warn_once(text)
        return Rejection(400, text)

    def _check_origin(self, scope: Scope, headers: Headers) -> Rejection | None:
        origin = headers.get("origin")
        if origin is None:
            if scope["method"] == "POST":
                return Rejection(403, "That request did not come from this table's page.")
            return None
        if self._is_allowed_origin(origin, headers.get("host", "")):
            return None
        text = (
            f"That request came from {shortened(origin)}, and not from this table's page. "
            "If that is the table's proxy, the GM has to give its address with --public-url."
        )
        self._warn_once(text)
        # The scripts hold nothing private, and the page needs them to show this message.
        if scope["method"] == "GET" and SCRIPT_PATH.search(scope["path"]):
            return None
        return Rejection(403, text)

    def _warn_once(self, text: str) -> None:
        """Log a rejection for the GM, who can fix the set-up but may never see the message."""
        if text not in self._logged_warnings and len(self._logged_warnings) < MAX_WARNINGS:
            self._logged_warnings.add(text)
            logging.getLogger("ledger").warning("A browser was told: %s", visible(text))

    def _is_allowed_origin(self, origin: str, host: str) -> bool:
        if origin in (f"http://{host}", f"https://{host}"):
            return True
        if self._public_url and origin == self._public_url.origin:
            return True
        try:
            return urlsplit(origin).hostname in self._proxy_names
        except ValueError:
            return False

    def _is_allowed_host(self, host: str) -> bool:
        """Return whether `host` is a known name or an allowed IP address.

        Unknown names are refused because of DNS rebinding: another site can point its own name at
        this machine. It cannot do that with an IP address.
        """
        try:
            name = urlsplit(f"//{host}").hostname or ""
            if name in self._host_names:
                return True
            ip_address = ipaddress.ip_address(name)
        except ValueError:
            return False
        return ip_address.is_loopback or self._allows_any_ip


def _check_size(scope: Scope, headers: Headers) -> Rejection | None:
    # The larger limit is safe, since an upload is read only once its link is known to be the GM's.
    if UPLOAD_PATH.search(scope["path"]):
        max_bytes = MAX_UPLOAD_MIB * 2**20
        limit = f"{MAX_UPLOAD_MIB} MiB"
    else:
        max_bytes = MAX_BODY_KIB * 2**10
        limit = f"{MAX_BODY_KIB} KiB"
    length = headers.get("content-length", "0")
    states_its_size = length.isdecimal() and "transfer-encoding" not in headers
    if states_its_size and int(length[:MAX_LENGTH_DIGITS]) <= max_bytes:
        return None
    return Rejection(413, f"A request must state its size, and can be at most {limit}.")
