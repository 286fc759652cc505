import pytest

from ledger.kit.rule_runner import RuleRunner
from tests.bot.conftest import simulated

pytest.importorskip("simcord")


async def test_odds_are_not_counted_in_the_bots_own_process(table, monkeypatch):
    async with simulated() as s:
        await s.seated()
        monkeypatch.delattr(RuleRunner, "decide")
        assert "average 7" in await s.slash(s.ana, "odds", line="2d6")
        assert "no character called" in await s.slash(s.ana, "odds", line="roll zed")
        assert "no seat" in await s.slash(s.stranger, "odds", line="2d6")
