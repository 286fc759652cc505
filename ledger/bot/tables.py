"""The channels that have a campaign, and the slash commands that their servers need."""

import asyncio
import logging
from collections.abc import Iterable
from contextlib import suppress

import discord

from ledger.bot import binding, handlers
from ledger.bot.binding import UNBOUND, Binding
from ledger.bot.channel import Channel
from ledger.bot.markup import said
from ledger.bot.registration import Declarations
from ledger.core.refusals import Fault, Refusal
from ledger.core.text import visible
from ledger.hosting import CampaignPool, CampaignWorker
from ledger.mechanics.names import match
from ledger.workers import Workers


class Tables:
    def __init__(self, client: discord.Client, club: CampaignPool) -> None:
        self._client, self._club = client, club
        self.workers = Workers()
        self._channels: dict[int, Channel] = {}
        self._unread: set[str] = set()
        self._declarations = Declarations(client)
        self._binding = asyncio.Lock()
        self._telling: set[asyncio.Task[str]] = set()

    def __getitem__(self, channel: int) -> Channel:
        if channel not in self._channels:
            raise Refusal(*UNBOUND)
        return self._channels[channel]

    async def names(self) -> list[str]:
        return await asyncio.to_thread(self._club.names)

    async def find(self, names: Iterable[str] = ()) -> None:
        """Take up these campaigns' channels, and those of any that could not be read before."""
        for name in sorted({*names, *self._unread}):
            clerk = CampaignWorker(self._club, name)
            try:
                bound, game = await clerk.ask(lambda c: (binding.read(c, Binding), c.game.name))
            except Refusal as refusal:
                if name not in self._unread:
                    _warn(f"{name} cannot be played: {refusal.cause} {refusal.hint}")
                self._unread.add(name)
                continue
            finally:
                clerk.let_go()
            self._unread.discard(name)
            if bound.channel and bound.name == name and bound.channel not in self._channels:
                out = self._client.get_partial_messageable(bound.channel, guild_id=bound.guild)
                self._channels[bound.channel] = Channel(self._club, bound, game, out)

    async def bind(self, typed: str, guild: int, channel: int, gm: int) -> list[str]:
        async with self._binding:
            # What was typed only chooses among the names. It is never opened as a path.
            name = match(typed, await self.names(), "campaign")
            if (here := self._channels.get(channel)) and here.name != name:
                raise Refusal(f"{here.name} is played in this channel.", "First /unbind it.")
            wanted, clerk = Binding(name, guild, channel, gm), CampaignWorker(self._club, name)
            await clerk.ask(lambda each: each.atomically(lambda: handlers.bind(each, wanted)))
            clerk.let_go()
            for other, each in list(self._channels.items()):
                if each.name == name and other != channel:
                    del self._channels[other]
            await self.find([name])
        await self.declare(guild, afresh=True)
        lines = [f"{said(name)} is played here, and <@{gm}> is its GM. Next, the GM uses /seat."]
        if failure := self._declarations.failure(guild):
            lines.append(
                said(
                    f"But the game's commands are not here yet: {failure}. Use /do meanwhile. "
                    "I will try again every minute."
                )
            )
        if complaint := await self[channel].catch_up():
            lines.append(said(f"But I cannot post here: {complaint}. Check my permissions."))
        return lines

    async def unbind(self, channel: int) -> list[str]:
        async with self._binding:
            table = self[channel]
            # One that is gone or damaged must not hold its channel for ever.
            with suppress(Fault):
                if table.name in await self.names():
                    await table.writer.ask(handlers.unbind)
            del self._channels[channel]
        return [said(f"{table.name} is no longer played here. Nothing in it is lost.")]

    async def notice(self) -> None:
        """One question tells which campaigns have changed. A slow channel holds up no other."""
        tables = list(self._channels.values())
        marks = await asyncio.to_thread(self._club.marks, [x.name for x in tables], binding.BINDING)
        for table in tables:
            if table.is_behind(marks[table.name]):
                self.tell(table, marks[table.name])
        self._club.tidy()

    def tell(self, table: Channel, mark: object = None) -> None:
        """Have a channel catch up, without waiting for it."""
        task = asyncio.create_task(table.catch_up(mark))
        self._telling.add(task)
        task.add_done_callback(self._telling.discard)

    async def declare(self, guild: int | None = None, *, afresh: bool = False) -> None:
        """Give one server, or all, the commands of the games that are played there."""
        played: dict[int, set[str]] = {}
        for table in self._channels.values():
            if guild in (None, table.guild):
                played.setdefault(table.guild, set()).add(table.game)
        for server, names in played.items():
            await self._declarations.declare(server, names, afresh=afresh)


def _warn(text: str) -> None:
    logging.getLogger("ledger").warning("%s", visible(text))
