"""The stored secret behind a campaign's links, and how each link's token is derived from it.

A character's link is named after the identity of the entry that added them, which a merge keeps.
Up to engine 2 it was named after that entry's number, which two copies can give to different
characters. Such a "numbered link" works for as long as its number has meant only one character.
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
    """Tokens are derived from these keys, so a new character has a link without any write."""

    secret: bytes
    # How often each link has been renewed, by the link's name.
    renewals: dict[str, int] = {}
    # The owner of each numbered link: an entry's identity, or NOBODY if two copies disagree.
    numbers: dict[str, str] = {}

    @classmethod
    def generate(cls) -> "Keys":
        return cls(os.urandom(SECRET_BYTES))

    @classmethod
    def decode(cls, data: bytes | None) -> "Keys | None":
        """Return the stored keys, or None if they are missing or damaged."""
        try:
            return msgspec.json.decode(data or b"", type=cls)
        except (msgspec.DecodeError, UnicodeError):
            return None

    def link_name(self, addition: Entry) -> str:
        """Return the name of the link for the character whom this entry added."""
        identity = addition.identity
        own_number = str(addition.n)
        if may_have_numbered_link(addition) and self.numbers.get(own_number, identity) == identity:
            return own_number
        # A merge may have carried the character from a copy where they had a numbered link.
        earlier_numbers = (number for number, owner in self.numbers.items() if owner == identity)
        return min(earlier_numbers, default=identity)

    def token(self, link_name: str) -> str:
        renewals = self.renewals.get(link_name, 0)
        digest = hmac.digest(self.secret, f"{link_name}/{renewals}".encode(), "sha256")
        return base64.urlsafe_b64encode(digest[:TOKEN_BYTES]).decode()

    def renewed(self, link_name: str) -> "Keys":
        """Return keys under which this one link has a new token."""
        return self.with_renewals({link_name: self.renewals.get(link_name, 0) + 1})

    def with_renewals(self, renewals: Mapping[str, int]) -> "Keys":
        """Return keys with the higher of each count. A lower one would restore a revoked link."""
        highest = {name: max(count, self.renewals.get(name, 0)) for name, count in renewals.items()}
        return replace(self, renewals=self.renewals | highest)

    def with_numbers(self, numbers: Mapping[str, str]) -> "Keys":
        """Return keys with these owners of numbered links. One with two owners goes to NOBODY."""
        owners = {
            number: owner if self.numbers.get(number, owner) == owner else NOBODY
            for number, owner in numbers.items()
        }
        return replace(self, numbers=self.numbers | owners)


def may_have_numbered_link(entry: Entry) -> bool:
    """Return whether this entry was written by an engine that named links by number."""
    return entry.engine <= LAST_NUMBERED_ENGINE
