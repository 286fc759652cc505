"""A member can do and see only what their seat allows."""

import re

import pytest

from tests.bot.conftest import simulated
from tests.support.driver import Driver

pytest.importorskip("simcord")


async def test_nobody_else_can_act_or_open_a_file(party, tmp_path):
    (tmp_path / "club").mkdir()
    party.when(f"backup {tmp_path}/club/ash.ledger")
    ash = Driver(f"{tmp_path}/club/ash.ledger")
    async with simulated(f"{tmp_path}/club") as server:
        assert (
            "no campaign is bound"
            in (await server.slash(server.gm, "do", line="gain fear")).lower()
        )
        assert "owner" in await server.slash(
            server.stranger, "bind", campaign="ash", gm=server.stranger
        )
        assert await server.names(server.stranger, "bind", "campaign") == []
        assert await server.names(server.gm, "bind", "campaign") == ["ash.ledger"]
        for path in ("../table.ledger", str(tmp_path / "table.ledger")):
            assert "played here" not in await server.slash(
                server.gm, "bind", campaign=path, gm=server.gm
            )
        await server.seated("ash")
        assert "no seat" in await server.slash(server.stranger, "roll", who="Mira")
        assert "no seat" in await server.slash(server.stranger, "status")
        assert await server.names(server.stranger, "roll", "who") == []
        assert "another character" in await server.slash(server.bo, "roll", who="Mira")
        assert "Only the GM" in await server.do(server.bo, f"seat <@{server.bo.id}> Mira")
        assert "Only the GM" in await server.do(server.bo, "rest long")
        assert "owner" in await server.slash(server.stranger, "unbind")
        for line in ("export out.jsonl --gm", "-c table.ledger status", "play x"):
            assert "not a command" in await server.slash(server.gm, "do", line=line)
        await server.slash(server.gm, "gm unseat", member=server.bo)
        assert "no seat" in await server.slash(server.bo, "roll")
        await server.slash(server.gm, "unbind")
        await server.restart()
        assert (
            "no campaign is bound"
            in (await server.slash(server.ana, "do", line="roll mira")).lower()
        )
    assert ash["entry"] == 3


async def test_secrets_go_only_to_the_gm(party):
    async with simulated() as server:
        await server.seated()
        made = await server.slash(
            server.gm, "gm countdown add", name="Zanzibar", start="4", secret=True
        )
        assert "Zanzibar" in made
        await server.slash(server.gm, "gm note", text="Zanzibar is the duke", secret=True)
        party.given("foe add Ogre --hp 987 --thresholds 7/14 --difficulty 13")
        assert await server.names(server.gm, "gm countdown tick", "countdown", "z") == ["Zanzibar"]
        assert "countdown tick Zanzibar" in await server.names(
            server.gm, "do", "line", "countdown tick "
        )
        assert "Zanzibar" in await server.slash(server.gm, "status")
        seen = [
            *await server.names(server.ana, "attack", "target"),
            *await server.names(server.ana, "do", "line", "countdown tick "),
            await server.slash(server.ana, "do", line="reveal z"),
            await server.slash(server.ana, "do", line="roll mira --countdown z"),
            await server.do(server.ana, "odds attack ogre --by mira"),
            await server.slash(server.ana, "status", name="ogre"),
            await server.do(server.ana, "audit 5"),
            await server.slash(server.ana, "play", name="ogre"),
            *server.labels(server.answer),
        ]
        await server.slash(server.gm, "log", share=True)
        await server.slash(server.gm, "status", share=True)
        await server.slash(server.gm, "gm recap", share=True)
        await server.wait(5)
        everything = " ".join(
            [*seen, server.channel_text(), server.pinned_text().rpartition("Receipt")[0]]
        )
        assert not re.search(r"Zanzibar|\b987\b", everything)
        assert "#6 Into the scene" in server.channel_text()
