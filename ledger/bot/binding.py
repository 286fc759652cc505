"""A campaign's channel, and who sits where. It is kept beside the history, to outlast the bot."""

import logging
import os
from typing import NamedTuple, TypeVar

import msgspec
from msgspec.structs import replace

from ledger.campaign import Campaign
from ledger.core.refusals import Refusal
from ledger.core.text import visible

BINDING, POSTED = "discord", "discord-posted"
UNBOUND = "no campaign is bound to this channel.", "The bot's owner can bind one with /bind."


class Binding(msgspec.Struct):
    name: str = ""  # the campaign's own, so that a copy of its file does not claim its channel
    guild: int = 0
    channel: int = 0
    gm: int = 0
    seats: dict[int, int] = {}  # each member's character, by the entry that added it
    # A random name for each member's present role. A role that is taken away is remembered by it.
    grants: dict[int, str] = {}

    def player_of(self, joined: int) -> int | None:
        return next((member for member, seat in self.seats.items() if seat == joined), None)

    def rights(self) -> dict[int, str]:
        """Each member's role, under a name that no later role of theirs will have."""
        roles = {member: f"seat {seat}" for member, seat in self.seats.items()}
        if self.channel:
            roles[self.gm] = f"gm {self.channel}"
        return {
            member: f"{self.guild} {member} {self.grants.get(member, role)}"
            for member, role in roles.items()
        }


class Posted(msgspec.Struct):
    """How far the channel has been told, and the messages that are kept up to date."""

    entry: int = 0
    table: int = 0
    prompts: list[int] = []
    buttons: list[str] = []


K = TypeVar("K", Binding, Posted)


def read(campaign: Campaign, kind: type[K]) -> K:
    """What is stored. To decide what a member may do, use `current`."""
    return _decoded(campaign.kept(BINDING if kind is Binding else POSTED), kind)


def _decoded(data: bytes | None, kind: type[K]) -> K:
    try:
        return msgspec.json.decode(data or b"", type=kind)
    except msgspec.DecodeError:
        return kind()


def current(campaign: Campaign) -> Binding:
    """The binding, with each seat at its character, and no role that an older file brought back."""
    binding = read(campaign, Binding)
    revived = _revived(campaign)
    if lapsed := {member for member, right in binding.rights().items() if right in revived}:
        binding = replace(
            binding,
            channel=0 if binding.gm in lapsed else binding.channel,
            seats={member: seat for member, seat in binding.seats.items() if member not in lapsed},
        )
        _store(campaign, binding)
        logging.getLogger("ledger").warning(
            "%s was replaced by an older file, which has Discord seats or a binding that were "
            "since taken away. They stay taken away, until /seat or /bind.",
            visible(binding.name),
        )
    return replace(binding, seats=_followed(campaign, binding.seats))


def _revived(campaign: Campaign) -> set[str]:
    return campaign.revived(BINDING, lambda data: set(_decoded(data, Binding).rights().values()))


def _followed(campaign: Campaign, seats: dict[int, int]) -> dict[int, int]:
    """A merge that is undone and made again brings a character back under another number."""
    history = campaign.history()
    present = {character.joined for character in history.table().characters.values()}
    if present.issuperset(seats.values()):
        return seats
    numbers = {history.entry(joined).identity: joined for joined in present}
    return {
        member: numbers.get(history.entry(seat).identity, seat) for member, seat in seats.items()
    }


def keep(campaign: Campaign, value: Binding | Posted) -> None:
    if isinstance(value, Posted):
        _store(campaign, value)
        return
    _store(campaign, replace(value, grants=_grants(current(campaign), value)))
    # Reading it back is what has the roles that were taken away remembered.
    _revived(campaign)


def _grants(before: Binding, after: Binding) -> dict[int, str]:
    """A member whose role stays keeps its name, and any other gets a new one."""
    unchanged = {member for member, _ in before.seats.items() & after.seats.items()}
    if (before.channel, before.gm) == (after.channel, after.gm):
        unchanged.add(after.gm)
    changed = after.rights().keys() - unchanged
    kept = {member: grant for member, grant in before.grants.items() if member in unchanged}
    return kept | {member: os.urandom(8).hex() for member in changed}


def _store(campaign: Campaign, value: Binding | Posted) -> None:
    if value != read(campaign, type(value)):  # type: ignore[type-var]
        campaign.keep(BINDING if isinstance(value, Binding) else POSTED, msgspec.json.encode(value))


class MemberSeat(NamedTuple):
    """A member at the table. `view` has their rights, and holds only what they may see."""

    member: int
    binding: Binding
    view: Campaign
    who: str | None  # their character, or None for the GM


def seat_of(campaign: Campaign, channel: int, member: int) -> MemberSeat:
    binding = current(campaign)
    if binding.channel != channel:
        raise Refusal(*UNBOUND)
    if member == binding.gm:
        return MemberSeat(member, binding, campaign, None)
    for name, each in campaign.for_players().history().table().characters.items():
        if each.joined == binding.seats.get(member):
            return MemberSeat(member, binding, campaign.for_players(name), name)
    raise Refusal("you have no seat at this table.", "The GM can give you a character with /seat.")
