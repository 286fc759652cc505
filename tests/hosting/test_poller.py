"""The poller that wakes the live page and the bot when a campaign changes."""

import asyncio
from types import SimpleNamespace

from ledger.core.refusals import Unavailable
from ledger.hosting import ChangePoller


class Harness:
    """A poller over made-up fingerprints, which records each catch-up and each report."""

    def __init__(self):
        self.fingerprints = {"ash": 1, "elm": 1}
        self.failure = None
        self.catch_ups = []
        self.reports = []
        pool = SimpleNamespace(fingerprints=self._fingerprints, close_idle=lambda: None)
        self.poller = ChangePoller(pool, "links", self.reports.append)

    def _fingerprints(self, names, kept):
        if self.failure:
            raise self.failure
        return dict(self.fingerprints)

    def subscribe(self, name, pauses=()):
        pauses = list(pauses)

        async def catch_up():
            self.catch_ups.append(name)
            return pauses.pop(0) if pauses else None

        return self.poller.subscribe(name, catch_up)

    async def poll(self):
        """Return the names of the campaigns that one poll has caught up."""
        self.catch_ups.clear()
        await self.poller.poll()
        await self.poller.wait_for_catch_ups(60)
        return sorted(self.catch_ups)


def test_only_subscribed_campaigns_that_have_changed_catch_up():
    async def play(harness):
        harness.subscribe("ash")
        elm = harness.subscribe("elm")
        assert await harness.poll() == ["ash", "elm"]
        assert await harness.poll() == []
        harness.fingerprints["elm"] = 2
        assert await harness.poll() == ["elm"]
        harness.poller.unsubscribe(elm)
        harness.fingerprints["elm"] = 3
        assert await harness.poll() == []

    asyncio.run(play(Harness()))


def test_a_failed_catch_up_is_tried_again_after_the_pause_that_it_asks_for():
    async def play(harness):
        harness.subscribe("ash", pauses=[0])
        harness.subscribe("elm", pauses=[3600])
        assert [await harness.poll() for _ in range(3)] == [["ash", "elm"], ["ash"], []]

    asyncio.run(play(Harness()))


def test_a_catch_up_that_is_stuck_is_not_started_twice_and_holds_up_no_other():
    async def play(harness):
        stuck = harness.poller.subscribe("ash", asyncio.Event().wait)
        elm = harness.subscribe("elm")
        for fingerprint in (1, 2):
            harness.fingerprints = {"ash": fingerprint, "elm": fingerprint}
            await harness.poller.poll()
            await asyncio.wait(elm.tasks)
        assert len(stuck.tasks) == 1
        assert harness.catch_ups == ["elm", "elm"]

    asyncio.run(play(Harness()))


def test_a_failed_poll_is_reported_and_the_next_one_goes_on():
    async def play(harness):
        harness.subscribe("ash")
        failure = harness.failure = Unavailable("the database is restarting.")
        assert await harness.poll() == []
        harness.failure = None
        assert await harness.poll() == ["ash"]
        assert harness.reports == [failure, None]

    asyncio.run(play(Harness()))
