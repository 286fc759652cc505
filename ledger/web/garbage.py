"""Spaces out a server's full garbage collections, since each one stops every table.

Python starts one whenever enough objects have outlived the quick collections. Each write leaves
many such objects, which the next write frees without help. So a server of many tables would stop
for a second every few seconds, and find almost nothing.
"""

import asyncio
import gc
import time

# The share of a server's time that full collections may take.
PAUSED_SHARE = 0.002
SHORTEST_INTERVAL_SECONDS = 30
# Quick collections run as usual, though less often. The third number is never reached.
THRESHOLDS = (10_000, 5, 2**30)


async def collect_forever() -> None:
    """Take over the full collections, until this is cancelled."""
    earlier_thresholds = gc.get_threshold()
    gc.set_threshold(*THRESHOLDS)
    try:
        seconds = 0.0
        while True:
            await asyncio.sleep(max(SHORTEST_INTERVAL_SECONDS, seconds / PAUSED_SHARE))
            started = time.thread_time()
            gc.collect()
            seconds = time.thread_time() - started
    finally:
        gc.set_threshold(*earlier_thresholds)
