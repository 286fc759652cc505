"""Tells each Discord server the slash commands of the games that are played in it."""

import asyncio
import logging

import aiohttp
import discord

from ledger import games
from ledger.bot import slash_commands
from ledger.core.text import visible

# discord.py sleeps through a rate limit, and the one on new commands lasts for up to a day.
PATIENCE_SECONDS = 20
DAILY_LIMIT = 30034


class Declarations:
    """Discord lets a server gain only 200 commands a day, so none is taken away needlessly."""

    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._taken: dict[int, set[str]] = {}  # by server, the games whose commands it has
        self._failures: dict[int, str] = {}
        self._sending = asyncio.Lock()

    def failure(self, guild: int) -> str:
        """Why a server did not take its commands, or "" if it did."""
        return self._failures.get(guild, "")

    async def declare(self, guild: int, played: set[str], *, afresh: bool = False) -> None:
        """`afresh` sends them even if they were taken before, since Discord may have lost them."""
        async with self._sending:
            taken = self._taken.get(guild, set())
            if played <= taken and not (afresh or self.failure(guild)):
                return
            wanted = taken if played <= taken else played
            if failure := await self._send(guild, wanted):
                if failure != self.failure(guild):
                    said = f"Server {guild} did not take the commands, but /do works: {failure}."
                    logging.getLogger("ledger").warning("%s", visible(said))
                self._failures[guild] = failure
            else:
                self._taken[guild] = wanted
                self._failures.pop(guild, None)

    async def _send(self, guild: int, played: set[str]) -> str:
        """Returns why it failed, or "" if it did not."""
        commands = slash_commands.of_games(map(games.load, sorted(played)))
        application = self._client.application_id
        assert application
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                await self._client.http.bulk_upsert_guild_commands(application, guild, commands)
        except discord.HTTPException as error:
            if error.code == DAILY_LIMIT:
                return "this server has had all the new commands that Discord allows in a day"
            return f"Discord answered {error}"
        except TimeoutError:
            return "Discord has not answered, perhaps because of a rate limit"
        except (aiohttp.ClientError, OSError):
            return "the connection to Discord dropped"
        return ""
