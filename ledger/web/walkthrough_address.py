"""Reads and writes the address of a walkthrough's step, which holds every answer so far.

So the server keeps nothing between steps, and the browser's Back and Reload lose nothing.
"""

import re
import secrets
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Self
from urllib.parse import urlencode

from ledger.kit.walkthroughs import Answers
from ledger.web.walkthroughs import PATH

RETRY_ID = re.compile(r"[\w-]{8,32}", re.ASCII)
STEP_NUMBER = re.compile(r"[0-9]{1,4}")


class Address(NamedTuple):
    to: str  # the walkthrough's key
    of: str  # the key of its character's seat, or "" if it makes one
    id: str  # this going through it, so that a retry of its last step writes nothing
    answers: Answers
    at: int = 0  # the step to show, or 0 for the first that has no answer
    is_change: bool = False  # the summary led here, so the answer leads back to it
    seen: str = ""  # the digest of the summary that is being agreed to

    @classmethod
    def read(cls, query: Iterable[tuple[str, str]]) -> Self:
        """Read a query string's pairs. The key of a step always has a full stop in it."""
        answers: dict[str, list[str]] = {}
        own = {}
        for name, value in query:
            if "." in name:
                answers.setdefault(name, []).append(value)
            elif name == "later":
                answers.setdefault(value, [])
            else:
                own[name] = value
        retry_id = own.get("id", "")
        return cls(
            own.get("to", ""),
            own.get("of", ""),
            retry_id if RETRY_ID.fullmatch(retry_id) else secrets.token_urlsafe(9),
            answers,
            int(own["at"]) if STEP_NUMBER.fullmatch(own.get("at", "")) else 0,
            "change" in own,
            own.get("seen", ""),
        )

    def pairs(self) -> Iterator[tuple[str, str]]:
        own = {"to": self.to, "of": self.of, "id": self.id, "at": self.at, "seen": self.seen}
        yield from ((name, str(value)) for name, value in own.items() if value)
        if self.is_change:
            yield "change", "yes"
        for key, values in self.answers.items():
            yield from [(key, value) for value in values] or [("later", key)]

    @property
    def href(self) -> str:
        return f"{PATH}?{urlencode(list(self.pairs()))}"

    def showing(self, step: int, *, is_change: bool = False) -> Self:
        return self._replace(at=step, is_change=is_change, seen="")

    def without(self, key: str) -> Self:
        return self._replace(answers={k: values for k, values in self.answers.items() if k != key})

    def leaving_for_later(self, key: str) -> Self:
        return self._replace(answers={**self.answers, key: []})
