"""A heavy query runs in a worker process, so that it holds up no roll."""

import pytest

from ledger.kit.rule_runner import RuleRunner
from tests.bot.conftest import simulated

pytest.importorskip("simcord")


async def test_odds_are_not_counted_in_the_bots_own_process(table, monkeypatch):
    async with simulated() as server:
        await server.seated()
        monkeypatch.delattr(RuleRunner, "decide")
        assert "average 7" in await server.do(server.ana, "odds 2d6")
        assert "no character called" in await server.do(server.ana, "odds roll zed")
        assert "no seat" in await server.do(server.stranger, "odds 2d6")
