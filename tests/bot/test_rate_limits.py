"""The bot loses and repeats nothing when a simulated Discord answers 429, Too Many Requests.

discord.py sleeps through a rate limit and tries again, and raises the 429 only if that keeps
failing. The bot has to cope with both. All waiting here is on a simulated clock.
"""

import asyncio
import re

import pytest

from tests.bot.conftest import simulated

pytest.importorskip("simcord")

from ledger.bot.channel import RETRY_SECONDS
from ledger.bot.client import RECOVERY_SECONDS

MESSAGES = "/channels/*/messages"


def rate_limit(server, method, path, times=None):
    message = "You are being rate limited."
    server.env.inject_error(method, path, status=429, message=message, times=times)


def entries_posted(server):
    """Return the numbers of the entries after the `table` fixture's own that the channel shows."""
    numbers = map(int, re.findall(r"(?m)^#(\d+) ", server.channel_text()))
    return [number for number in numbers if number > 4]


def attempts_to_post(server):
    requests = server.env.http_requests
    return sum(
        request.method == "POST" and request.path.endswith("/messages") for request in requests
    )


async def test_entries_reach_the_channel_once_and_in_order_after_a_rate_limit(table, caplog):
    async with simulated() as server:
        await server.seated()
        rate_limit(server, "POST", MESSAGES)
        assert "#5 The GM gains" in await server.do(server.gm, "gain fear")
        table.given("note one", "note two")
        await server.wait(2 * RETRY_SECONDS + 1)
        assert entries_posted(server) == []
        assert caplog.text.count("rate limited") == 1

        server.env.backend.faults.clear()
        await server.wait(RETRY_SECONDS + 1)
        assert entries_posted(server) == [5, 6, 7]


async def test_the_bot_pauses_between_attempts_while_it_is_rate_limited(table):
    async with simulated() as server:
        await server.seated()
        rate_limit(server, "POST", MESSAGES)
        before = attempts_to_post(server)
        table.given("note one")
        await server.wait(4 * RETRY_SECONDS)
        assert 2 <= attempts_to_post(server) - before <= 5


async def test_a_rate_limit_on_the_pinned_table_posts_no_entry_twice(table):
    async with simulated() as server:
        await server.seated()
        await server.wait(5)
        before = server.pinned_text()
        rate_limit(server, "PATCH", f"{MESSAGES}/*")
        table.given("gain fear")
        await server.wait(2 * RETRY_SECONDS + 1)
        assert server.pinned_text() == before

        server.env.backend.faults.clear()
        await server.wait(RETRY_SECONDS + 1)
        assert server.pinned_text() != before
        assert entries_posted(server) == [5]


async def test_entries_wait_their_turn_while_discord_py_sleeps_through_a_limit(table, monkeypatch):
    async with simulated() as server:
        await server.seated()
        send_message = server.env.bot.http.send_message
        pauses = [30]

        async def send_after_a_pause(*arguments, **options):
            if pauses:
                await asyncio.sleep(pauses.pop())
            return await send_message(*arguments, **options)

        monkeypatch.setattr(server.env.bot.http, "send_message", send_after_a_pause)
        for line in ("note one", "note two"):
            table.given(line)
            await server.wait(2)
        assert entries_posted(server) == []

        await server.wait(30)
        assert entries_posted(server) == [5, 6]


async def test_slash_commands_that_were_rate_limited_are_registered_later(table):
    async with simulated() as server:
        rate_limit(server, "PUT", "/applications/*/guilds/*/commands")
        answer = await server.slash(server.gm, "bind", campaign=table.location, gm=server.gm)
        assert "429" in answer
        assert "/do" in answer

        server.env.backend.faults.clear()
        await server.wait(RECOVERY_SECONDS + 1)
        assert "roll" in {name for name, _ in server.env.backend.commands[server.guild.id]}


async def test_a_slow_edit_of_the_pinned_table_holds_up_no_entry(table, monkeypatch):
    async with simulated() as server:
        await server.seated()
        await server.wait(10)
        edit_message = server.env.bot.http.edit_message
        edits = []

        async def edit_after_a_pause(*arguments, **options):
            edits.append(arguments)
            await server.env.external_wait(asyncio.sleep(6), reason="an old message's rate limit")
            return await edit_message(*arguments, **options)

        monkeypatch.setattr(server.env.bot.http, "edit_message", edit_after_a_pause)
        for number in range(5, 10):
            assert await server.do(server.gm, "gain fear") == ""
            assert entries_posted(server)[-1] == number
        await server.wait(20)
        assert "`9:" in server.pinned_text()
        assert len(edits) <= 2
