"""Heavy work on a campaign, done in a process of its own.

Python runs one thread at a time, so in a server's or a bot's own process such work would hold up
every table. A process that ends also gives back all of its memory.
"""

import asyncio
import os
import pickle
import sys
from collections import defaultdict
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from typing import Any, TypeVar

from ledger.campaign import Campaign
from ledger.core.refusals import Fault, Refusal
from ledger.hosting import open_for_visitors

R = TypeVar("R")

# `ledger.__main__` looks for this variable.
WORKER = "_LEDGER_WORKER"
# Enough that one table's work does not wait for another's, and few enough to bound the memory.
MOST_AT_ONCE = 4


class Workers:
    """Each campaign's work is done one piece at a time, so no table can take every place."""

    def __init__(self) -> None:
        self._places = asyncio.Semaphore(MOST_AT_ONCE)
        self._turns: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def ask(self, location: str, work: Callable[[Campaign], R]) -> R:
        """`work` and its result have to be things that `pickle` can send."""
        async with self._turns[location], self._places:
            reply = await _run_worker(pickle.dumps((location, work)))
        refusal_type, value = pickle.loads(reply)
        if refusal_type:
            # Its own constructor would word the cause a second time.
            refusal = refusal_type.__new__(refusal_type, value["cause"])
            vars(refusal).update(value)
            raise refusal
        result: R = value
        return result


async def _run_worker(job: bytes) -> bytes:
    """Start this program again. The job goes by a pipe, since a location may hold a password."""
    environment = os.environ | {WORKER: "1"}
    if getattr(sys, "frozen", False):
        command = [sys.executable]
    else:
        # It has to import what this process does, and nothing from the campaign's folder.
        command = [sys.executable, "-P", "-m", "ledger"]
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, sys.path))
    try:
        process = await asyncio.create_subprocess_exec(
            *command, stdin=asyncio.subprocess.PIPE, stdout=asyncio.subprocess.PIPE, env=environment
        )
    except OSError as error:
        raise Refusal(f"that could not be started: {error.strerror}.", "Try again.") from None
    try:
        reply, _ = await process.communicate(job)
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
    if process.returncode:
        raise Refusal("that stopped before it was finished.", "Try again, or ask for less.")
    return reply


def do_one_job() -> None:
    """What a worker's process does: read a job, and write its result or its refusal."""
    location, work = pickle.load(sys.stdin.buffer)
    reply: tuple[type[Refusal] | None, Any]
    try:
        with redirect_stdout(sys.stderr), open_for_visitors(location) as campaign:
            reply = None, work(campaign)
    except Fault as fault:
        reply = type(fault), vars(fault)
    except Refusal as refusal:
        reply = type(refusal), {"cause": refusal.cause, "advice": refusal.advice}
    pickle.dump(reply, sys.stdout.buffer)
    sys.stdout.buffer.flush()
