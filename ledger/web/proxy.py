"""Parses `--public-url`: the address that people open when the server is behind a proxy."""

import re
from typing import NamedTuple, Self
from urllib.parse import urlsplit

from ledger.core.refusals import BadUsage
from ledger.core.text import shortened

DEFAULT_PORTS = {"http": 80, "https": 443}
# A host name or an IPv4 address, or else an IPv6 address.
HOST = re.compile(r"[\w.-]+|[\da-f:.]+")
PATH_PREFIX = re.compile(r"(/[\w~-][\w.~-]*)*", re.ASCII)


class PublicUrl(NamedTuple):
    host: str
    origin: str  # as a browser writes it in the Origin header
    path_prefix: str  # such as "/ledger", or empty

    def __str__(self) -> str:
        return self.origin + self.path_prefix

    @classmethod
    def read(cls, typed: str) -> Self:
        """Parse a typed address, or refuse it. The default scheme is https."""
        typed = typed.strip()
        try:
            return cls._parse(typed if "://" in typed else f"https://{typed}")
        except ValueError:
            raise BadUsage(
                f"{shortened(typed)!r} cannot be used as the table's address.",
                "Give the one that players will open, as in --public-url https://table.example",
            ) from None

    @classmethod
    def _parse(cls, address: str) -> Self:
        url = urlsplit(address)
        host = (url.hostname or "").encode("idna").decode()
        path_prefix = url.path.rstrip("/")
        is_well_formed = HOST.fullmatch(host) and PATH_PREFIX.fullmatch(path_prefix)
        has_other_parts = "@" in url.netloc or url.query or url.fragment
        if url.scheme not in DEFAULT_PORTS or not is_well_formed or has_other_parts:
            raise ValueError(address)
        origin = f"{url.scheme}://[{host}]" if ":" in host else f"{url.scheme}://{host}"
        if url.port not in (None, DEFAULT_PORTS[url.scheme]):
            origin += f":{url.port}"
        return cls(host, origin, path_prefix)

    def without_prefix(self, path: str) -> str:
        """Return a request's path without the prefix, which the proxy may have removed already."""
        if path.startswith(f"{self.path_prefix}/t/"):
            return path.removeprefix(self.path_prefix)
        return path
