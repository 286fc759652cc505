"""Measures writers that race over many PostgreSQL campaigns, optionally through a restart.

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
    applied: int  # the entries that the rolls made
    distinct: int  # the different ids among those entries
    retried: int
    per_second: float
    median_ms: float
    slowest_ms: float


class _Timing(NamedTuple):
    seconds: float
    retries: int


def _write(urls: list[str], writer: int, rolls: int, restart: str) -> list[_Timing]:
    """Make one writer's rolls. Each opens its campaign anew, and is retried under the same id."""
    rng = random.Random(writer)
    timings = []
    for index in range(rolls):
        if restart and writer == 0 and index == rolls // 2:
            subprocess.run(shlex.split(restart), check=True, stdout=subprocess.DEVNULL)
        url = rng.choice(urls)
        start = time.perf_counter()
        for retries in range(MOST_TRIES):
            try:
                with Campaign.open(url) as campaign:
                    campaign.do(RollDice("d20"), id=f"{writer}-{index}")
                timings.append(_Timing(time.perf_counter() - start, retries))
                break
            except Unavailable:
                time.sleep(0.2)
    return timings


def race(database: str, campaigns: int, writers: int, rolls: int, restart: str) -> Result:
    """Have each writer make `rolls` rolls. Halfway, one runs the `restart` command, if given."""
    urls = [f"{database}/bench-{uuid.uuid4().hex[:12]}" for _ in range(campaigns)]
    for url in urls:
        Campaign.create(url, "Made up").close()
    start = time.perf_counter()
    with multiprocessing.get_context("spawn").Pool(writers) as pool:
        jobs = [(urls, writer, rolls, restart) for writer in range(writers)]
        timings = [timing for part in pool.starmap(_write, jobs) for timing in part]
    seconds = time.perf_counter() - start
    ids = []
    for url in urls:
        with Campaign.open(url) as campaign:
            ids += [campaign.entry(number).id for number in range(2, campaign.verify().entries + 1)]
    milliseconds = [1000 * timing.seconds for timing in timings]
    return Result(
        applied=len(ids),
        distinct=len(set(ids)),
        retried=sum(timing.retries > 0 for timing in timings),
        per_second=round(len(ids) / seconds),
        median_ms=round(statistics.median(milliseconds)),
        slowest_ms=round(max(milliseconds)),
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database")
    parser.add_argument("--restart", default="", help="a command that restarts the server")
    options = parser.parse_args()
    print(race(options.database, campaigns=100, writers=8, rolls=500, restart=options.restart))
