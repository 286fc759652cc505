"""A campaign's channel, and who sits where. It is kept beside the history, to outlast the bot."""

from typing import NamedTuple, TypeVar

import msgspec

from ledger.campaign import Campaign
from ledger.core.refusals import Refusal

BINDING, POSTED = "discord", "discord-posted"
UNBOUND = "no campaign is bound to this channel.", "The bot's owner can bind one with /bind."


class Binding(msgspec.Struct):
    name: str = ""  # the campaign's own, so that a copy of its file does not claim its channel
    guild: int = 0
    channel: int = 0
    gm: int = 0
    seats: dict[int, int] = {}  # each member's character, by the entry that added it

    def player_of(self, joined: int) -> int | None:
        return next((member for member, seat in self.seats.items() if seat == joined), None)


class Posted(msgspec.Struct):
    """How far the channel has been told, and the messages that are kept up to date."""

    entry: int = 0
    table: int = 0
    prompts: list[int] = []
    buttons: list[str] = []


K = TypeVar("K", Binding, Posted)


def read(campaign: Campaign, kind: type[K]) -> K:
    try:
        return msgspec.json.decode(
            campaign.kept(BINDING if kind is Binding else POSTED) or b"", type=kind
        )
    except msgspec.DecodeError:
        return kind()


def keep(campaign: Campaign, value: Binding | Posted) -> None:
    if value != read(campaign, type(value)):  # type: ignore[type-var]
        campaign.keep(BINDING if isinstance(value, Binding) else POSTED, msgspec.json.encode(value))


class Seat(NamedTuple):
    """A member at the table. `view` has their rights, and holds only what they may see."""

    member: int
    binding: Binding
    view: Campaign
    who: str | None  # their character, or None for the GM


def seat_of(campaign: Campaign, channel: int, member: int) -> Seat:
    binding = read(campaign, Binding)
    if binding.channel != channel:
        raise Refusal(*UNBOUND)
    if member == binding.gm:
        return Seat(member, binding, campaign, None)
    for name, each in campaign.for_players().history().table().characters.items():
        if each.joined == binding.seats.get(member):
            return Seat(member, binding, campaign.for_players(name), name)
    raise Refusal("you have no seat at this table.", "The GM can give you a character with /seat.")
