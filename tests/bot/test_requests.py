"""A member asks the GM for what their seat may not give, and only the GM can answer."""

import pytest

from tests.bot.conftest import simulated

pytest.importorskip("simcord")


async def test_a_request_gets_buttons_that_only_the_gm_can_press(table):
    table.given("sync mira hp=5", "mark mira hp")
    async with simulated() as server:
        await server.seated()
        assert "/do request" in await server.slash(server.ana, "do", line="death mira spare")
        await server.slash(server.ana, "request", line="death mira spare")
        approve = f"GM: Approve #{table['entry']}"
        assert "someone else's" in await server.press(server.ana, approve)
        assert table["Mira.state"] == "dying"
        await server.press(server.gm, approve)
        assert "asked for by Mira" in server.channel_text()
        assert not server.buttons()
    assert table["Mira.state"] == "active"


async def test_typed_damage_settles_a_waiting_hit_only_when_the_gm_says_so(table):
    table.given("foe add Ogre --hp 8 --difficulty 9 --damage 1d10", "attack mira 18 --by ogre")
    async with simulated() as server:
        await server.seated()
        assert "Is this it?" in await server.slash(server.gm, "do", line="damage mira 3")
        await server.slash(server.gm, "do", line="damage mira 3 --other")
        assert table["damage_owed"] == {"Ogre": ["Mira"]}
        await server.slash(server.gm, "drop")
    assert table["damage_owed"] == {}
