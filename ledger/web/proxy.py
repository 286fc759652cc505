"""The address that people use, where a proxy stands between them and the server."""

import re
from typing import NamedTuple, Self
from urllib.parse import urlsplit

from ledger.core.refusals import BadUsage
from ledger.core.text import shortened

USUAL_PORTS = {"http": 80, "https": 443}
HOST = re.compile(r"[\w.-]+|[\da-f:.]+")
FOLDER = re.compile(r"(/[\w~-][\w.~-]*)*", re.ASCII)


class PublicUrl(NamedTuple):
    host: str
    origin: str  # as a browser sends it
    folder: str  # as in "/ledger", or empty

    def __str__(self) -> str:
        return self.origin + self.folder

    @classmethod
    def read(cls, typed: str) -> Self:
        typed = typed.strip()
        try:
            url = urlsplit(typed if "://" in typed else f"https://{typed}")
            host, port = (url.hostname or "").encode("idna").decode(), url.port
            folder = url.path.rstrip("/")
            is_plain = HOST.fullmatch(host) and FOLDER.fullmatch(folder) and "@" not in url.netloc
            if url.scheme not in USUAL_PORTS or url.query or url.fragment or not is_plain:
                raise ValueError
        except ValueError:
            raise BadUsage(
                f"{shortened(typed)!r} is not an address that a table can have.",
                "Give the one that players will open, as in --public-url https://table.example",
            ) from None
        shown = f"[{host}]" if ":" in host else host
        shown += "" if port in (None, USUAL_PORTS[url.scheme]) else f":{port}"
        return cls(host, f"{url.scheme}://{shown}", folder)

    def within(self, path: str) -> str:
        """A request's path without the folder, which a proxy may or may not have taken off."""
        return path.removeprefix(self.folder) if path.startswith(f"{self.folder}/t/") else path
