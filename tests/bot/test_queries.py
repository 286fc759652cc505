"""A query's answer is laid out for Discord, which has no tables and short messages."""

import pytest

from ledger.bot.markup import FENCE, LONGEST_MESSAGE, code_blocks, split_into_messages, utf16_length
from tests.bot.conftest import simulated

pytest.importorskip("simcord")


async def test_a_table_is_a_block_of_code_with_aligned_columns(table):
    async with simulated() as server:
        await server.seated()
        answer = await server.do(server.ana, "odds d2+8")
    assert answer.split(FENCE)[1].splitlines()[1:] == [
        "Total  Chance  At least",
        "    9   50.0%    100.0%  ████████████",
        "   10   50.0%     50.0%  ████████████",
    ]


@pytest.mark.parametrize("line", ["short", "😀" * 5000, "@" * 5000, f"{FENCE} @everyone"], ids=len)
def test_a_long_block_of_code_is_closed_in_every_message(line):
    for message in split_into_messages(["Before", *code_blocks([line] * 400), "After"]):
        assert utf16_length(message) <= LONGEST_MESSAGE
        assert message.count(FENCE) % 2 == 0
        assert "@everyone" not in message


async def test_the_log_says_when_it_shows_only_its_end(table):
    async with simulated() as server:
        await server.seated()
        assert "Only the latest" not in await server.slash(server.ana, "log")
        table.given(*["note again"] * 30)
        assert "Only the latest 30" in await server.slash(server.ana, "log")
        assert "Only the latest" not in await server.slash(server.ana, "log", last=32)
        assert "at least 1" in await server.slash(server.ana, "log", last=0)


async def test_advice_and_refusals_fit_discord(table):
    table.given("dispute 4 early")
    async with simulated() as server:
        await server.seated()
        assert "Open disputes on #4: /do disputes" in await server.slash(server.ana, "status")
        refusal = await server.slash(server.gm, "do", line="library add --sample")
        assert "cannot be changed from Discord" in refusal


async def test_a_player_advances_without_typing_their_name(table):
    async with simulated() as server:
        await server.seated()
        table.given("level-up mira")
        assert "An HP slot" in await server.slash(server.ana, "do", line="advance mira")
        await server.do(server.ana, "advance hp")
        await server.do(server.ana, "advance traits agility finesse")
        assert table["Mira.advancements_left"] == 0
