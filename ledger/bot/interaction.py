"""One interaction, from the member's asking to the bot's answer."""

import asyncio
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any, TypeVar

import discord
from discord import InteractionType
from discord.app_commands import Choice

from ledger.bot import handlers, pending, queries, slash_commands, widgets
from ledger.bot import messages as telling
from ledger.bot import options as filling
from ledger.bot.binding import MemberSeat, seat_of
from ledger.bot.markup import safe_text, split_into_messages
from ledger.bot.tables import Tables
from ledger.campaign import Campaign
from ledger.core.refusals import Refusal
from ledger.hosting import CampaignWorker
from ledger.kit.lines import Parsed
from ledger.replies import Question

R = TypeVar("R")

# Discord waits three seconds. Names and forms cannot be put off, so they get less than that.
PROMPT_SECONDS = 2
MOST_MESSAGES = 5


class InteractionHandler:
    def __init__(self, asked: discord.Interaction, tables: Tables, owners: Collection[int]) -> None:
        self._asked, self._tables, self._is_owner = asked, tables, asked.user.id in owners
        self._channel = asked.channel_id or 0
        data: Any = asked.data or {}
        self._data, options = data, data.get("options", [])
        self._path: list[str] = [data.get("name", "")]
        if options and options[0]["type"] == slash_commands.SUBCOMMAND:
            self._path, options = [*self._path, options[0]["name"]], options[0].get("options", [])
        self._filled = {each["name"]: each["value"] for each in options}
        self._focus = next((each["name"] for each in options if each.get("focused")), "")

    async def answer(self) -> None:
        match self._asked.type:
            case InteractionType.autocomplete:
                await self._complete()
            case InteractionType.component:
                await self._press()
            case InteractionType.modal_submit:
                await self._reply(self._settle)
            case _:
                shared = self._filled.pop("share", False) or slash_commands.is_public(self._path[0])
                await self._reply(partial(self._command, shared), shared=shared)

    async def _reply(
        self, work: Callable[[], Awaitable[list[str]]], *, shared: bool = False
    ) -> None:
        try:
            await self._asked.response.defer(ephemeral=not shared, thinking=True)
        except (discord.HTTPException, discord.InteractionResponded):
            # It was answered already, or its member has been told that it failed and will retry.
            return
        try:
            lines = await work()
        except Refusal as refusal:
            lines = [telling.refused(refusal)]
        except Exception:
            await self._asked.edit_original_response(content=safe_text("The bot has a fault."))
            raise
        first, *others = islice(split_into_messages(lines), MOST_MESSAGES + 1)
        if len(others) == MOST_MESSAGES:
            others[-1] = safe_text("The rest is too long for Discord.")
        await self._asked.edit_original_response(content=first)
        for text in others:
            await self._asked.followup.send(text, ephemeral=not shared, suppress_embeds=True)

    async def _seated(self, clerk: CampaignWorker, work: Callable[[Campaign, MemberSeat], R]) -> R:
        member = self._asked.user.id
        return await clerk.ask(lambda each: work(each, seat_of(each, self._channel, member)))

    async def _read(self, shared: bool) -> list[str] | None:
        """Answer a query or a request for help. Return None for a command that makes an entry."""
        table, path, filled = self._tables[self._channel], self._path, self._filled

        def find(campaign: Campaign, seat: MemberSeat) -> Question | list[str] | None:
            help = queries.help_in(seat, filled["line"]) if path[0] == "do" else []
            return help or queries.question_in(seat, path, filled)

        # The writer's thread does only short work, so this does not wait behind a long replay.
        asked = await self._seated(table.writer, find)
        if not isinstance(asked, Question):
            return asked
        question = asked._replace(players=asked.players or shared)
        work = partial(queries.answer, question, self._channel, self._asked.user.id)
        if question.query.heavy:
            return await self._tables.workers.ask(table.reader.location, work)
        return await table.reader.ask(work)

    async def _command(self, shared: bool) -> list[str]:
        filled, retry_id = self._filled, str(self._asked.id)
        match self._path[0]:
            case "bind" | "unbind" if not self._is_owner:
                raise Refusal("only the bot's owner can do that.")
            case "bind":
                guild, gm = self._asked.guild_id or 0, int(filled["gm"])
                return await self._tables.bind(filled["campaign"], guild, self._channel, gm)
            case "unbind":
                return await self._tables.unbind(self._channel)
            case "seat" | "unseat":
                member, name = int(filled["member"]), filled.get("name")
                return await self._write(lambda _, seat: handlers.reseat(seat, member, name))
        if (lines := await self._read(shared)) is not None:
            return lines
        if shared:
            raise Refusal("only a command that reads can be shared.", "Leave out share.")
        if self._path[0] == "do":
            return await self._give(retry_id, lambda _, seat: handlers.typed(seat, filled["line"]))
        return await self._give(retry_id, lambda _, seat: filling.command(seat, self._path, filled))

    async def _give(
        self, retry_id: str, read: Callable[[Campaign, MemberSeat], Parsed]
    ) -> list[str]:
        return await self._write(
            lambda campaign, seat: handlers.give(
                campaign, seat, f"discord:{retry_id}", partial(read, campaign, seat)
            )
        )

    async def _write(self, work: Callable[[Campaign, MemberSeat], list[str]]) -> list[str]:
        table = self._tables[self._channel]
        lines = await self._seated(table.writer, work)
        self._tables.tell(table)
        return lines

    async def _press(self) -> None:
        name = self._data["custom_id"]
        try:
            async with asyncio.timeout(PROMPT_SECONDS):
                due = await self._seated(
                    self._tables[self._channel].watcher,
                    partial(pending.pressed, key=name.partition("/")[2]),
                )
        except Refusal as refusal:
            text = next(split_into_messages([telling.refused(refusal)]))
        except TimeoutError:
            text = safe_text("The campaign is busy. Press it again in a moment.")
        else:
            if due.questions:
                await self._asked.response.send_modal(widgets.form(due, name))
            else:
                await self._reply(self._settle)
            return
        await self._asked.response.send_message(text, ephemeral=True)

    async def _settle(self) -> list[str]:
        """The id is the button's own, so that a double tap makes one entry."""
        name = self._data["custom_id"]
        key, answers = name.partition("/")[2], widgets.answers(self._data)
        return await self._give(name, partial(handlers.pressed, key=key, answers=answers))

    async def _complete(self) -> None:
        names: list[str] = []
        with suppress(Refusal, TimeoutError):
            async with asyncio.timeout(PROMPT_SECONDS):
                if self._path[0] != "bind":
                    names = await self._seated(
                        self._tables[self._channel].watcher,
                        lambda _, seat: filling.names(seat, self._path, self._filled, self._focus),
                    )
                elif self._is_owner:
                    names = filling.fitting(await self._tables.names(), self._filled["campaign"])
        # By now the member may have typed on, and Discord wants this no longer.
        with suppress(discord.NotFound):
            await self._asked.response.autocomplete([Choice(name=x, value=x) for x in names])
