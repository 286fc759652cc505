"""Registers with each Discord server the slash commands of the games that are played there."""

import asyncio

import aiohttp
import discord

from ledger import games
from ledger.bot import slash_commands
from ledger.core.operator_log import warn
from ledger.core.refusals import Refusal

# discord.py sleeps through a rate limit, and the limit on new commands can last for a day.
TIMEOUT_SECONDS = 20
DAILY_LIMIT_ERROR = 30034


class CommandRegistrar:
    """Remembers which games' commands each server has, and sends them only when needed.

    Discord lets a server gain only 200 commands a day. So a game's commands stay after its
    campaign is unbound, until another game's commands have to be added.
    """

    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._registered_games: dict[int, set[str]] = {}  # server id -> names of the games
        # server id -> why the last registration failed
        self._failures: dict[int, str] = {}
        self._lock = asyncio.Lock()

    def failure(self, guild: int) -> str:
        """Return why a server did not take its commands, or "" if it took them."""
        return self._failures.get(guild, "")

    async def register(self, guild: int, played: set[str], *, force: bool = False) -> None:
        """Make sure that a server has the commands of the games in `played`.

        With `force`, send them even if they were sent before, since Discord may have lost them.
        """
        async with self._lock:
            registered = self._registered_games.get(guild, set())
            has_all = played.issubset(registered)
            if has_all and not force and not self.failure(guild):
                return
            wanted = registered if has_all else played
            if failure := await self._send(guild, wanted):
                if failure != self.failure(guild):
                    warn(f"Server {guild} did not take the commands, but /do works: {failure}.")
                self._failures[guild] = failure
            else:
                self._registered_games[guild] = wanted
                self._failures.pop(guild, None)

    async def _send(self, guild: int, game_names: set[str]) -> str:
        """Replace a server's commands. Return why that failed, or "" if it worked."""
        try:
            commands = slash_commands.of_games(games.load(name) for name in sorted(game_names))
        except Refusal as refusal:
            return refusal.cause.removesuffix(".")
        application = self._client.application_id
        assert application
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                await self._client.http.bulk_upsert_guild_commands(application, guild, commands)
        except discord.HTTPException as error:
            if error.code == DAILY_LIMIT_ERROR:
                return "this server has had all the new commands that Discord allows in a day"
            return f"Discord answered {error}"
        except TimeoutError:
            return "Discord has not answered, perhaps because of a rate limit"
        except (aiohttp.ClientError, OSError):
            return "the connection to Discord dropped"
        return ""
