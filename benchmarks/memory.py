"""Shows whether a server's memory levels off in long play. It needs Linux.

    python -m benchmarks.memory [postgresql://USER@HOST/SCRATCH]

Without a URL it uses files. With one, it leaves its campaigns there, so use an empty database.
"""

import argparse
import asyncio
import tempfile
import time
import uuid

from benchmarks.hosting import (
    EARLIER_ROLLS,
    PARTY,
    Server,
    Tables,
    follow,
    new_client,
    send,
    served,
    set_up,
)

CAMPAIGNS = 4
ROLLS_IN_A_SESSION = 60
LOOKING_BACK = ("replay", "log", "luck", "recap", "audit?entry=9")
# A link may write three times a second.
SECONDS_FOR_A_TURN = 0.35


async def _play_a_session(server: Server, tokens: list[str]) -> None:
    """Open five pages, let the players roll in turn, look back, and close the pages."""
    gm, _, *players = tokens
    pages = [asyncio.create_task(follow(server.port, token, [])) for token in tokens]
    async with new_client() as client:
        await send(client, server, gm, uuid.uuid4().hex, "session start")
        for _ in range(ROLLS_IN_A_SESSION // len(PARTY)):
            started = time.monotonic()
            for who, token in zip(PARTY, players, strict=True):
                await send(client, server, token, uuid.uuid4().hex, f"roll {who} --vs 12")
            await asyncio.sleep(started + SECONDS_FOR_A_TURN - time.monotonic())
        for address in LOOKING_BACK:
            for token in (gm, players[0]):
                url = f"http://127.0.0.1:{server.port}/t/{token}/{address}"
                (await client.get(url)).raise_for_status()
    for page in pages:
        page.cancel()


async def measure(server: Server, tables: Tables, sessions: int) -> None:
    for session in range(1, sessions + 1):
        await asyncio.gather(*(_play_a_session(server, tokens) for tokens in tables.values()))
        rolls = session * len(tables) * ROLLS_IN_A_SESSION
        print(f"{rolls:6,} rolls: {server.memory_mib('VmRSS'):.1f} MiB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", nargs="?")
    parser.add_argument("--sessions", type=int, default=20, help="in each of four campaigns")
    parser.add_argument("--earlier", type=int, default=EARLIER_ROLLS, help="rolls made beforehand")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        place = options.database or folder
        tables = set_up(place, CAMPAIGNS, options.earlier)
        with served(place) as server:
            asyncio.run(measure(server, tables, options.sessions))


if __name__ == "__main__":
    main()
