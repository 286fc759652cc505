"""The links that let people in: one for the GM, one for watching, and one for each character."""

from typing import NamedTuple

from ledger.campaign import Campaign
from ledger.core.links import ALL, GM, KEPT, TOKEN_BYTES, WATCH
from ledger.mechanics.names import match

__all__ = [
    "ALL", "GM", "KEPT", "TOKEN_BYTES", "TOKEN_LENGTH", "WATCH", "Seat", "renew", "renew_seat",
    "seats",
]  # fmt: skip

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


def seats(campaign: Campaign) -> dict[str, Seat]:
    """Each seat by its token: the GM's, the watchers', then the characters'."""
    # As one piece of work, so that the names and the tokens are those of the same entry.
    return campaign.atomically(lambda: _seats(campaign))


def _seats(campaign: Campaign) -> dict[str, Seat]:
    characters = campaign.history().table().characters
    names = {GM: "GM", WATCH: "Players"}
    names |= {str(character.joined): name for name, character in characters.items()}
    return {token: Seat(key, names[key]) for key, token in campaign.link_tokens().items()}


def renew(campaign: Campaign, who: str) -> None:
    """Replace a link, so that the old one shows nothing."""
    characters = {name: str(each.joined) for name, each in campaign.state().characters.items()}
    choices = characters | {GM: GM, WATCH: WATCH, "players": WATCH, ALL: ALL}
    renew_seat(campaign, choices[match(who, choices, "link")])


def renew_seat(campaign: Campaign, key: str) -> None:
    campaign.renew_link(key)
