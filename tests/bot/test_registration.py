"""A server keeps its game's slash commands, or is told why it has none."""

import asyncio

import pytest

from tests.bot.conftest import simulated
from tests.support.driver import Driver

pytest.importorskip("simcord")

import aiohttp

from ledger import games
from ledger.bot import client, everyday, registration

COMMANDS = "/applications/*/guilds/*/commands"


def command_names(server):
    return {name for name, _ in server.env.backend.commands.get(server.guild.id, {})}


def registrations(server):
    return [
        request
        for request in server.env.http_requests
        if request.method == "PUT" and "/guilds/" in request.path
    ]


async def bind(server, campaign="table.ledger", **where):
    return await server.slash(server.gm, "bind", campaign=campaign, gm=server.gm, **where)


@pytest.mark.parametrize("event", ["guild_join", "ready", "bind"])
async def test_commands_that_discord_dropped_are_sent_again(table, event):
    async with simulated() as server:
        await bind(server)
        server.env.backend.commands.pop(server.guild.id)
        if event == "bind":
            await bind(server)
        elif event == "ready":
            server.env.bot.dispatch(event)
        else:
            server.env.bot.dispatch(event, server.env.bot.get_guild(server.guild.id))
        await server.wait()
        assert {"roll", "gm"} <= command_names(server)


@pytest.mark.parametrize(
    ("error", "why"),
    [
        (aiohttp.ServerDisconnectedError(), "the connection to Discord dropped"),
        (ConnectionResetError(), "the connection to Discord dropped"),
        (None, "has not answered"),
    ],
)
async def test_bind_says_when_the_commands_did_not_arrive(table, monkeypatch, error, why):
    async def fail(*_):
        if error:
            raise error
        await asyncio.Event().wait()

    async with simulated() as server:
        with monkeypatch.context() as patch:
            patch.setattr(registration, "TIMEOUT_SECONDS", 0)
            patch.setattr(server.env.bot.http, "bulk_upsert_guild_commands", fail)
            answer = await bind(server)
        assert (why in answer, "/do" in answer, command_names(server)) == (True, True, set())
        assert not await server.slash(server.gm, "do", line="gain fear")
        await server.wait(client.RECOVERY_SECONDS + 1)
        assert "roll" in command_names(server)


async def test_the_daily_limit_is_told_each_time_and_mended_once_it_lifts(table, caplog):
    async with simulated() as server:
        server.env.inject_error("PUT", COMMANDS, status=400, code=30034, times=None)
        for _ in range(2):
            assert "allows in a day" in await bind(server)
        assert caplog.text.count("did not take the commands") == 1
        server.env.backend.faults.clear()
        await server.wait(client.RECOVERY_SECONDS + 1)
        assert "roll" in command_names(server)
        assert "But" not in await bind(server)


async def test_unbinding_takes_no_command_away_so_binding_again_spends_none(table):
    Driver("other.ledger").given("new Other --game jackrealms")
    async with simulated() as server:
        side = server.guild.create_text_channel("side")
        await bind(server)
        await bind(server, "other.ledger", channel=side)
        both, sent = command_names(server), len(registrations(server))
        for channel in (side, server.channel):
            await server.slash(server.gm, "unbind", channel=channel)
            await server.wait(client.RECOVERY_SECONDS + 1)
        assert (command_names(server), len(registrations(server))) == (both, sent)
        assert "No campaign is bound" in await server.slash(server.gm, "gm rest short")
        await bind(server)
        assert command_names(server) == both


async def test_a_mistake_in_a_games_everyday_commands_is_named(table, monkeypatch):
    monkeypatch.setattr(everyday, "of_game", everyday.of_game.__wrapped__)
    monkeypatch.setattr(games.load(games.DEFAULT), "everyday", {"roll": "trat"})
    async with simulated() as server:
        assert "no command 'roll' with the options 'trat'" in await bind(server)
