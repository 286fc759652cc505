"""Measures heavy `odds`, and whether they or an upload delay another table. It needs Linux.

python -m benchmarks.odds
"""

import asyncio
import io
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
import zipfile
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import httpx

from ledger import replies
from ledger.bot import binding, queries
from ledger.campaign import Campaign, Refusal
from ledger.hosting import CampaignPool, CampaignWorker
from ledger.importers import library
from ledger.workers import Workers

LEDGER = [sys.executable, "-m", "ledger"]
PARTY = ("Mira", "Bram", "Wren", "Odo", "Ilse")
QUESTIONS = (
    "attack foes --by mira --helper bram --helper odo",
    "10d10000",
    "200d100",
    "30d6!",
    "damage foes 10d100",
    "damage mudling1 9d10000",
    "damage mira 200d100",
    "1000d100",
)
SLOWEST_QUESTION = "damage mira 200d100"
ROLLS = 30
ROLL_SECONDS = 0.35
UPLOADED_FILES = 6
ADVERSARIES_IN_A_FILE = 800
FEATURE_TEXT = "".join("Made-up words. " for _ in range(70))

Work = Callable[[], Awaitable[object]]


def set_up(path: Path) -> None:
    """Create a campaign with a made-up fight of 5 characters and 18 adversaries."""
    with Campaign.create(path, "Made up") as campaign:
        library.add(campaign, sample=True)
        for name in PARTY:
            campaign.run(f"add {name} --class ferryman --trait agility=2")
            campaign.run(f"equip {name} Oilskin Coat")
            campaign.run(f"equip {name} Ferry Sabre")
        campaign.run("foe add Mudling --count 18")
        binding.keep(campaign, binding.Binding(path.name, guild=1, channel=1, gm=1))


def cost(path: Path, question: str) -> str:
    """Run `odds` in a new process, and return a table row with its time and memory."""
    command = [*LEDGER, "-c", str(path), "odds", question, "--json"]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    process.returncode = status
    result = "Refused" if status else "Answered"
    seconds = used.ru_utime + used.ru_stime
    megabytes = used.ru_maxrss // 1024
    return f"| `{question}` | {result} | {seconds:.1f} s | {megabytes} MiB |"


def large_library() -> bytes:
    """Return a zip file of made-up adversaries."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for part in range(UPLOADED_FILES):
            adversaries = [
                {"name": f"Made-up {part} {number}", "tier": 1, "type": "Standard", "hp": 4}
                | {"difficulty": 12, "stress": 2, "thresholds": "5/9", "atk": "+1", "damage": "1d6"}
                | {"feature": [{"name": "Long - Passive", "text": FEATURE_TEXT}]}
                for number in range(ADVERSARIES_IN_A_FILE)
            ]
            archive.writestr(f"adversaries-{part}.json", json.dumps(adversaries))
    return packed.getvalue()


async def rolls_beside(roll: Work, heavy: Work | None) -> str:
    """Return the median and the slowest time of `roll`, while `heavy` runs again and again."""

    async def keep_busy() -> None:
        while heavy and len(delays) < ROLLS:
            await heavy()
            await asyncio.sleep(ROLL_SECONDS)

    delays: list[float] = []
    busy = asyncio.create_task(keep_busy())
    for _ in range(ROLLS):
        await asyncio.sleep(ROLL_SECONDS)
        start = time.perf_counter()
        await roll()
        delays.append(1000 * (time.perf_counter() - start))
    await busy
    return f"{statistics.median(delays):.0f} ms | {max(delays):.0f} ms"


async def on_the_page(busy_link: str, other_link: str) -> None:
    origin = {"Origin": busy_link.partition("/t/")[0]}
    async with httpx.AsyncClient(trust_env=False, timeout=60, headers=origin) as client:

        async def give(link: str, line: str, codes: tuple[int, ...] = (200,)) -> None:
            answer = await client.post(link + "act", json={"id": uuid.uuid4().hex, "line": line})
            assert answer.status_code in codes, answer.text

        async def upload(content: bytes) -> None:
            answer = await client.post(busy_link + "library?name=large.zip", content=content)
            assert answer.is_success, answer.text

        roll = partial(give, other_link, "roll mira agility --vs 12")
        await roll()
        for label, heavy in {
            "Nothing": None,
            "`odds`": partial(give, busy_link, f"odds {SLOWEST_QUESTION}", (200, 409)),
            "An upload": partial(upload, large_library()),
        }.items():
            print(f"| `serve --all` | {label} | {await rolls_beside(roll, heavy)} |", flush=True)


async def in_the_bot(folder: str) -> None:
    """Time the bot's own part of a command, without Discord."""
    with closing(CampaignPool(folder, whole=True)) as pool:
        busy = CampaignWorker(pool, "busy.ledger")
        other = CampaignWorker(pool, "other.ledger")
        workers = Workers()
        words = ["odds", *SLOWEST_QUESTION.split()]
        question = await busy.run(lambda campaign: replies.question_in(campaign, words))
        assert question

        async def ask_odds() -> None:
            with suppress(Refusal):
                await workers.run(busy.location, partial(queries.answer, question, 1, 1))

        roll = partial(other.run, lambda campaign: campaign.run("roll mira agility --vs 12"))
        for label, heavy in {"Nothing": None, "`/odds`": ask_odds}.items():
            print(f"| The bot | {label} | {await rolls_beside(roll, heavy)} |", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name in ("busy", "other"):
            set_up(Path(folder, f"{name}.ledger"))
        print("| `odds --json` | Result | Processor | Memory |\n|---|---|---|---|")
        for question in QUESTIONS:
            print(cost(Path(folder, "busy.ledger"), question), flush=True)
        print("\n| Under | At another table | Median roll | Slowest roll |\n|---|---|---|---|")
        command = [*LEDGER, "serve", "--all", folder, "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                printed = sorted(server.stdout.readline() for _ in range(2))
                asyncio.run(on_the_page(*re.findall(r"http\S+", "".join(printed))))
            finally:
                server.terminate()
        asyncio.run(in_the_bot(folder))


if __name__ == "__main__":
    main()
