"""Many tables on one `serve --all`, and then on two, of which one is killed. It needs Linux.

    python -m benchmarks.hosting postgresql://USER@HOST/SCRATCH

It serves all that is in the database and leaves its campaigns there, so use an empty one.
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

from ledger.campaign import Campaign, locate
from ledger.web import links
from ledger.web.connections import make_room

PARTY = ("Mira", "Bram", "Wren")
EARLIER_ROLLS = 50
ENTRY = re.compile(rb'data: .*?[{,]"entry":(\d+)')
# By token: the GM's, the watchers', then one for each character.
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

    def peak_mib(self) -> int:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) // 1024


def set_up(database: str, campaigns: int, rolls: int = EARLIER_ROLLS) -> Tables:
    """Made-up campaigns, each with enough play to fill its page's story."""
    tables = {}
    with closing(locate(database).site()):
        for _ in range(campaigns):
            url = f"{database}/bench-{uuid.uuid4().hex[:12]}"
            with Campaign.create(url, "Made up") as campaign:
                lines = [f"add {who} --hp 6" for who in PARTY] + ["session start"]
                lines += [f"roll {PARTY[at % 3]} --vs 12" for at in range(rolls)]
                campaign.atomically(lambda: list(map(campaign.run, lines)))  # noqa: B023
                tables[url] = list(links.seats(campaign))
    return tables


@contextmanager
def served(database: str) -> Iterator[Server]:
    command = [sys.executable, "-m", "ledger", "serve", "--all", "--port", "0"]
    settings = os.environ | {"LEDGER_CAMPAIGN": database, "PGAPPNAME": "measured"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=settings) as process:
        try:
            assert process.stdout
            first = process.stdout.readline()
            next(line for line in process.stdout if "Ctrl-C" in line)
            yield Server(process, int(re.findall(r":(\d+)/t/", first)[0]))
        finally:
            process.kill()


async def _page(port: int, token: str, seen: list[tuple[int, float]]) -> None:
    """A bare socket, since the pages share the machine with the server that they measure."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port, limit=2**22)
    with closing(writer):
        writer.write(f"GET /t/{token}/stream HTTP/1.0\r\nHost: localhost\r\n\r\n".encode())
        while line := await reader.readline():
            if found := ENTRY.match(line):
                seen.append((int(found[1]), time.perf_counter()))


async def _roll(client: httpx.AsyncClient, server: Server, token: str, retry_id: str) -> int:
    origin = f"http://127.0.0.1:{server.port}"
    typed = {"id": retry_id, "line": "roll mira --vs 12"}
    said = await client.post(f"{origin}/t/{token}/act", json=typed, headers={"Origin": origin})
    return int(said.raise_for_status().json()["entry"])


def _client() -> httpx.AsyncClient:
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
    """Half of the writes come through the server, and half from another program."""
    seen = {token: [] for tokens in tables.values() for token in tokens}
    pages = [asyncio.create_task(_page(server.port, *each)) for each in seen.items()]
    async with asyncio.timeout(120):
        while not all(seen.values()):
            await asyncio.sleep(0.1)
    start, spent = time.perf_counter(), server.cpu_seconds()
    await asyncio.sleep(min(seconds, 10))
    idle = (server.cpu_seconds() - spent) / (time.perf_counter() - start)
    chance, written = random.Random(1), []

    def from_outside(url: str) -> int:
        with Campaign.open(url) as campaign:
            return campaign.run("roll bram --vs 12").entry.n

    async def write(at: int, url: str) -> None:
        await asyncio.sleep(at / rate)
        sent = time.perf_counter()
        if at % 2:
            number = await asyncio.to_thread(from_outside, url)
        else:
            number = await _roll(client, server, tables[url][0], uuid.uuid4().hex)
        written.append((url, number, sent))

    with closing(locate(database).site()):
        async with _client() as client:
            start, spent = time.perf_counter(), server.cpu_seconds()
            urls = chance.choices(list(tables), k=rate * seconds)
            await asyncio.gather(*(write(*each) for each in enumerate(urls)))
    took, spent = time.perf_counter() - start, server.cpu_seconds() - spent
    await asyncio.sleep(2)
    arrivals = [
        next((1000 * (at - sent) for entry, at in seen[token] if entry >= number), None)
        for url, number, sent in written
        for token in tables[url]
    ]
    delays = sorted(round(each) for each in arrivals if each is not None)
    for page in pages:
        page.cancel()
    return Load(
        len(pages),
        len(written),
        round(len(written) / took, 1),
        delays[len(delays) // 2],
        delays[len(delays) * 95 // 100],
        delays[-1],
        arrivals.count(None),
        # The pool gives none back for ten minutes, so this is also the most that it has had.
        _connections(database),
        server.peak_mib(),
        round(100 * spent / took, 1),
        round(100 * idle, 1),
    )


async def failover(tables: Tables, doomed: Server, other: Server, writes: int) -> Failover:
    """Writers use both servers, and send whatever gets no answer to the other, with its id."""
    acknowledged, again, numbers = {}, [], iter(range(writes))
    urls, run = list(tables), uuid.uuid4().hex

    async def writer(first: Server) -> None:
        for at in numbers:
            url, retry_id = urls[at % len(urls)], f"{run}-{at}"
            if at == writes // 2:
                doomed.process.kill()
            try:
                number = await _roll(client, first, tables[url][0], retry_id)
            except httpx.TransportError:
                again.append(at)
                number = await _roll(client, other, tables[url][0], retry_id)
            acknowledged[url, number] = f"gm:{retry_id}"

    async with _client() as client:
        await asyncio.gather(*map(writer, [doomed, other] * 4))
    stored = {}
    for url in urls:
        with Campaign.open(url) as campaign:
            entries = map(campaign.entry, range(1, campaign.verify().entries + 1))
            stored |= {(url, each.n): each.id for each in entries if run in each.id}
    lost = len(acknowledged.items() - stored.items())
    return Failover(len(acknowledged), len(again), lost, len(stored) - len(set(stored.values())))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database")
    parser.add_argument("--campaigns", type=int, default=200, help="each has five pages open")
    parser.add_argument("--rate", type=int, default=20, help="writes a second")
    parser.add_argument("--seconds", type=int, default=60)
    options = parser.parse_args()
    make_room()
    tables = set_up(options.database, options.campaigns)
    with served(options.database) as first:
        print(asyncio.run(load(options.database, tables, first, options.rate, options.seconds)))
        with served(options.database) as second:
            some = dict(list(tables.items())[:20])
            print(asyncio.run(failover(some, first, second, options.rate * options.seconds // 2)))


if __name__ == "__main__":
    main()
