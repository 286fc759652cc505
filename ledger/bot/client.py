"""The bot's connection to Discord."""

import asyncio
import logging
import sys
from collections.abc import Callable, Collection
from contextlib import suppress

import discord
from discord.ext import tasks

from ledger.bot import slash_commands
from ledger.bot.interaction import Asking
from ledger.bot.tables import Tables
from ledger.core.refusals import Refusal
from ledger.hosting import CampaignPool

POLL_SECONDS, MEND_SECONDS = 0.5, 60
PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    read_message_history=True,
    pin_messages=True,
)


class Bot(discord.Client):
    def __init__(
        self, club: CampaignPool, owners: Collection[int], ready: Callable[[str], None]
    ) -> None:
        """`owners` may bind, as the application's own may. `ready` is told the invitation link."""
        # It has no use for voice, so it need not warn that it lacks the means.
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
        )
        self.owners, self._announce = set(owners), ready
        self._tables = Tables(self, club)

    async def setup_hook(self) -> None:
        application = self.application
        assert application
        team = application.team
        self.owners.add((team and team.owner_id) or application.owner.id)
        await self.http.bulk_upsert_global_commands(application.id, slash_commands.OWN)
        await self._tables.find(await self._tables.names())
        self._poll.start()
        self._mend.start()
        self._announce(discord.utils.oauth_url(application.id, permissions=PERMISSIONS))

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        await Asking(interaction, self._tables, self.owners).answer()

    async def on_guild_join(self, guild: discord.Guild) -> None:
        # Discord drops a server's commands when the bot is kicked from it.
        await self._tables.declare(guild.id, afresh=True)

    async def on_ready(self) -> None:
        # After a long break in the connection, Discord does not tell what happened meanwhile.
        await self._tables.declare(afresh=True)

    async def close(self) -> None:
        self._poll.cancel()
        self._mend.cancel()
        await super().close()

    @tasks.loop(seconds=POLL_SECONDS)
    async def _poll(self) -> None:
        # A database may be restarting. Whoever gives a command meanwhile is told.
        with suppress(Refusal):
            await self._tables.notice()

    @tasks.loop(seconds=MEND_SECONDS)
    async def _mend(self) -> None:
        await self._tables.find()
        await self._tables.declare()


def run(bot: Bot, token: str) -> None:
    async def play() -> None:
        async with bot:
            await bot.start(token)

    # Threads take turns at Python. By default a roll would wait 5 ms for each of its turns.
    sys.setswitchinterval(0.001)
    logging.getLogger("discord").setLevel(logging.ERROR)
    try:
        with suppress(KeyboardInterrupt):
            asyncio.run(play())
    except discord.LoginFailure:
        raise Refusal(
            "Discord does not know that token.",
            "Reset it on the application's Bot page, and copy the new one.",
        ) from None
    except (discord.DiscordException, OSError) as error:
        raise Refusal(
            f"Discord cannot be reached: {error}.", "Check the connection, and start it again."
        ) from None
