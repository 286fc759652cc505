"""Keeps a channel up to date: each entry in order, the pinned table, and what is owed."""

import asyncio
import logging
import re
from contextlib import suppress
from typing import NamedTuple

import discord
from msgspec.structs import replace

from ledger.bot import binding, widgets
from ledger.bot import messages as telling
from ledger.bot.binding import Binding, Posted
from ledger.bot.markup import MESSAGE, messages, said, size
from ledger.bot.pending import Due, dues
from ledger.campaign import Campaign
from ledger.core.envelope import digest
from ledger.core.text import visible
from ledger.hosting import CampaignPool, CampaignWorker
from projections.party import status

AT_ONCE = 100
# Discord bans an address that keeps making requests that it refuses.
RETRY_SECONDS, REFUSED_SECONDS = 3, 60
FOOT = 200
RECEIPT = re.compile(r"`(\d+):(\w+)`\Z")


class _News(NamedTuple):
    posted: Posted
    told: list[tuple[str, int]]  # a message, and the last entry that is whole once it is sent
    newest: int
    table: str
    waiting: str
    dues: list[Due]


class Channel:
    def __init__(
        self, club: CampaignPool, bound: Binding, game: str, out: discord.PartialMessageable
    ):
        self.name, self.guild, self.game, self._out = bound.name, bound.guild, game, out
        # Apart, so that neither a long reading nor a waiting write holds up the channel.
        self.watcher, self.writer, self.reader = (
            CampaignWorker(club, bound.name) for _ in range(3)
        )
        self._telling = asyncio.Lock()
        self._mark: object = None
        self._not_before = 0.0
        self._complaint = ""
        self._shown: str | None = None  # the pinned message, once it has been read or written

    def is_behind(self, mark: object) -> bool:
        is_free = asyncio.get_running_loop().time() >= self._not_before
        return is_free and mark != self._mark and not self._telling.locked()

    async def catch_up(self, mark: object = None) -> str:
        """Returns what went wrong, if anything. The next try starts where this one stopped."""
        async with self._telling:
            try:
                while not await self._tell():
                    pass
            except Exception as error:  # noqa: BLE001 (nobody awaits this, and it is tried again)
                self._fail(error)
            else:
                self._mark, self._complaint, self._not_before = mark, "", 0
            return self._complaint

    def _fail(self, error: Exception) -> None:
        is_refused = isinstance(error, discord.Forbidden | discord.NotFound)
        pause = REFUSED_SECONDS if is_refused else RETRY_SECONDS
        self._mark, self._not_before = None, asyncio.get_running_loop().time() + pause
        if (complaint := str(error) or repr(error)) != self._complaint:
            self._complaint = complaint
            logging.getLogger("ledger").warning(
                "%s", visible(f"The channel of {self.name} cannot be told: {complaint}")
            )

    async def _tell(self) -> bool:
        """Returns whether there is no more to tell."""
        news = await self.watcher.ask(lambda each: each.atomically(lambda: self._gather(each)))
        if news is None:
            return True
        posted = news.posted
        if self._shown is None:
            self._shown = await self._pinned(posted)
        if news.table != self._shown:
            await self._compare(self._shown)
        for at, (text, entry) in enumerate(news.told):
            # Discord drops a repeat, should the bot stop between the message and its note of it.
            nonce = digest(f"{self._out.id} {at} {text}".encode())[:24]
            await self._out.send(text, nonce=nonce, suppress_embeds=True)
            posted = await self._keep(replace(posted, entry=entry))
        if posted.entry < news.newest:
            return False
        if news.table != self._shown or posted.buttons != [due.key for due in news.dues]:
            posted = await self._prompt(posted, news)
            await self._pin(posted, news.table)
        return True

    def _gather(self, campaign: Campaign) -> _News | None:
        bound, posted = binding.current(campaign), binding.read(campaign, Posted)
        if bound.channel != self._out.id:
            return None
        players, told = campaign.for_players(), list[tuple[str, int]]()
        now = status(players)
        for number in range(posted.entry + 1, min(now.entry, posted.entry + AT_ONCE) + 1):
            *parts, last = messages(telling.entry(players, number))
            if told and not parts and size(joined := f"{told[-1][0]}\n{last}") <= MESSAGE:
                told[-1] = joined, number
            else:
                told += [*((part, number - 1) for part in parts), (last, number)]
        table, *more = messages(telling.table(now, bound), MESSAGE - FOOT)
        table += "\n/status has the rest." * bool(more)
        waiting = (said(each.text, "Waiting:") for each in now.panel.owed)
        return _News(
            posted,
            told,
            now.entry,
            f"{table}\n-# {telling.receipt(players.receipt())}",
            next(messages(waiting), said("", "If you wish:")),
            dues(players.history()),
        )

    async def _keep(self, posted: Posted) -> Posted:
        await self.watcher.ask(lambda campaign: binding.keep(campaign, posted))
        return posted

    async def _pinned(self, posted: Posted) -> str:
        with suppress(discord.NotFound):
            return (await self._out.fetch_message(posted.table)).content if posted.table else ""
        return ""

    async def _compare(self, shown: str) -> None:
        """The pinned table ends in a receipt, which the campaign's file has no way to change."""
        if not (found := RECEIPT.search(shown)):
            return
        number, receipt = int(found[1]), found[0].strip("`")
        if not await self.watcher.ask(
            lambda each: number <= each.entry().n and each.entry(number).receipt == receipt
        ):
            warning = f"It no longer has #{number} as this channel was told it. Ask the GM why."
            lines = said(warning, "The campaign has been replaced."), telling.receipt(receipt)
            await self._out.send("\n".join(lines))
            self._shown = ""

    async def _pin(self, posted: Posted, table: str) -> None:
        if posted.table:
            with suppress(discord.NotFound):
                await self._out.get_partial_message(posted.table).edit(content=table)
                self._shown = table
                return
        message = await self._out.send(table, suppress_embeds=True)
        await self._keep(replace(posted, table=message.id))
        self._shown = table
        try:
            await message.pin()
        except discord.HTTPException:
            await self._out.send(said("I could not pin the table. Someone else will have to."))

    async def _prompt(self, posted: Posted, news: _News) -> Posted:
        """New buttons go at the foot of the channel. Otherwise they stay under people's fingers."""
        views, keys = list(widgets.buttons(news.dues, news.newest)), [x.key for x in news.dues]
        before = list(map(self._out.get_partial_message, posted.prompts))
        if len(views) == len(before) and set(keys) <= set(posted.buttons):
            with suppress(discord.NotFound):
                for message, view in zip(before, views, strict=True):
                    await message.edit(content=news.waiting, view=view)
                return await self._keep(replace(posted, buttons=keys))
        for message in before:
            with suppress(discord.NotFound):
                await message.delete()
        sent = [(await self._out.send(news.waiting, view=view)).id for view in views]
        return await self._keep(replace(posted, prompts=sent, buttons=keys))
