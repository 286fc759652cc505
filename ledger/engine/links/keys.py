"""What is stored of a campaign's links, and how each link's token follows from it.

A character's link is tied to the identity of the entry that added them, which a merge keeps.
Up to engine 2 it was tied to that entry's number, which two copies can give to different people.
Such a link keeps working for as long as its number is known to have meant only one character.
"""

import base64
import hmac
import os
from collections.abc import Mapping

import msgspec
from msgspec.structs import replace

from ledger.core.entry import Entry
from ledger.core.links import TOKEN_BYTES

SECRET_BYTES = 32
LAST_NUMBERED_ENGINE = 2
NOBODY = ""


class Keys(msgspec.Struct, frozen=True):
    """Tokens are derived, so a character who joins has a link without anything being stored."""

    secret: bytes
    renewals: dict[str, int] = {}  # how often each link has been renewed, by its name
    # Whose link each number was, in any copy: an identity, or NOBODY if the copies disagree.
    numbers: dict[str, str] = {}

    @classmethod
    def fresh(cls) -> "Keys":
        return cls(os.urandom(SECRET_BYTES))

    @classmethod
    def read(cls, data: bytes | None) -> "Keys | None":
        try:
            return msgspec.json.decode(data or b"", type=cls)
        except (msgspec.DecodeError, UnicodeError):
            return None

    def link_name(self, added: Entry) -> str:
        """The name of the link of the character whom this entry added."""
        own_number = str(added.n)
        if is_numbered(added) and self.numbers.get(own_number, added.identity) == added.identity:
            return own_number
        earlier_numbers = (n for n, owner in self.numbers.items() if owner == added.identity)
        return min(earlier_numbers, default=added.identity)

    def token(self, link_name: str) -> str:
        renewals = self.renewals.get(link_name, 0)
        digest = hmac.digest(self.secret, f"{link_name}/{renewals}".encode(), "sha256")
        return base64.urlsafe_b64encode(digest[:TOKEN_BYTES]).decode()

    def renewed(self, link_name: str) -> "Keys":
        return self.with_renewals({link_name: self.renewals.get(link_name, 0) + 1})

    def with_renewals(self, renewals: Mapping[str, int]) -> "Keys":
        """A count never falls, since that would bring a revoked link back."""
        raised = {name: max(count, self.renewals.get(name, 0)) for name, count in renewals.items()}
        return replace(self, renewals=self.renewals | raised)

    def with_numbers(self, numbers: Mapping[str, str]) -> "Keys":
        owners = {
            number: owner if self.numbers.get(number, owner) == owner else NOBODY
            for number, owner in numbers.items()
        }
        return replace(self, numbers=self.numbers | owners)


def is_numbered(entry: Entry) -> bool:
    """Whether a character whom this entry added may have been given a link by its number."""
    return entry.engine <= LAST_NUMBERED_ENGINE
