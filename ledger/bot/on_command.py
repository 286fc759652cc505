"""Answers a slash command, and suggests names while one is being typed."""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from typing import Any

import discord
from discord.app_commands import Choice

from ledger import games
from ledger.bot import everyday, menu, options, queries, suggestions
from ledger.bot.interaction import IMMEDIATE_RESPONSE_SECONDS, Answer, Interaction
from ledger.bot.markup import LONGEST_CHOICE, plain_label
from ledger.bot.reply import Reply
from ledger.bot.slash_commands import GROUP, SUBCOMMAND
from ledger.bot.suggestions import Suggestions
from ledger.core.refusals import Refusal


class SlashCommand:
    def __init__(self, interaction: Interaction, owners: Collection[int]) -> None:
        self._interaction = interaction
        self._is_owner = interaction.member_id in owners
        # The command's name and any subcommands', as in ["gm", "rest", "short"].
        self._path = [interaction.data["name"]]
        given = interaction.data.get("options", [])
        while given and given[0]["type"] in (SUBCOMMAND, GROUP):
            self._path.append(given[0]["name"])
            given = given[0].get("options", [])
        self._words = everyday.words_for(self._path)
        self._values = {option["name"]: option["value"] for option in given}
        self._wants_to_share = self._values.pop(everyday.SHARE, False)
        # In an autocomplete request, this is the option that the member is typing in.
        self._focused = next((option["name"] for option in given if option.get("focused")), "")

    async def answer(self) -> None:
        await self._interaction.defer_and_answer(self._run, thinking=True)

    async def _run(self) -> Answer:
        interaction, values = self._interaction, self._values
        retry_id = str(interaction.discord.id)
        match self._words[0]:
            case "bind" | "unbind" if not self._is_owner:
                raise Refusal("only the bot's owner can do that.")
            case "bind":
                place = interaction.discord.guild_id or 0, interaction.channel_id
                gm = int(values["gm"])
                return Reply(await interaction.tables.bind(values["campaign"], *place, gm))
            case "unbind":
                return Reply(await interaction.tables.unbind(interaction.channel_id))
            case "seat" | "unseat":
                return await interaction.reseat(int(values["member"]), values.get("name"))
            case "do":
                return await interaction.do_line(values["line"], retry_id)
            case "play":
                page = await interaction.run_in(
                    interaction.channel.writer,
                    lambda _, seat: menu.page_named(seat, values.get("name")),
                )
                return await interaction.menu(page)
        filled = self._by_flag()
        question = await interaction.run_in(
            interaction.channel.writer,
            lambda _, seat: queries.question_in(seat, self._words, filled),
        )
        if question:
            return await interaction.ask(question, shared=self._wants_to_share)
        return await interaction.make_entry(
            retry_id, lambda _, seat: options.command(seat, self._words, filled)
        )

    def _flag(self, option: str) -> str:
        """Return the name that a typed line has for one of this command's options."""
        game = games.load(self._interaction.channel.game)
        return everyday.flags_for(game, self._path).get(option, option)

    def _by_flag(self) -> dict[str, Any]:
        return {self._flag(option): value for option, value in self._values.items()}

    async def suggest(self) -> None:
        try:
            async with asyncio.timeout(IMMEDIATE_RESPONSE_SECONDS):
                found = await self._suggestions()
        except (Refusal, TimeoutError):
            found = {}
        choices = [
            Choice(name=plain_label(" · ".join(filter(None, pair)), LONGEST_CHOICE), value=pair[0])
            for pair in found.items()
        ]
        # If the member has typed more meanwhile, Discord has dropped this request.
        with suppress(discord.NotFound):
            await self._interaction.discord.response.autocomplete(choices)

    async def _suggestions(self) -> Suggestions:
        interaction = self._interaction
        if self._words[0] == "bind":
            names = await interaction.tables.names() if self._is_owner else []
            return dict.fromkeys(suggestions.fitting(names, self._values["campaign"]), "")
        filled, focused = self._by_flag(), self._flag(self._focused)
        return await interaction.run_in(
            interaction.channel.watcher,
            lambda _, seat: suggestions.for_option(seat, self._words, filled, focused),
        )
