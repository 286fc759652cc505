"""Stores a campaign's Discord channel, its members' seats, and how much has been posted there.

These are kept in the campaign, beside its history, so that they survive a restart of the bot.

A seat is the role from which a member acts: the GM, or the player of one character. A binding ties
a campaign to one channel, and records who has each seat.
"""

import os
from typing import NamedTuple, TypeVar

import msgspec
from msgspec.structs import replace

from ledger.campaign import Campaign
from ledger.core.operator_log import warn
from ledger.core.refusals import Refusal

# The names under which a campaign keeps its `Binding` and its `Posted`.
BINDING = "discord"
POSTED = "discord-posted"
UNBOUND = "no campaign is bound to this channel.", "The bot's owner can bind one with /bind."


class Binding(msgspec.Struct):
    """Where a campaign is played and by whom, as Discord ids. A channel of 0 means unbound."""

    # The campaign's own name, so that a copy of its file does not claim its channel.
    name: str = ""
    guild: int = 0
    channel: int = 0
    gm: int = 0
    # member id -> the number of the entry that added the member's character
    seats: dict[int, int] = {}
    # member id -> a random id for the member's present role. Revoked roles are recorded by this id.
    grants: dict[int, str] = {}

    def player_of(self, joined: int) -> int | None:
        """Return the member who plays the character that entry `joined` added, if anyone does."""
        return next((member for member, seat in self.seats.items() if seat == joined), None)

    def rights(self) -> dict[int, str]:
        """Return member id -> a name for the member's role. A later role never reuses the name."""
        roles = {member: f"seat {seat}" for member, seat in self.seats.items()}
        if self.channel:
            roles[self.gm] = f"gm {self.channel}"
        return {
            member: f"{self.guild} {member} {self.grants.get(member, role)}"
            for member, role in roles.items()
        }


class Posted(msgspec.Struct):
    """What the bot has posted in a campaign's channel."""

    entry: int = 0  # the last entry that was posted in full
    table: int = 0  # the id of the pinned message
    prompts: list[int] = []  # the ids of the messages that have buttons
    buttons: list[str] = []  # the keys of those buttons


class LastChannel(msgspec.Struct):
    """Where the campaign at one path was last posted, kept in the user's own folder.

    A backup has no binding, since that would give its holder's bot the seats. This record grants
    nothing. It lets the bot say why a channel has gone quiet, and carry on once it is bound again.
    """

    guild: int = 0
    channel: int = 0
    posted: Posted = msgspec.field(default_factory=Posted)
    told: bool = False  # the channel has been told that its binding is lost


Record = TypeVar("Record", Binding, Posted)


def read(campaign: Campaign, record_type: type[Record]) -> Record:
    """Return a `Binding` or `Posted` as stored. To decide what a member may do, use `current`."""
    return _decode(campaign.kept(BINDING if record_type is Binding else POSTED), record_type)


def current(campaign: Campaign) -> Binding:
    """Return the binding that is in force, with each seat at its character's present number.

    If an older file has brought back roles that were revoked, this removes them again.
    """
    binding = read(campaign, Binding)
    revived = _revived_rights(campaign)
    revoked_members = {member for member, right in binding.rights().items() if right in revived}
    if revoked_members:
        seats = {
            member: seat for member, seat in binding.seats.items() if member not in revoked_members
        }
        channel = 0 if binding.gm in revoked_members else binding.channel
        binding = replace(binding, channel=channel, seats=seats)
        _store(campaign, binding)
        warn(
            f"{binding.name} was replaced by an older file, which has Discord seats or a binding "
            "that were since taken away. They stay taken away, until /gm seat or /bind."
        )
    return replace(binding, seats=_renumber_seats(campaign, binding.seats))


def keep_posted(campaign: Campaign, posted: Posted) -> None:
    """Store what has been posted in the campaign's channel."""
    _store(campaign, posted)
    bound = read(campaign, Binding)
    if bound.channel:
        campaign.remember_here(LastChannel(bound.guild, bound.channel, posted))


def where_to_start(campaign: Campaign, channel: int) -> Posted:
    """Return what to count as posted in a channel that is being bound.

    That is all play so far, unless the channel lost its binding when an older file was put back.
    """
    newest = campaign.entry().n
    last = campaign.remembered_here(LastChannel)
    if last.channel != channel:
        return Posted(newest)
    in_common = read(campaign, Posted).entry or campaign.backed_up_at() or newest
    return replace(last.posted, entry=min(last.posted.entry, in_common))


def keep(campaign: Campaign, record: Binding) -> None:
    """Store a binding, and record the roles that it revokes."""
    _store(campaign, replace(record, grants=_grant_ids(current(campaign), record)))
    # Called for its side effect, which is to record the revoked roles in the user's own folder.
    _revived_rights(campaign)


def _decode(data: bytes | None, record_type: type[Record]) -> Record:
    """Return the stored record, or an empty one if it is missing or damaged."""
    try:
        return msgspec.json.decode(data or b"", type=record_type)
    except msgspec.DecodeError:
        return record_type()


def _store(campaign: Campaign, record: Binding | Posted) -> None:
    """Store `record` unless it is unchanged, since every write adds a database row."""
    if record != read(campaign, type(record)):  # type: ignore[type-var]
        name = BINDING if isinstance(record, Binding) else POSTED
        campaign.keep(name, msgspec.json.encode(record))


def _revived_rights(campaign: Campaign) -> set[str]:
    return campaign.revived(BINDING, lambda data: set(_decode(data, Binding).rights().values()))


def _renumber_seats(campaign: Campaign, seats: dict[int, int]) -> dict[int, int]:
    """Point each seat at the entry that now adds its character.

    A merge that is undone and made again brings a character back under another entry's number.
    """
    history = campaign.history()
    present = {character.joined for character in history.table().characters.values()}
    if present.issuperset(seats.values()):
        return seats
    numbers = {history.entry(joined).identity: joined for joined in present}
    return {
        member: numbers.get(history.entry(seat).identity, seat) for member, seat in seats.items()
    }


def _grant_ids(old: Binding, new: Binding) -> dict[int, str]:
    """Return the new binding's grants: the same id for a role that stays, or else a new id."""
    unchanged = {member for member, seat in new.seats.items() if old.seats.get(member) == seat}
    if old.channel == new.channel and old.gm == new.gm:
        unchanged.add(new.gm)
    changed = new.rights().keys() - unchanged
    same_ids = {member: grant for member, grant in old.grants.items() if member in unchanged}
    return same_ids | {member: os.urandom(8).hex() for member in changed}


class MemberSeat(NamedTuple):
    """A Discord member's seat at the table."""

    member: int
    binding: Binding
    view: Campaign  # It has the member's rights, and shows only what they may see.
    who: str | None  # the member's character, or None for the GM


def seat_of(campaign: Campaign, channel: int, member: int) -> MemberSeat:
    """Return a member's seat. Refuse if they have none, or the campaign is not in this channel."""
    binding = current(campaign)
    if binding.channel != channel:
        raise Refusal(*UNBOUND)
    if member == binding.gm:
        return MemberSeat(member, binding, campaign, None)
    for name, character in campaign.for_players().history().table().characters.items():
        if character.joined == binding.seats.get(member):
            return MemberSeat(member, binding, campaign.for_players(name), name)
    raise Refusal(
        "you have no seat at this table.", "The GM can give you a character with /gm seat."
    )
