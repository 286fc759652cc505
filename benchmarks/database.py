"""Many campaigns and racing writers in one PostgreSQL database, with a restart in the middle.

    python -m benchmarks.database postgresql://USER@HOST/SCRATCH --restart "COMMAND"

The campaigns are left in the database, so use a scratch one.
"""

import argparse
import multiprocessing
import random
import shlex
import statistics
import subprocess
import time
import uuid
from typing import NamedTuple

from ledger.campaign import Campaign
from ledger.core.refusals import Unavailable
from ledger.mechanics.notes import RollDice

MOST_TRIES = 100


class Result(NamedTuple):
    applied: int
    distinct: int
    retried: int
    per_second: float
    median_ms: float
    slowest_ms: float


def _write(job: tuple[list[str], int, int, str]) -> list[tuple[float, int]]:
    """Each command opens its campaign anew, and is tried under one id until it is acknowledged."""
    urls, writer, each, restart = job
    chance, timings = random.Random(writer), []
    for at in range(each):
        if restart and at == each // 2:
            subprocess.run(shlex.split(restart), check=True, stdout=subprocess.DEVNULL)
        url, start = chance.choice(urls), time.perf_counter()
        for tries in range(MOST_TRIES):
            try:
                with Campaign.open(url) as campaign:
                    campaign.do(RollDice("d20"), id=f"{writer}-{at}")
                timings.append((time.perf_counter() - start, tries))
                break
            except Unavailable:
                time.sleep(0.2)
    return timings


def race(database: str, campaigns: int, writers: int, each: int, restart: str) -> Result:
    urls = [f"{database}/bench-{uuid.uuid4().hex[:12]}" for _ in range(campaigns)]
    for url in urls:
        Campaign.create(url, "Made up").close()
    start = time.perf_counter()
    with multiprocessing.get_context("spawn").Pool(writers) as pool:
        jobs = [(urls, writer, each, restart * (writer == 0)) for writer in range(writers)]
        timings = [timing for part in pool.map(_write, jobs) for timing in part]
    seconds, ids = time.perf_counter() - start, []
    for url in urls:
        with Campaign.open(url) as campaign:
            ids += [campaign.entry(number).id for number in range(2, campaign.verify().entries + 1)]
    waits = [1000 * wait for wait, _ in timings]
    retried = sum(tries > 0 for _, tries in timings)
    return Result(
        len(ids),
        len(set(ids)),
        retried,
        round(len(ids) / seconds),
        round(statistics.median(waits)),
        round(max(waits)),
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database")
    parser.add_argument("--restart", default="", help="a command that restarts the server")
    options = parser.parse_args()
    print(race(options.database, campaigns=100, writers=8, each=500, restart=options.restart))
