"""Measures how soon 50 viewers on loopback see an entry that another process makes.

python -m benchmarks.viewers
"""

import asyncio
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx

from ledger.campaign import Campaign
from ledger.games.daggerheart.commands import Roll

VIEWERS = 50
ROLLS = 40
# This is no multiple of the server's polling interval, so the rolls fall at every point in it.
SECONDS_BETWEEN_ROLLS = 0.437


async def _view(client: httpx.AsyncClient, url: str, arrivals: dict[int, float]) -> None:
    """Follow one page's stream, and record the time at which each entry arrives."""
    async with client.stream("GET", url + "stream") as response:
        async for line in response.aiter_lines():
            if line.startswith("data: {"):
                arrivals[json.loads(line.removeprefix("data: "))["entry"]] = time.perf_counter()


async def _measure(path: Path, links: list[str]) -> list[float]:
    """Return the milliseconds from each write to its arrival at each viewer, sorted."""
    viewers: list[dict[int, float]] = [{} for _ in range(VIEWERS)]
    written = {}
    async with httpx.AsyncClient(trust_env=False, timeout=30) as client:
        views = [
            asyncio.create_task(_view(client, links[index % len(links)], arrivals))
            for index, arrivals in enumerate(viewers)
        ]
        await asyncio.sleep(2)
        with Campaign.open(path) as campaign:
            for _ in range(ROLLS):
                start = time.perf_counter()
                written[campaign.do(Roll("Mira")).entry.n] = start
                await asyncio.sleep(SECONDS_BETWEEN_ROLLS)
        for view in views:
            view.cancel()
    return sorted(
        1000 * (arrivals[number] - start)
        for arrivals in viewers
        for number, start in written.items()
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "demo.ledger")
        command = [sys.executable, "-m", "ledger", "-c", str(path)]
        subprocess.run([*command, "demo"], stdout=subprocess.DEVNULL, check=True)
        with subprocess.Popen(
            [*command, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                assert server.stdout
                links = re.findall(r"http\S+", "".join(server.stdout.readline() for _ in range(6)))
                delays = asyncio.run(_measure(path, links))
            finally:
                server.terminate()
    print(
        f"{len(delays)} deliveries: median {statistics.median(delays):.0f} ms, "
        f"slowest {delays[-1]:.0f} ms"
    )


if __name__ == "__main__":
    main()
