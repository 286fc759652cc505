"""Keeps track of which Discord channel plays which campaign, and binds and unbinds them."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

import discord

from ledger.bot import binding, handlers
from ledger.bot.binding import UNBOUND, Binding, LastChannel
from ledger.bot.channel import Channel
from ledger.bot.markup import safe_text
from ledger.bot.registration import CommandRegistrar
from ledger.campaign import Campaign
from ledger.core.operator_log import warn
from ledger.core.refusals import Fault, Refusal
from ledger.hosting import CampaignPool, CampaignWorker, ChangePoller
from ledger.mechanics.names import match
from ledger.workers import Workers

NEXT_STEP = (
    "Next, the GM uses /gm seat.\n-# Discord lists /gm only for members who may Manage Messages "
    "here. Without that, the GM can type /do seat @member NAME, and any other command after /do."
)


class BoundChannels:
    """Maps a Discord channel id to its `Channel`. Here a table is one campaign in one channel."""

    def __init__(self, client: discord.Client, pool: CampaignPool) -> None:
        self._client = client
        self._pool = pool
        self.workers = Workers()
        # A failed poll is not reported here. Anyone who gives a command meanwhile sees the error.
        self._poller = ChangePoller(pool, binding.BINDING)
        self._channels: dict[int, Channel] = {}
        self._unreadable_names: set[str] = set()
        self._registrar = CommandRegistrar(client)
        self._bind_lock = asyncio.Lock()

    def __getitem__(self, channel_id: int) -> Channel:
        if channel_id not in self._channels:
            raise Refusal(*UNBOUND)
        return self._channels[channel_id]

    def __contains__(self, channel_id: int) -> bool:
        return channel_id in self._channels

    async def poll(self) -> None:
        """Start posting whatever is new. Call this on a timer."""
        await self._poller.poll()
        for channel in self._channels.values():
            channel.pinned.edit_if_due()

    def close(self) -> None:
        for channel_id in list(self._channels):
            self._remove_channel(channel_id)

    async def names(self) -> list[str]:
        """Return the name of every campaign that could be bound."""
        return await asyncio.to_thread(self._pool.names)

    async def load_bindings(self, names: Iterable[str] = ()) -> None:
        """Add the channels of these campaigns, and retry the campaigns that could not be read."""
        for name in sorted({*names, *self._unreadable_names}):
            worker = CampaignWorker(self._pool, name)
            try:
                bound, game = await worker.run(partial(_binding_and_game, name))
            except Refusal as refusal:
                if name not in self._unreadable_names:
                    warn(f"{name} cannot be played: {refusal.cause} {refusal.hint}")
                self._unreadable_names.add(name)
                continue
            finally:
                worker.release()
            self._unreadable_names.discard(name)
            if bound.channel and bound.name == name and bound.channel not in self._channels:
                self._add_channel(bound, game)

    async def bind(self, typed_name: str, guild: int, channel_id: int, gm: int) -> list[str]:
        """Bind a campaign to a channel, and return the lines of the answer."""
        async with self._bind_lock:
            # What was typed only chooses among the known names. It is never opened as a path.
            name = match(typed_name, await self.names(), "campaign")
            occupant = self._channels.get(channel_id)
            if occupant and occupant.name != name:
                raise Refusal(f"{occupant.name} is played in this channel.", "First /unbind it.")
            wanted = Binding(name, guild, channel_id, gm)
            worker = CampaignWorker(self._pool, name)
            try:
                await worker.run(
                    lambda campaign: campaign.atomically(lambda: handlers.bind(campaign, wanted))
                )
            finally:
                worker.release()
            for other_id, other in list(self._channels.items()):
                if other.name == name and other_id != channel_id:
                    self._remove_channel(other_id)
            await self.load_bindings([name])
        await self.register_commands(guild, force=True)
        lines = [f"{safe_text(name)} is played here, and <@{gm}> is its GM. {NEXT_STEP}"]
        if failure := self._registrar.failure(guild):
            lines.append(
                safe_text(
                    f"But the game's commands are not here yet: {failure}. Use /do meanwhile. "
                    "I will try again every minute."
                )
            )
        channel = self[channel_id]
        await channel.subscription.start()
        if channel.failure:
            lines.append(
                safe_text(f"But I cannot post here: {channel.failure}. Check my permissions.")
            )
        return lines

    async def unbind(self, channel_id: int) -> list[str]:
        """Free a channel, and return the lines of the answer."""
        async with self._bind_lock:
            channel = self[channel_id]
            # A campaign that is gone or damaged must not hold its channel for ever.
            with suppress(Fault):
                if channel.name in await self.names():
                    await channel.writer.run(handlers.unbind)
            self._remove_channel(channel_id)
        return [safe_text(f"{channel.name} is no longer played here. Nothing in it is lost.")]

    async def register_commands(self, guild: int | None = None, *, force: bool = False) -> None:
        """Give one server, or every server, the slash commands of the games played there."""
        games_by_guild: dict[int, set[str]] = {}
        for channel in self._channels.values():
            if guild is None or guild == channel.guild:
                games_by_guild.setdefault(channel.guild, set()).add(channel.game)
        for guild_id, games in games_by_guild.items():
            await self._registrar.register(guild_id, games, force=force)

    def _add_channel(self, bound: Binding, game: str) -> None:
        discord_channel = self._client.get_partial_messageable(bound.channel, guild_id=bound.guild)
        self._channels[bound.channel] = Channel(
            self._pool, self._poller, bound, game, discord_channel
        )

    def _remove_channel(self, channel_id: int) -> None:
        channel = self._channels.pop(channel_id)
        self._poller.unsubscribe(channel.subscription)
        channel.pinned.close()


def _binding_and_game(name: str, campaign: Campaign) -> tuple[Binding, str]:
    bound = binding.read(campaign, Binding)
    last = campaign.remembered_here(LastChannel)
    if not bound.channel and last.channel and not last.told:
        # This gives no rights. The channel is watched only so that it is told of the loss.
        bound = Binding(name, last.guild, last.channel)
    return bound, campaign.game.name
