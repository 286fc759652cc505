"""Measures many tables on one `serve --all`, and then failover between two. It needs Linux.

    python -m benchmarks.hosting postgresql://USER@HOST/SCRATCH

It serves every campaign in the database and leaves its own there, so use an empty database.
"""

import argparse
import asyncio
import os
import random
import re
import subprocess
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import httpx
import psycopg

from ledger.campaign import Campaign, is_url, locate
from ledger.web import links
from ledger.web.connections import raise_open_file_limit

PARTY = ("Mira", "Bram", "Wren")
EARLIER_ROLLS = 50
# These pages never connect again, as a browser would if the server turned it away in a crowd.
PAGES_OPENED_AT_ONCE = 200
ENTRY = re.compile(rb'data: .*?[{,]"entry":(\d+)')
# For each campaign's URL, its tokens: the GM's, the watchers', and then one for each character.
Tables = dict[str, list[str]]


class Load(NamedTuple):
    pages: int
    writes: int
    per_second: float
    median_ms: int
    p95_ms: int
    slowest_ms: int
    never_arrived: int
    connections: int
    peak_mib: int
    ms_per_write: float  # the server's processor time, with all that it does besides
    busy_percent: float
    idle_percent: float


class Failover(NamedTuple):
    acknowledged: int
    sent_again: int
    lost: int
    twice: int


class Server(NamedTuple):
    process: subprocess.Popen[str]
    port: int

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def memory_mib(self, measure: str) -> float:
        """Return the resident memory: "VmRSS" is its size now, and "VmHWM" is its peak."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition(f"{measure}:")[2].split()[0]) / 1024


def set_up(database: str, campaigns: int, rolls: int = EARLIER_ROLLS) -> Tables:
    """Create made-up campaigns in a database or a folder, with enough play to fill the story."""
    lines = [f"add {who} --hp 6" for who in PARTY] + ["session start"]
    lines += [f"roll {PARTY[index % 3]} --vs 12" for index in range(rolls)]
    # With room for more Hope and Fear, each measured roll changes a card too.
    lines += [f"lose {who} hope 6" for who in PARTY] + ["lose fear 12"]
    tables = {}
    with closing(locate(database).site()):
        for _ in range(campaigns):
            url = f"{database}/bench-{uuid.uuid4().hex[:12]}.ledger"
            with Campaign.create(url, "Made up") as campaign:
                campaign.atomically(lambda: list(map(campaign.run, lines)))
                tables[url] = list(links.seats(campaign))
    return tables


@contextmanager
def served(database: str) -> Iterator[Server]:
    command = [sys.executable, "-m", "ledger", "serve", "--all", "--port", "0"]
    settings = os.environ | {"PGAPPNAME": "measured"}
    if is_url(database):
        settings["LEDGER_CAMPAIGN"] = database  # Other users could read a password in an argument.
    else:
        command.append(database)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=settings) as process:
        try:
            assert process.stdout
            first = process.stdout.readline()
            next(line for line in process.stdout if "Ctrl-C" in line)
            yield Server(process, int(re.findall(r":(\d+)/t/", first)[0]))
        finally:
            process.kill()


async def follow(port: int, token: str, seen: list[tuple[int, float]]) -> None:
    """Follow one page's stream, and record each entry that arrives with its time."""
    # A bare socket is cheap, which matters since the pages share a machine with the server.
    reader, writer = await asyncio.open_connection("127.0.0.1", port, limit=2**22)
    with closing(writer):
        writer.write(f"GET /t/{token}/stream HTTP/1.0\r\nHost: localhost\r\n\r\n".encode())
        while line := await reader.readline():
            if message := ENTRY.match(line):
                seen.append((int(message[1]), time.perf_counter()))


async def send(
    client: httpx.AsyncClient,
    server: Server,
    token: str,
    retry_id: str,
    line: str = "roll mira --vs 12",
) -> int:
    origin = f"http://127.0.0.1:{server.port}"
    body = {"id": retry_id, "line": line}
    response = await client.post(f"{origin}/t/{token}/act", json=body, headers={"Origin": origin})
    return int(response.raise_for_status().json()["entry"])


def new_client() -> httpx.AsyncClient:
    return httpx.AsyncClient(
        trust_env=False, timeout=60, limits=httpx.Limits(max_keepalive_connections=0)
    )


def _connections(database: str) -> int:
    with psycopg.connect(database) as connection:
        query = (
            "SELECT count(*) FROM pg_stat_activity"
            " WHERE application_name = 'measured' AND datname = current_database()"
        )
        return connection.execute(query).fetchall()[0][0]


async def load(database: str, tables: Tables, server: Server, rate: int, seconds: int) -> Load:
    """Measure how soon writes reach the pages. Half go through the server, and half past it."""
    seen = {token: [] for tokens in tables.values() for token in tokens}
    pages = []
    tokens = list(seen)
    async with asyncio.timeout(120):
        for first in range(0, len(tokens), PAGES_OPENED_AT_ONCE):
            batch = tokens[first : first + PAGES_OPENED_AT_ONCE]
            pages += [asyncio.create_task(follow(server.port, each, seen[each])) for each in batch]
            while not all(seen[token] for token in batch):
                await asyncio.sleep(0.01)
    start = time.perf_counter()
    cpu_at_start = server.cpu_seconds()
    await asyncio.sleep(min(seconds, 10))
    idle = (server.cpu_seconds() - cpu_at_start) / (time.perf_counter() - start)
    rng = random.Random(1)
    written = []

    def from_outside(url: str) -> int:
        with Campaign.open(url) as campaign:
            return campaign.run("roll bram --vs 12").entry.n

    async def write(index: int, url: str) -> None:
        await asyncio.sleep(index / rate)
        sent = time.perf_counter()
        if index % 2:
            number = await asyncio.to_thread(from_outside, url)
        else:
            number = await send(client, server, tables[url][0], uuid.uuid4().hex)
        written.append((url, number, sent))

    with closing(locate(database).site()):
        async with new_client() as client:
            start = time.perf_counter()
            cpu_at_start = server.cpu_seconds()
            urls = rng.choices(list(tables), k=rate * seconds)
            await asyncio.gather(*(write(index, url) for index, url in enumerate(urls)))
    elapsed = time.perf_counter() - start
    cpu_used = server.cpu_seconds() - cpu_at_start
    await asyncio.sleep(2)
    arrivals = [
        next((1000 * (arrived - sent) for entry, arrived in seen[token] if entry >= number), None)
        for url, number, sent in written
        for token in tables[url]
    ]
    delays = sorted(round(delay) for delay in arrivals if delay is not None)
    for page in pages:
        page.cancel()
    return Load(
        len(pages),
        len(written),
        round(len(written) / elapsed, 1),
        delays[len(delays) // 2],
        delays[len(delays) * 95 // 100],
        delays[-1],
        arrivals.count(None),
        # The pool closes no connection for ten minutes, so this is also its peak.
        _connections(database),
        round(server.memory_mib("VmHWM")),
        round(1000 * cpu_used / len(written), 1),
        round(100 * cpu_used / elapsed, 1),
        round(100 * idle, 1),
    )


async def failover(tables: Tables, doomed: Server, other: Server, writes: int) -> Failover:
    """Write through both servers and kill one halfway. The other gets any unanswered write."""
    acknowledged = {}
    retried = []
    indexes = iter(range(writes))  # The writers share this, so each write is made by one of them.
    urls = list(tables)
    run = uuid.uuid4().hex

    async def writer(first: Server) -> None:
        for index in indexes:
            url = urls[index % len(urls)]
            retry_id = f"{run}-{index}"
            if index == writes // 2:
                doomed.process.kill()
            try:
                number = await send(client, first, tables[url][0], retry_id)
            except httpx.TransportError:
                retried.append(index)
                number = await send(client, other, tables[url][0], retry_id)
            acknowledged[url, number] = f"gm:{retry_id}"

    async with new_client() as client:
        await asyncio.gather(*(writer(server) for _ in range(4) for server in (doomed, other)))
    stored = {}
    for url in urls:
        with Campaign.open(url) as campaign:
            entries = map(campaign.entry, range(1, campaign.verify().entries + 1))
            stored |= {(url, entry.n): entry.id for entry in entries if run in entry.id}
    lost = len(acknowledged.items() - stored.items())
    twice = len(stored) - len(set(stored.values()))
    return Failover(len(acknowledged), len(retried), lost, twice)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database")
    parser.add_argument("--campaigns", type=int, default=200, help="each has five pages open")
    parser.add_argument("--rate", type=int, default=20, help="writes a second")
    parser.add_argument("--seconds", type=int, default=60)
    options = parser.parse_args()
    raise_open_file_limit()
    tables = set_up(options.database, options.campaigns)
    with served(options.database) as first:
        print(asyncio.run(load(options.database, tables, first, options.rate, options.seconds)))
        with served(options.database) as second:
            some = dict(list(tables.items())[:20])
            print(asyncio.run(failover(some, first, second, options.rate * options.seconds // 2)))


if __name__ == "__main__":
    main()
