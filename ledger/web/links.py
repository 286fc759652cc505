"""The links that let people in: one for the GM, one for watching, and one for each character."""

import base64
import hmac
import os
from typing import NamedTuple

import msgspec

from ledger.campaign import Campaign
from ledger.mechanics.names import match

GM, WATCH, ALL = "gm", "watch", "all"
KEPT = "links"
TOKEN_BYTES = 18
TOKEN_LENGTH = TOKEN_BYTES * 4 // 3


class Seat(NamedTuple):
    """`key` is "gm", "watch", or the number of the entry that added a character."""

    key: str
    name: str

    @property
    def is_gm(self) -> bool:
        return self.key == GM

    @property
    def is_player(self) -> bool:
        return self.key not in (GM, WATCH)

    @property
    def character(self) -> str | None:
        return self.name if self.is_player else None


class _Keys(msgspec.Struct):
    """Tokens are derived, so a character who joins has a link without anything being stored."""

    secret: bytes
    renewals: dict[str, int] = {}


def _keys(campaign: Campaign) -> _Keys:
    try:
        return msgspec.json.decode(campaign.kept(KEPT) or b"", type=_Keys)
    except msgspec.DecodeError:
        keys = _Keys(os.urandom(32))
        campaign.keep(KEPT, msgspec.json.encode(keys))
        return keys


def seats(campaign: Campaign) -> dict[str, Seat]:
    """Each seat by its token: the GM's, the watchers', then the characters'."""
    # As one piece of work, so that two servers that start together agree on the first keys.
    return campaign.atomically(lambda: _seats(campaign))


def _seats(campaign: Campaign) -> dict[str, Seat]:
    keys, characters = _keys(campaign), campaign.history().table().characters
    everyone = (
        Seat(GM, "GM"),
        Seat(WATCH, "Players"),
        *(Seat(str(each.joined), name) for name, each in characters.items()),
    )

    def token(seat: Seat) -> str:
        made = hmac.digest(
            keys.secret, f"{seat.key}/{keys.renewals.get(seat.key, 0)}".encode(), "sha256"
        )
        return base64.urlsafe_b64encode(made[:TOKEN_BYTES]).decode()

    return {token(seat): seat for seat in everyone}


def renew(campaign: Campaign, who: str) -> None:
    """Replace a link, so that the old one shows nothing."""
    characters = {name: str(each.joined) for name, each in campaign.state().characters.items()}
    choices = characters | {GM: GM, WATCH: WATCH, "players": WATCH, ALL: ALL}
    renew_seat(campaign, choices[match(who, choices, "link")])


def renew_seat(campaign: Campaign, key: str) -> None:
    keys = _Keys(os.urandom(32)) if key == ALL else _keys(campaign)
    keys.renewals[key] = keys.renewals.get(key, 0) + 1
    campaign.keep(KEPT, msgspec.json.encode(keys))
