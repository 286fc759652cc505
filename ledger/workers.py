"""Runs heavy work on a campaign in a separate process.

Because of the GIL, such work in the server's or the bot's own process would hold up every campaign.
A process also gives back all of its memory when it ends.
"""

import asyncio
import pickle
import sys
from collections import defaultdict
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from typing import Any, TypeVar

from ledger.campaign import Campaign
from ledger.core import own_process
from ledger.core.refusals import Fault, Refusal
from ledger.hosting import open_for_visitors

R = TypeVar("R")

# Enough that one campaign seldom waits for another, and few enough to limit memory use.
MAX_PROCESSES = 4


class Workers:
    """Starts a process for each job. A campaign runs one job at a time, so it cannot hog them."""

    def __init__(self) -> None:
        self._process_slots = asyncio.Semaphore(MAX_PROCESSES)
        self._campaign_locks: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def run(self, location: str, work: Callable[[Campaign], R]) -> R:
        """Call `work` with a campaign in a new process. `work` and its result must be picklable."""
        async with self._campaign_locks[location], self._process_slots:
            reply = await _run_process(pickle.dumps((location, work)))
        refusal_type, value = pickle.loads(reply)
        if refusal_type:
            # Skip the constructor, since some subclasses would add their words to the cause again.
            refusal = refusal_type.__new__(refusal_type, value["cause"])
            vars(refusal).update(value)
            raise refusal
        result: R = value
        return result


async def _run_process(job: bytes) -> bytes:
    """Start this program again as a worker, and return its reply.

    The job is sent through a pipe and not as an argument, since a location may hold a password.
    """
    command, environment = own_process.worker(do_one_job)
    try:
        process = await asyncio.create_subprocess_exec(
            *command, stdin=asyncio.subprocess.PIPE, stdout=asyncio.subprocess.PIPE, env=environment
        )
    except OSError as error:
        raise Refusal(f"that could not be started: {error.strerror}.", "Try again.") from None
    try:
        reply, _ = await process.communicate(job)
    finally:
        # If the caller was cancelled, the worker is still running.
        if process.returncode is None:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
    if process.returncode:
        raise Refusal("that stopped before it was finished.", "Try again, or ask for less.")
    return reply


def do_one_job() -> None:
    """Act as a worker: read a job from stdin, and write its result or its refusal to stdout."""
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
