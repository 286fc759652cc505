"""`Campaign.follow` on both back ends, and with a file that is replaced, removed or locked."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from types import SimpleNamespace

import pytest

from ledger.campaign import Gone, Refusal, Replaced
from ledger.core.refusals import Locked
from ledger.mechanics.notes import Note
from tests.store.test_locks import locked
from tests.store.test_replaced import REPLACERS
from tests.support.driver import Driver


def numbers(entries):
    return [entry.n for entry in entries]


@pytest.fixture
def while_waiting(monkeypatch):
    """Give a list of functions, of which a follower's loop calls the next in place of each pause.

    The follower's clock gains one second at each pause.
    """
    actions = []
    clock = SimpleNamespace(seconds=0)

    def pause(_):
        clock.seconds += 1
        assert clock.seconds < 50, "the loop would wait for ever"
        if actions:
            actions.pop(0)()

    fake_time = SimpleNamespace(sleep=pause, monotonic=lambda: clock.seconds)
    monkeypatch.setattr("ledger.engine.log.follower.time", fake_time)
    return actions


def test_it_starts_after_a_number_or_a_receipt_or_the_newest_entry(kept):
    with kept.open() as campaign:
        starts = [0, 1, campaign.entry(1).receipt, None]
        followers = [campaign.follow(after=start) for start in starts]
        kept.when("note a")
        polled = [numbers(follower.poll()) for follower in followers]
    assert polled == [[1, 2, 3], [2, 3], [2, 3], [3]]


def test_each_entry_comes_once_and_an_undo_is_an_entry(kept):
    with kept.open() as campaign:
        follower = campaign.follow()
        assert follower.poll() == []
        kept.given("note a", "undo", "note b")
        assert [numbers(follower.poll(2)) for _ in range(3)] == [[3, 4], [5], []]


@pytest.mark.parametrize("after", [-1, 99, "", "4:nonsense"])
def test_a_start_that_is_no_entry_is_refused(table, after):
    with table.open() as campaign, pytest.raises(Refusal, match=r"no entry|not a receipt"):
        campaign.follow(after=after)


def test_a_loop_gets_an_entry_from_another_process_and_another_thread_stops_it(kept):
    with kept.open() as campaign, ThreadPoolExecutor(1) as thread:
        follower = campaign.follow()
        entries = iter(follower)
        try:
            first = thread.submit(next, entries)
            kept.process("note", "hello").communicate()
            assert first.result(timeout=60).command == Note("hello")
            rest = thread.submit(list, entries)
        finally:
            follower.stop()
        assert rest.result(timeout=60) == []


def test_a_loop_that_is_left_or_stopped_loses_no_entry(table):
    with table.open() as campaign:
        follower = campaign.follow(after=0)
        assert numbers(islice(follower, 2)) == [1, 2]
        for entry in follower:
            assert entry.n == 3
            follower.stop()
        assert numbers(follower.poll()) == [4]


def test_a_seat_gets_no_secret_and_no_withdrawn_word(kept):
    kept.given("note zzyzx --secret", "countdown add Xyzzy 4", "undo")
    with kept.open() as campaign:
        for_gm = repr(campaign.follow(after=2).poll())
        for_mira = campaign.for_players("Mira").follow(after=2).poll()
    assert numbers(for_mira) == [3, 4, 5]
    for word in ("zzyzx", "Xyzzy"):
        assert word in for_gm
        assert word not in repr(for_mira)


def test_a_transaction_sees_only_committed_entries_and_cannot_wait(kept):
    with kept.open() as campaign:
        follower = campaign.follow()

        def write_and_poll():
            campaign.do(Note("pending"))
            return follower.poll()

        assert campaign.atomically(write_and_poll) == []
        assert numbers(follower.poll()) == [3]
        with pytest.raises(Refusal, match="would never end"):
            campaign.atomically(lambda: list(follower))


@REPLACERS
@pytest.mark.parametrize("played_since", [[], ["note other"], ["note other", "note more"]])
def test_a_copy_that_lacks_the_last_entry_given_is_reported(table, put_back, played_since):
    shutil.copy(table.location, "older.bak")
    with table.given("note seen").open() as campaign:
        follower = campaign.follow()
        receipt = campaign.receipt()
        campaign.release_file()
        put_back("older.bak", table.location)
        table.given(*played_since)
        for read in (follower.poll, lambda: list(follower), campaign.follow(after=receipt).poll):
            with pytest.raises(Replaced, match="no longer has #5"):
                read()
        assert len(campaign.follow(after=0).poll()) == 4 + len(played_since)


@REPLACERS
def test_a_merged_copy_is_followed_if_it_has_the_last_entry_given(table, put_back):
    laptop = Driver(shutil.copy(table.location, "laptop.bak")).given("note laptop")
    with table.open() as campaign:
        before_parting = campaign.follow()
        table.when("note desk")
        after_parting = campaign.follow()
        laptop.when(f"merge {table.location}")
        campaign.release_file()
        put_back(laptop.location, table.location)
        assert numbers(before_parting.poll()) == [5, 6, 7]
        with pytest.raises(Replaced):
            after_parting.poll()


def test_a_loop_waits_for_a_file_that_is_missing_or_incomplete_for_a_moment(table, while_waiting):
    newer = Driver(shutil.copy(table.location, "newer.bak")).given("note a")
    path = Path(table.location)
    while_waiting += [path.unlink, path.touch, lambda: shutil.copy(newer.location, path)]
    with table.open() as campaign:
        assert next(iter(campaign.follow())).command == Note("a")


def test_a_removed_campaign_ends_the_loop_which_can_go_on_once_it_is_back(table, while_waiting):
    with table.open() as campaign:
        follower = campaign.follow()
        campaign.release_file()
        Path(table.location).rename("aside")
        with pytest.raises(Gone):
            list(follower)
        Path("aside").rename(table.location)
        table.when("note back")
        assert next(iter(follower)).n == 5


def test_a_loop_waits_out_a_lock_that_a_poll_reports(kept, while_waiting, monkeypatch):
    monkeypatch.setattr("ledger.store.base.LOCK_SECONDS", 0)
    with kept.open() as campaign, ExitStack() as lock:
        follower = campaign.follow(after=1)
        lock.enter_context(locked(kept.location))
        with pytest.raises(Locked):
            follower.poll()
        while_waiting += [lambda: None, lambda: None, lambda: None, lock.close]
        assert next(iter(follower)).n == 2
