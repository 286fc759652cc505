"""Tells a server which of its campaigns have changed, so that it reads only those.

A subscriber reads the new entries itself, with `Campaign.follow`. Polling a follower for every
campaign would keep each one open, and would cost several queries for each. This makes one query
for all of a database's campaigns, or looks only at the sizes and times of a folder's files.
"""

import asyncio
from collections.abc import Awaitable, Callable

from ledger.core.refusals import Refusal
from ledger.hosting.pool import CampaignPool

# Brings a subscriber up to date. It returns None, or after a failure, the seconds to wait before
# the next try. It must not raise, since nothing may be awaiting it.
CatchUp = Callable[[], Awaitable[float | None]]


class Subscription:
    """Runs one subscriber's `catch_up`, never twice at once, and again after each failure."""

    def __init__(self, name: str, catch_up: CatchUp) -> None:
        self.name = name
        self.tasks: set[asyncio.Task[None]] = set()
        self._catch_up = catch_up
        self._lock = asyncio.Lock()
        # The campaign's fingerprint before the last successful catch-up, or None if not known.
        self._fingerprint: object = None
        self._retry_at = 0.0

    def is_due(self, fingerprint: object) -> bool:
        """Return whether to start a catch-up now, given the campaign's present fingerprint."""
        if self.tasks or asyncio.get_running_loop().time() < self._retry_at:
            return False
        return fingerprint != self._fingerprint

    def start(self, fingerprint: object = None) -> asyncio.Task[None]:
        """Start a catch-up in the background. A server calls this itself after its own write."""
        task = asyncio.create_task(self._run(fingerprint))
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)
        return task

    async def _run(self, fingerprint: object) -> None:
        async with self._lock:
            pause = await self._catch_up()
            if pause is None:
                self._fingerprint = fingerprint
                self._retry_at = 0.0
            else:
                self._fingerprint = None
                self._retry_at = asyncio.get_running_loop().time() + pause


class ChangePoller:
    """Starts a subscription's catch-up whenever its campaign may have changed.

    A change is a new entry, a replaced or removed campaign, or a new version of one side value:
    `kept` is the name under which `Transaction.keep` stores that value. After each poll, `report`
    is called with the reason why the poll failed, or with None.
    """

    def __init__(
        self,
        pool: CampaignPool,
        kept: str,
        report: Callable[[Refusal | None], None] = lambda failure: None,
    ) -> None:
        self._pool = pool
        self._kept = kept
        self._report = report
        self._subscriptions: set[Subscription] = set()

    def subscribe(self, name: str, catch_up: CatchUp) -> Subscription:
        """Watch the campaign with this name. The first poll always starts a catch-up."""
        subscription = Subscription(name, catch_up)
        self._subscriptions.add(subscription)
        return subscription

    def unsubscribe(self, subscription: Subscription) -> None:
        self._subscriptions.discard(subscription)

    async def poll(self) -> None:
        """Start the catch-ups that are due, and close idle campaigns. Call this on a timer.

        Each catch-up is a task of its own, so a slow one holds up no other.
        """
        self._pool.close_idle()
        subscriptions = list(self._subscriptions)
        if not subscriptions:
            return
        names = [subscription.name for subscription in subscriptions]
        try:
            fingerprints = await asyncio.to_thread(self._pool.fingerprints, names, self._kept)
        except Refusal as refusal:
            # The database may be restarting. The next poll tries again.
            self._report(refusal)
            return
        self._report(None)
        for subscription in subscriptions:
            fingerprint = fingerprints[subscription.name]
            if subscription in self._subscriptions and subscription.is_due(fingerprint):
                subscription.start(fingerprint)

    async def wait_for_catch_ups(self, timeout: float) -> None:
        """Wait until the catch-ups that are running have ended, or until the timeout."""
        tasks = [task for subscription in self._subscriptions for task in subscription.tasks]
        if tasks:
            await asyncio.wait(tasks, timeout=timeout)
