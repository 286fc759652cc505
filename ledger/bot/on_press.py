"""Answers a press of a button, a pick from a list, or a submitted form. `widgets` has their ids."""

import asyncio
from contextlib import suppress
from functools import partial

import discord

from ledger.bot import forms, handlers, lookups, messages
from ledger.bot.interaction import IMMEDIATE_RESPONSE_SECONDS, Answer, Interaction, message_parts
from ledger.bot.menu import HOME
from ledger.bot.reply import Reply
from ledger.bot.widgets import LINE, MENU, READ
from ledger.core.refusals import Refusal


class Press:
    def __init__(self, interaction: Interaction) -> None:
        self._interaction = interaction
        data = interaction.data
        self._id: str = data["values"][0] if data.get("values") else data["custom_id"]
        self._kind, self._key, self._rest = [*self._id.split("/", 2), "", ""][:3]

    async def answer(self) -> None:
        interaction = self._interaction
        is_an_action = self._kind not in (MENU, LINE, READ)
        is_a_form = interaction.discord.type is discord.InteractionType.modal_submit
        if is_an_action and not is_a_form and await self._opens_a_form():
            return
        opens_a_menu = self._kind == MENU and not self._key
        await interaction.defer_and_answer(self._run, thinking=opens_a_menu)

    async def _opens_a_form(self) -> bool:
        """Open the action's form if it has questions. Return whether the press has its response."""
        interaction = self._interaction
        response = interaction.discord.response
        try:
            async with asyncio.timeout(IMMEDIATE_RESPONSE_SECONDS):
                find = partial(handlers.pressed, key=self._key, page=self._rest)
                action, questions = await interaction.run_in(interaction.channel.watcher, find)
        except Refusal:
            # Running the action meets the same refusal, unless this is a repeated press.
            return False
        except TimeoutError:
            busy = messages.say("The campaign is busy. Press the button again in a moment.")
            await response.send_message(**message_parts(busy)[0], ephemeral=True)
            return True
        if questions:
            await response.send_modal(forms.form(action, questions, self._id))
        return bool(questions)

    async def _run(self) -> Answer:
        interaction = self._interaction
        if self._kind == MENU and not self._key:
            return await interaction.menu(HOME)
        if self._kind == MENU:
            await self._redraw_menu(self._key)
            return Reply()
        if self._kind == READ:
            return await interaction.run_in(
                interaction.channel.reader,
                lambda _, seat: lookups.text_of_a_sheet(seat.view, self._key, self._rest),
            )
        if self._kind == LINE:
            return await self._give_line()
        return await self._take_action(page=self._rest)

    async def _give_line(self) -> Reply:
        interaction = self._interaction
        message = interaction.discord.message
        assert message
        # A message's buttons are alternatives, so they share one retry id.
        reply = await interaction.do_line(self._rest, str(message.id))
        with suppress(discord.NotFound):
            await interaction.discord.edit_original_response(view=None)
        return reply

    async def _take_action(self, page: str) -> Reply:
        answers = forms.answers(self._interaction.data)
        parse = partial(handlers.command_of, key=self._key, page=page, answers=answers)
        try:
            # The entry and the key serve as the retry id, so that a double tap makes one entry.
            return await self._interaction.make_entry(f"{self._kind}/{self._key}", parse)
        finally:
            if page:
                await self._redraw_menu(page)

    async def _redraw_menu(self, page: str) -> None:
        view = await self._interaction.menu(page)
        # The member may have dismissed the menu meanwhile.
        with suppress(discord.NotFound):
            await self._interaction.discord.edit_original_response(view=view)
