"""A server keeps its game's slash commands, or is told why it has none."""

import asyncio

import pytest

from tests.bot.conftest import simulated
from tests.support.driver import Driver

pytest.importorskip("simcord")

import aiohttp

from ledger.bot import client, registration

COMMANDS = "/applications/*/guilds/*/commands"


def names(s):
    return {name for name, _ in s.env.backend.commands.get(s.guild.id, {})}


def sendings(s):
    return [x for x in s.env.http_requests if x.method == "PUT" and "/guilds/" in x.path]


async def bind(s, campaign="table.ledger", **where):
    return await s.slash(s.gm, "bind", campaign=campaign, gm=s.gm, **where)


@pytest.mark.parametrize("event", ["guild_join", "ready", "bind"])
async def test_commands_that_discord_dropped_are_sent_again(table, event):
    async with simulated() as s:
        await bind(s)
        s.env.backend.commands.pop(s.guild.id)
        if event == "bind":
            await bind(s)
        elif event == "ready":
            s.env.bot.dispatch(event)
        else:
            s.env.bot.dispatch(event, s.env.bot.get_guild(s.guild.id))
        await s.wait()
        assert {"roll", "rest"} <= names(s)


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

    async with simulated() as s:
        with monkeypatch.context() as patch:
            patch.setattr(registration, "TIMEOUT_SECONDS", 0)
            patch.setattr(s.env.bot.http, "bulk_upsert_guild_commands", fail)
            answer = await bind(s)
        assert (why in answer, "/do" in answer, names(s)) == (True, True, set())
        assert "#5 is recorded" in await s.slash(s.gm, "do", line="gain fear")
        await s.wait(client.RECOVERY_SECONDS + 1)
        assert "roll" in names(s)


async def test_the_daily_limit_is_told_each_time_and_mended_once_it_lifts(table, caplog):
    async with simulated() as s:
        s.env.inject_error("PUT", COMMANDS, status=400, code=30034, times=None)
        for _ in range(2):
            assert "allows in a day" in await bind(s)
        assert caplog.text.count("did not take the commands") == 1
        s.env.backend.faults.clear()
        await s.wait(client.RECOVERY_SECONDS + 1)
        assert "roll" in names(s)
        assert "But" not in await bind(s)


async def test_unbinding_takes_no_command_away_so_binding_again_spends_none(table):
    Driver("other.ledger").given("new Other --game jackrealms")
    async with simulated() as s:
        side = s.guild.create_text_channel("side")
        await bind(s)
        await bind(s, "other.ledger", channel=side)
        both, sent = names(s), len(sendings(s))
        for channel in (side, s.channel):
            await s.slash(s.gm, "unbind", channel=channel)
            await s.wait(client.RECOVERY_SECONDS + 1)
        assert (names(s), len(sendings(s))) == (both, sent)
        assert "No campaign is bound" in await s.slash(s.gm, "rest short")
        await bind(s)
        assert names(s) == both
