"""The links that let people in: one for the GM, one for watching, and one for each character.

A link is a URL with a secret token. The token grants a seat, which is the role that decides what
its holder may see and do. An invitation is a link that can only make one character, and then
becomes that character's link.
"""

from typing import NamedTuple

from ledger.campaign import Campaign
from ledger.core.links import ALL, GM, INVITATION, STORAGE_KEY, TOKEN_BYTES, WATCH
from ledger.mechanics.names import match

__all__ = [
    "ALL", "GM", "STORAGE_KEY", "TOKEN_BYTES", "TOKEN_LENGTH", "WATCH", "Seat", "renew", "seats",
    "token_for", "url",
]  # fmt: skip

# A token is written in base64, which takes four characters for three bytes.
TOKEN_LENGTH = TOKEN_BYTES * 4 // 3


class Seat(NamedTuple):
    """The role that a link gives to whoever opens it."""

    key: str  # "gm", "watch", an invitation's name, or the number of a character's first entry
    name: str

    @property
    def is_gm(self) -> bool:
        return self.key == GM

    @property
    def is_player(self) -> bool:
        return self.key.isdecimal()

    @property
    def is_invitation(self) -> bool:
        return self.key.startswith(INVITATION)

    @property
    def can_act(self) -> bool:
        """Return whether this seat can give commands, and does not only watch."""
        return self.is_gm or self.is_player

    @property
    def character(self) -> str | None:
        return self.name if self.is_player else None


def seats(campaign: Campaign) -> dict[str, Seat]:
    """Return token -> seat: the GM's, the watchers', the characters', and then any invitations'."""
    # In one transaction, the names and the tokens are read at the same entry.
    return campaign.atomically(lambda: _read_seats(campaign))


def _read_seats(campaign: Campaign) -> dict[str, Seat]:
    characters = campaign.history().table().characters
    names = {GM: "GM", WATCH: "Players"}
    names |= {str(character.joined): name for name, character in characters.items()}
    tokens = campaign.link_tokens()
    return {token: Seat(key, names.get(key) or _label(key)) for key, token in tokens.items()}


def _label(invitation: str) -> str:
    """Name an invitation so that the GM can tell it from the others, for as long as it is open."""
    return f"Invitation {invitation.removeprefix(INVITATION)[:4].upper()}"


def url(address: str, token: str) -> str:
    return f"{address}/t/{token}/"


def token_for(seat_key: str, seats_by_token: dict[str, Seat]) -> str:
    return next(token for token, seat in seats_by_token.items() if seat.key == seat_key)


def renew(campaign: Campaign, typed_name: str) -> None:
    """Replace the named link, or all of them, so that the old one stops working."""
    characters = campaign.state().characters
    seat_keys = {name: str(character.joined) for name, character in characters.items()}
    seat_keys |= {GM: GM, WATCH: WATCH, "players": WATCH, ALL: ALL}
    campaign.renew_link(seat_keys[match(typed_name, seat_keys, "link")])
