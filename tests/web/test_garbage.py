"""A server makes its own full garbage collections."""

import asyncio
import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

from ledger.web import garbage


class ClosedTable:
    def __init__(self):
        self.itself = self


def test_a_long_lived_cycle_is_collected_and_the_thresholds_come_back(monkeypatch):
    monkeypatch.setattr(garbage, "SHORTEST_INTERVAL_SECONDS", 0)
    thresholds = gc.get_threshold()

    async def drop_a_table():
        table = ClosedTable()
        gc.collect()  # From now on, only a full collection looks at it.
        is_freed = asyncio.Event()
        weakref.finalize(table, is_freed.set)
        collecting = asyncio.create_task(garbage.collect_forever())
        del table
        await asyncio.wait_for(is_freed.wait(), 20)
        assert gc.get_threshold() == garbage.THRESHOLDS
        collecting.cancel()

    # A browser test may have left an event loop running on this thread.
    with ThreadPoolExecutor() as threads:
        threads.submit(asyncio.run, drop_a_table()).result()
    assert gc.get_threshold() == thresholds
