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
    async with simulated(f"{tmp_path}/club") as s:
        assert "no campaign is bound" in (await s.slash(s.gm, "do", line="gain fear")).lower()
        assert "owner" in await s.slash(s.stranger, "bind", campaign="ash", gm=s.stranger)
        assert await s.names(s.stranger, "bind", "campaign") == []
        assert await s.names(s.gm, "bind", "campaign") == ["ash.ledger"]
        for path in ("../table.ledger", str(tmp_path / "table.ledger")):
            assert "played here" not in await s.slash(s.gm, "bind", campaign=path, gm=s.gm)
        await s.seated("ash")
        assert "no seat" in await s.slash(s.stranger, "roll", who="Mira")
        assert "no seat" in await s.slash(s.stranger, "status")
        assert await s.names(s.stranger, "roll", "who") == []
        assert "another character" in await s.slash(s.bo, "roll", who="Mira")
        assert "Only the GM" in await s.slash(s.bo, "seat", member=s.bo, name="Mira")
        assert "Only the GM" in await s.slash(s.bo, "rest long")
        assert "owner" in await s.slash(s.bo, "unbind")
        for line in ("export out.jsonl --gm", "-c table.ledger status", "play x"):
            assert "not a command" in await s.slash(s.gm, "do", line=line)
        await s.slash(s.gm, "unseat", member=s.bo)
        assert "no seat" in await s.slash(s.bo, "roll")
        await s.slash(s.gm, "unbind")
        await s.restart()
        assert "no campaign is bound" in (await s.slash(s.ana, "do", line="roll mira")).lower()
    assert ash["entry"] == 3


async def test_secrets_go_only_to_the_gm(party):
    async with simulated() as s:
        await s.seated()
        made = await s.slash(s.gm, "countdown add", name="Zanzibar", start="4", secret=True)
        assert "Zanzibar" in made
        await s.slash(s.gm, "note", text="Zanzibar is the duke", secret=True)
        party.given("foe add Ogre --hp 987 --thresholds 7/14 --difficulty 13")
        assert await s.names(s.gm, "countdown tick", "countdown", "z") == ["Zanzibar"]
        assert "countdown tick Zanzibar" in await s.names(s.gm, "do", "line", "countdown tick ")
        assert "Zanzibar" in await s.slash(s.gm, "status")
        seen = [
            *await s.names(s.ana, "countdown tick", "countdown"),
            *await s.names(s.ana, "do", "line", "countdown tick "),
            await s.slash(s.ana, "do", line="reveal z"),
            await s.slash(s.ana, "do", line="roll mira --countdown z"),
            await s.slash(s.ana, "odds", line="attack ogre --by mira"),
            await s.slash(s.ana, "status", name="ogre"),
            await s.slash(s.ana, "audit", entry=5),
        ]
        await s.slash(s.gm, "audit", shared=True, entry=4, share=True)
        await s.slash(s.gm, "status", shared=True, share=True)
        await s.slash(s.gm, "recap", shared=True, share=True)
        await s.wait()
        everything = " ".join([*seen, s.told(), s.pinned().content.rpartition("Receipt")[0]])
        assert not re.search(r"Zanzibar|\b987\b", everything)
        assert "#6 Into the scene" in s.told()
