"""A member asks the GM for what their seat may not give, and only the GM can answer."""

import pytest

from tests.bot.conftest import simulated

pytest.importorskip("simcord")


async def test_a_request_gets_buttons_that_only_the_gm_can_press(table):
    table.given("sync mira hp=5", "mark mira hp")
    async with simulated() as server:
        await server.seated()
        assert "Only the GM" in await server.do(server.ana, "death mira spare")
        refusal = server.answer
        await server.press(server.ana, "Ask the GM", refusal)
        assert not server.buttons(refusal)
        approve = "GM: Approve"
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
        await server.tap(server.gm, server.labels(server.answer)[1], server.answer)
        assert table["damage_owed"] == {"Ogre": ["Mira"]}
        await server.press(server.gm, "GM: Drop")
    assert table["damage_owed"] == {}
