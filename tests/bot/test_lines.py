"""`/do` takes every command that has no slash command of its own."""

import pytest

from tests.bot.conftest import simulated

pytest.importorskip("simcord")


async def test_a_player_may_leave_out_their_own_name_but_not_borrow_it(party):
    async with simulated() as server:
        await server.seated()
        for line in ("roll agility", "/roll", "roll mira", "effect add Dazed", "assist bram"):
            assert await server.do(server.ana, line) == "", line
        assert "Mira helps Bram" in server.channel_text()
        newest = party["entry"]
        assert "another character" in await server.do(server.ana, "effect add bram Dazed")
        assert "Bram" in await server.do(server.ana, "effect add brem Dazed")
        assert "for the GM" in await server.do(server.ana, "gain fear")
        assert party["entry"] == newest


async def test_a_wrong_command_gets_the_nearest_names(party):
    async with simulated() as server:
        await server.seated()
        assert await server.do(server.ana, "atack") == (
            "'atack' is not a command here. Did you mean attack?"
        )
        assert (await server.do(server.ana, "zzz")).endswith("/do help lists them.")


async def test_a_gm_who_cannot_see_the_gms_commands_seats_players_by_line(party):
    async with simulated() as server:
        await server.slash(server.gm, "bind", campaign="table", gm=server.bo)
        assert len(server.bo.available_commands(server.channel)) == 15
        assert "picked with @" in await server.do(server.bo, "seat ana mira")
        assert "plays Mira" in await server.do(server.bo, f"seat <@{server.ana.id}> mira")
        assert await server.slash(server.ana, "roll") == ""
        await server.do(server.bo, f"unseat <@{server.ana.id}>")
        assert "no seat" in await server.slash(server.ana, "roll")
