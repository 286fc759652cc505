"""The stored secret behind a campaign's links, and how each link's token is derived from it.

A link is a private URL of the live page. Its token is an HMAC of the link's name and of how often
the link has been renewed (replaced with a new one).

A character's link name is the identity of their *addition*, the entry that added them. An identity
is the entry's original hash, which a merge keeps. Up to engine revision 2 the name was the entry's
number, which two copies can give to different characters. Such a *numbered link* works only as long
as its number has meant just one character, its *owner*.

An *invitation* is a link with a random name. Once it has made a character, that character is its
owner and has it as their link, so its token stays the same.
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
# In place of the owner of an invitation that can still make a character.
OPEN = "open"


class Keys(msgspec.Struct, frozen=True):
    """Tokens are derived from these keys, so a new character has a link without any write."""

    secret: bytes
    # link name -> how often that link has been renewed
    renewals: dict[str, int] = {}
    # numbered link's name -> the identity of its owner's addition, or NOBODY if two copies disagree
    numbers: dict[str, str] = {}
    # invitation's name -> OPEN, the identity of its owner's addition, or NOBODY if it was withdrawn
    invitations: dict[str, str] = {}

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
        for invitation, owner in self.invitations.items():
            if owner == identity:
                return invitation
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
        """Merge in renewal counts. The higher count wins, so a revoked link stays revoked."""
        highest = {name: max(count, self.renewals.get(name, 0)) for name, count in renewals.items()}
        return replace(self, renewals=self.renewals | highest)

    def with_numbers(self, numbers: Mapping[str, str]) -> "Keys":
        """Merge in owners of numbered links. A link with conflicting owners goes to NOBODY."""
        owners = {
            number: owner if self.numbers.get(number, owner) == owner else NOBODY
            for number, owner in numbers.items()
        }
        return replace(self, numbers=self.numbers | owners)

    @property
    def open_invitations(self) -> list[str]:
        return [name for name, owner in self.invitations.items() if owner == OPEN]

    def with_invitations(self, invitations: Mapping[str, str]) -> "Keys":
        """Merge in invitations. None opens again, and one with two owners goes to NOBODY."""
        merged = dict(self.invitations)
        for name, owner in invitations.items():
            owners = {merged.get(name, OPEN), owner} - {OPEN} or {OPEN}
            merged[name] = owners.pop() if len(owners) == 1 else NOBODY
        return replace(self, invitations=merged)


def may_have_numbered_link(entry: Entry) -> bool:
    """Return whether this entry was written by an engine that named links by number."""
    return entry.engine <= LAST_NUMBERED_ENGINE
