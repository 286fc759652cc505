"""Connects the bot to Discord, handles Discord's events, and runs the bot's background tasks."""

import asyncio
import logging
import sys
from collections.abc import Callable, Collection
from contextlib import suppress

import aiohttp
import discord
from discord.ext import tasks

from ledger.bot import slash_commands
from ledger.bot.interaction import Interaction
from ledger.bot.on_command import SlashCommand
from ledger.bot.on_press import Press
from ledger.bot.tables import BoundChannels
from ledger.core.refusals import Refusal
from ledger.hosting import CampaignPool

POLL_SECONDS = 0.5
# How often to retry campaigns that could not be read, and commands that a server did not take.
RECOVERY_SECONDS = 60
PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    read_message_history=True,
    pin_messages=True,
)


class Bot(discord.Client):
    def __init__(
        self, pool: CampaignPool, owners: Collection[int], ready: Callable[[str], None]
    ) -> None:
        """Make a bot for the campaigns in `pool`.

        The users in `owners` may bind channels, as the application's owner may. Once the bot has
        started, `ready` is called with the link that invites it to a server.
        """
        # The bot has no use for voice, so it need not warn that the voice libraries are missing.
        discord.VoiceClient.warn_nacl = False
        discord.VoiceClient.warn_dave = False
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
        )
        self.owners = set(owners)
        self._announce_invitation = ready
        self._tables = BoundChannels(self, pool)

    async def setup_hook(self) -> None:
        application = self.application
        assert application
        team = application.team
        self.owners.add(team.owner_id if team and team.owner_id else application.owner.id)
        await self.http.bulk_upsert_global_commands(
            application.id, slash_commands.for_every_server()
        )
        await self._tables.load_bindings(await self._tables.names())
        self._poll.start()
        self._retry_failures.start()
        self._announce_invitation(discord.utils.oauth_url(application.id, permissions=PERMISSIONS))

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        received = Interaction(interaction, self._tables)
        match interaction.type:
            case discord.InteractionType.autocomplete:
                await SlashCommand(received, self.owners).suggest()
            case discord.InteractionType.application_command:
                await SlashCommand(received, self.owners).answer()
            case _:
                await Press(received).answer()

    async def on_guild_join(self, guild: discord.Guild) -> None:
        # Discord drops a server's commands when the bot is kicked from that server.
        await self._tables.register_commands(guild.id, force=True)

    async def on_ready(self) -> None:
        # After a long break in the connection, Discord does not say what happened meanwhile.
        await self._tables.register_commands(force=True)

    async def close(self) -> None:
        self._poll.cancel()
        self._retry_failures.cancel()
        self._tables.close()
        await super().close()

    @tasks.loop(seconds=POLL_SECONDS)
    async def _poll(self) -> None:
        await self._tables.poll()

    @tasks.loop(seconds=RECOVERY_SECONDS)
    async def _retry_failures(self) -> None:
        await self._tables.load_bindings()
        await self._tables.register_commands()


def run(bot: Bot, token: str) -> None:
    """Log in, and run the bot until Ctrl-C."""

    async def start() -> None:
        async with bot:
            await bot.start(token)

    # By default, a roll could wait 5 ms each time that it needs another thread to release the GIL.
    sys.setswitchinterval(0.001)
    logging.getLogger("discord").setLevel(logging.ERROR)
    logging.getLogger("discord.client").addFilter(_without_a_traceback_for_a_reconnect)
    try:
        with suppress(KeyboardInterrupt):
            asyncio.run(start())
    except discord.LoginFailure:
        raise Refusal(
            "Discord does not know that token.",
            "Reset it on the application's Bot page, and copy the new one.",
        ) from None
    except aiohttp.ClientConnectorCertificateError:
        raise Refusal(
            "Python does not trust Discord's certificate.",
            "On a Mac, run Install Certificates.command, in Python's folder under Applications. "
            "Elsewhere, check the clock, and any proxy that inspects traffic.",
        ) from None
    except AttributeError:
        # If its very first websocket fails, discord.py tries to resume one that it never had.
        if bot.ws is not None:
            raise
        raise Refusal(
            "Discord took the token, but its websocket cannot be reached.",
            "Check that this network allows websockets to gateway.discord.gg, and start it again.",
        ) from None
    except (discord.DiscordException, aiohttp.ClientError, OSError) as error:
        raise Refusal(
            f"Discord cannot be reached: {error}.", "Check the connection, and start it again."
        ) from None


def _without_a_traceback_for_a_reconnect(record: logging.LogRecord) -> bool:
    if record.funcName == "connect":
        record.exc_info = None
    return True
