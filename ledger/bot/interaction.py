"""Answers one Discord interaction: a slash command, a button, a form or an autocomplete request.

This module talks to Discord and picks a thread. The work itself is in `handlers` and `queries`.
"""

import asyncio
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any, TypeVar

import discord
from discord import InteractionType
from discord.app_commands import Choice

from ledger.bot import handlers, messages, options, pending, queries, slash_commands, widgets
from ledger.bot.binding import MemberSeat, seat_of
from ledger.bot.markup import safe_text, split_into_messages
from ledger.bot.tables import BoundChannels
from ledger.campaign import Campaign
from ledger.core.refusals import Refusal
from ledger.hosting import CampaignWorker
from ledger.kit.lines import Parsed
from ledger.replies import Question

T = TypeVar("T")
# A function that runs in a campaign's worker thread, and is given the member's seat.
SeatedWork = Callable[[Campaign, MemberSeat], T]

# Discord waits three seconds for a response. Most responses can be deferred, but a form and a list
# of suggestions cannot, so their work must finish sooner.
IMMEDIATE_RESPONSE_SECONDS = 2
MOST_MESSAGES = 5


class InteractionHandler:
    def __init__(
        self, interaction: discord.Interaction, tables: BoundChannels, owners: Collection[int]
    ) -> None:
        self._interaction = interaction
        self._tables = tables
        self._channel_id = interaction.channel_id or 0
        self._member_id = interaction.user.id
        self._is_owner = self._member_id in owners
        data: Any = interaction.data or {}
        self._data = data
        self._command_name: str = data.get("name", "")
        # The command's name and any subcommand's, as in ["rest", "short"].
        self._path = [self._command_name]
        given = data.get("options", [])
        if given and given[0]["type"] == slash_commands.SUBCOMMAND:
            subcommand = given[0]
            self._path.append(subcommand["name"])
            given = subcommand.get("options", [])
        self._values = {option["name"]: option["value"] for option in given}
        # In an autocomplete request, this is the option that the member is typing in.
        self._focused = next((option["name"] for option in given if option.get("focused")), "")

    async def answer(self) -> None:
        match self._interaction.type:
            case InteractionType.autocomplete:
                await self._send_suggestions()
            case InteractionType.component:
                await self._answer_button()
            case InteractionType.modal_submit:
                await self._defer_and_reply(self._run_button_command)
            case _:
                wants_to_share = self._values.pop("share", False)
                shared = wants_to_share or slash_commands.is_public(self._command_name)
                await self._defer_and_reply(partial(self._run_slash_command, shared), shared=shared)

    async def _defer_and_reply(
        self, work: Callable[[], Awaitable[list[str]]], *, shared: bool = False
    ) -> None:
        """Acknowledge the interaction, do the work, and send its lines or its refusal.

        Only the member sees the reply, unless it is `shared` with the channel.
        """
        try:
            await self._interaction.response.defer(ephemeral=not shared, thinking=True)
        except (discord.HTTPException, discord.InteractionResponded):
            # Either this is a second delivery, or Discord has told the member that the command
            # failed and they will retry. In both cases the work must not be done.
            return
        try:
            lines = await work()
        except Refusal as refusal:
            lines = [messages.refused(refusal)]
        except Exception:
            apology = safe_text("The bot ran into an unexpected error. Tell the bot's owner.")
            await self._interaction.edit_original_response(content=apology)
            raise
        first, *followups = islice(split_into_messages(lines), MOST_MESSAGES + 1)
        if len(followups) == MOST_MESSAGES:
            followups[-1] = safe_text("The rest is too long for Discord.")
        await self._interaction.edit_original_response(content=first)
        for text in followups:
            await self._interaction.followup.send(text, ephemeral=not shared, suppress_embeds=True)

    # Slash commands

    async def _run_slash_command(self, shared: bool) -> list[str]:
        match self._command_name:
            case "bind" | "unbind" if not self._is_owner:
                raise Refusal("only the bot's owner can do that.")
            case "bind":
                guild_id = self._interaction.guild_id or 0
                gm_id = int(self._values["gm"])
                name = self._values["campaign"]
                return await self._tables.bind(name, guild_id, self._channel_id, gm_id)
            case "unbind":
                return await self._tables.unbind(self._channel_id)
            case "seat" | "unseat":
                player_id = int(self._values["member"])
                character = self._values.get("name")
                return await self._write(
                    lambda _, seat: handlers.reseat(seat, player_id, character)
                )
        lines = await self._answer_if_it_only_reads(shared)
        if lines is not None:
            return lines
        if shared:
            raise Refusal("only a command that reads can be shared.", "Leave out share.")
        return await self._make_entry(str(self._interaction.id), self._parse_slash_command)

    def _parse_slash_command(self, campaign: Campaign, seat: MemberSeat) -> Parsed:
        if self._command_name == "do":
            return handlers.typed(seat, self._values["line"])
        return options.command(seat, self._path, self._values)

    async def _answer_if_it_only_reads(self, shared: bool) -> list[str] | None:
        """Answer a query or a request for help. Return None for a command that makes an entry."""
        channel = self._tables[self._channel_id]

        def help_or_question(campaign: Campaign, seat: MemberSeat) -> list[str] | Question | None:
            if self._command_name == "do" and (help := queries.help_in(seat, self._values["line"])):
                return help
            return queries.question_in(seat, self._path, self._values)

        # The writer's thread does only short work, so this does not wait behind a long replay.
        request = await self._run_in(channel.writer, help_or_question)
        if not isinstance(request, Question):
            return request
        # What the whole channel sees is always the players' view.
        question = request._replace(players=True) if shared else request
        work = partial(queries.answer, question, self._channel_id, self._member_id)
        if question.query.heavy:
            return await self._tables.workers.run(channel.reader.location, work)
        return await channel.reader.run(work)

    # Buttons and their forms

    @property
    def _button_id(self) -> str:
        """Return the id of the pressed button, which is also the id of the form that it opens."""
        return str(self._data["custom_id"])

    @property
    def _button_key(self) -> str:
        """Return the key of the button's action. `widgets.buttons` makes each id as ENTRY/KEY."""
        return self._button_id.partition("/")[2]

    async def _answer_button(self) -> None:
        """Open the button's form if it has questions to ask, and otherwise run its command."""
        response = self._interaction.response
        try:
            async with asyncio.timeout(IMMEDIATE_RESPONSE_SECONDS):
                watcher = self._tables[self._channel_id].watcher
                due = await self._run_in(watcher, partial(pending.pressed, key=self._button_key))
        except Refusal as refusal:
            text = next(split_into_messages([messages.refused(refusal)]))
            await response.send_message(text, ephemeral=True)
            return
        except TimeoutError:
            text = safe_text("The campaign is busy. Press the button again in a moment.")
            await response.send_message(text, ephemeral=True)
            return
        if due.questions:
            await response.send_modal(widgets.form(due, self._button_id))
        else:
            await self._defer_and_reply(self._run_button_command)

    async def _run_button_command(self) -> list[str]:
        answers = widgets.answers(self._data)
        parse = partial(handlers.pressed, key=self._button_key, answers=answers)
        # The button's id serves as the retry id, so that a double tap makes only one entry.
        return await self._make_entry(self._button_id, parse)

    # Suggestions while an option is typed

    async def _send_suggestions(self) -> None:
        try:
            async with asyncio.timeout(IMMEDIATE_RESPONSE_SECONDS):
                names = await self._suggestions()
        except (Refusal, TimeoutError):
            names = []
        choices = [Choice(name=name, value=name) for name in names]
        # If the member has typed more meanwhile, Discord has dropped this request.
        with suppress(discord.NotFound):
            await self._interaction.response.autocomplete(choices)

    async def _suggestions(self) -> list[str]:
        if self._command_name != "bind":
            return await self._run_in(
                self._tables[self._channel_id].watcher,
                lambda _, seat: options.names(seat, self._path, self._values, self._focused),
            )
        if self._is_owner:
            return options.fitting(await self._tables.names(), self._values["campaign"])
        return []

    # Work on the campaign

    async def _make_entry(self, retry_id: str, parse: SeatedWork[Parsed]) -> list[str]:
        """Run the command that `parse` returns, unless one with this retry id has already run."""

        def give(campaign: Campaign, seat: MemberSeat) -> list[str]:
            parse_for_seat = partial(parse, campaign, seat)
            return handlers.give(campaign, seat, f"discord:{retry_id}", parse_for_seat)

        return await self._write(give)

    async def _write(self, work: SeatedWork[list[str]]) -> list[str]:
        """Run work that changes the campaign, and then start posting the change to the channel."""
        channel = self._tables[self._channel_id]
        lines = await self._run_in(channel.writer, work)
        self._tables.post_now(channel)
        return lines

    async def _run_in(self, worker: CampaignWorker, work: SeatedWork[T]) -> T:
        """Run work in a worker's thread. A member who has no seat is refused."""

        def with_seat(campaign: Campaign) -> T:
            return work(campaign, seat_of(campaign, self._channel_id, self._member_id))

        return await worker.run(with_seat)
