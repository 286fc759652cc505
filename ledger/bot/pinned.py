"""Keeps the pinned table up to date. That is the pinned message which shows the state of play."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import aiohttp
import discord

from ledger.bot import embeds, widgets
from ledger.bot.markup import LONGEST_MESSAGE, safe_text, split_into_messages
from ledger.bot.posts import BAD_REQUEST
from ledger.core.operator_log import warn

# Discord allows only a few edits in six seconds to a message that is over an hour old.
SECONDS_BETWEEN_EDITS = 3
# The wait after a 403 is longer, since Discord bans an IP address that keeps getting them.
RETRY_REFUSED_SECONDS = 60
RECEIPT_AT_END = re.compile(r"`(\d+:[0-9a-f]+)`\Z")


class PinnedTable:
    """Edits the message in a task of its own, so that no entry waits for an edit."""

    def __init__(
        self, channel: discord.PartialMessageable, on_deleted: Callable[[], object]
    ) -> None:
        self._channel = channel
        self._on_deleted = on_deleted
        self._message_id = 0
        self._deleted_id = 0
        self._wanted: discord.Embed | None = None
        self._shown: discord.Embed | None = None
        self._editing: asyncio.Task[None] | None = None
        self._next_edit_at = 0.0
        self._failure = ""

    async def receipt(self, message_id: int) -> str:
        """Return the receipt that the table was last given, or "" if there is none."""
        text = self._wanted.description if self._wanted else ""
        if message_id and not self._wanted:
            with suppress(discord.NotFound):
                message = await self._channel.fetch_message(message_id)
                text = message.embeds[0].description if message.embeds else message.content
                if message.flags.suppress_embeds:
                    # Earlier releases sent the table so, and an embed would not show in it.
                    await message.edit(suppress=False)
        found = RECEIPT_AT_END.search(text or "")
        return found[1] if found else ""

    async def show(self, message_id: int, table: discord.Embed) -> int:
        """Have a message show the table soon, or pin a new one. Return the message's id."""
        self._wanted = table
        if message_id in (0, self._deleted_id):
            message_id = await self._pin_new(table)
        self._message_id = message_id
        self.edit_if_due()
        return message_id

    def edit_if_due(self) -> None:
        """Start an edit if the message is behind, and the last edit was long enough ago."""
        is_busy = self._editing is not None and not self._editing.done()
        is_early = asyncio.get_running_loop().time() < self._next_edit_at
        has_message = self._message_id not in (0, self._deleted_id)
        if (
            self._wanted
            and self._wanted != self._shown
            and has_message
            and not (is_busy or is_early)
        ):
            self._editing = asyncio.create_task(self._edit(self._wanted))

    def close(self) -> None:
        if self._editing:
            self._editing.cancel()

    async def _pin_new(self, table: discord.Embed) -> int:
        message = await _in_any_form(self._channel.send, table)
        self._shown = table
        try:
            await message.pin()
        except discord.HTTPException:
            await self._channel.send(
                safe_text("I could not pin the table. Someone else will have to.")
            )
        return message.id

    async def _edit(self, table: discord.Embed) -> None:
        message = self._channel.get_partial_message(self._message_id)
        pause = SECONDS_BETWEEN_EDITS
        try:
            await _in_any_form(message.edit, table)
            self._shown, self._failure = table, ""
        except discord.NotFound:
            self._deleted_id = message.id
            self._on_deleted()
        except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
            if str(error) != self._failure:
                warn(f"The bot cannot edit the pinned table: {error}")
            self._failure = str(error)
            if isinstance(error, discord.Forbidden):
                pause = RETRY_REFUSED_SECONDS
        finally:
            self._next_edit_at = asyncio.get_running_loop().time() + pause


async def _in_any_form(
    deliver: Callable[..., Awaitable[discord.Message]], table: discord.Embed
) -> discord.Message:
    """Deliver the table as an embed, or else as text, or else only its receipt."""
    *lines, receipt = "\n".join(embeds.as_lines(table)).split("\n")
    text = next(split_into_messages(lines, LONGEST_MESSAGE - len(receipt) - 1))
    forms: list[dict[str, Any]] = [
        {"content": None, "embed": table},
        {"content": f"{text}\n{receipt}", "embed": None},
    ]
    for form in forms:
        try:
            return await deliver(**form, view=widgets.under_the_table())
        except discord.HTTPException as error:
            if not (isinstance(error, discord.Forbidden) or error.status == BAD_REQUEST):
                raise
    return await deliver(content=f"/status shows the table.\n{receipt}", embed=None)
