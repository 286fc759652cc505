"""Runs the blocking part of a request off the event loop, on a worker thread or in a process.

Each open campaign has a `LiveTable`, called `room` here, with two workers for requests. `writer`
runs commands and short reads, and `reader` runs long reads.

A seat is the role that a visitor's link (secret URL) grants: the GM, a player or a watcher. A task
gets a view of the campaign with only that seat's rights, and only what that seat may see.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from ledger.campaign import Campaign
from ledger.core.refusals import Damaged, Refusal
from ledger.web import links
from ledger.web.links import Seat
from ledger.web.live_table import view_for
from ledger.web.live_updates import LiveTable
from ledger.workers import Workers

R = TypeVar("R")
# A task is given the seat's view of the campaign, and the seat.
Task = Callable[[Campaign, Seat], R]


class TaskRunner:
    def __init__(self, room: LiveTable, workers: Workers) -> None:
        self._room = room
        self._workers = workers

    async def read(self, seat: Seat, task: Task[R]) -> R:
        """Run a slow read, such as a replay, on the reader thread, so that it blocks no command."""
        return await self._room.reader.run(partial(_run_for_seat, seat, task))

    async def read_quickly(self, seat: Seat, task: Task[R]) -> R:
        """Run a short read, such as a form, on the writer thread, so no slow read delays it."""
        return await self._room.writer.run(partial(_run_for_seat, seat, task))

    async def write(self, seat: Seat, task: Task[R]) -> R:
        """Run a task that may change the campaign, and then update every open page."""
        try:
            return await self._room.writer.run(partial(_run_for_seat, seat, task))
        finally:
            # The pages are warned of damage, and the task's own answer still holds.
            with suppress(Damaged):
                await self._room.refresh()

    async def run_in_process(self, token: str, task: Task[str]) -> str:
        """Run a heavy task in a new process. `task` is pickled, so it cannot be a lambda."""
        job = partial(_run_for_token, token, task)
        return await self._workers.run(self._room.writer.location, job)


def _run_for_seat(seat: Seat, task: Task[R], campaign: Campaign) -> R:
    return task(view_for(campaign, seat), seat)


def _run_for_token(token: str, task: Task[str], campaign: Campaign) -> str:
    # The GM may have replaced this token while the task was queued, so look up its seat again.
    seat = links.seats(campaign).get(token)
    if seat is None:
        raise Refusal("this link no longer opens the campaign.", "Use its new link.")
    return str(_run_for_seat(seat, task, campaign))
