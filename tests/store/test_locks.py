"""A campaign that another program has locked, on both back ends."""

import sqlite3
import threading
from contextlib import closing, contextmanager

import pytest

from tests.support.systems import interrupt


@contextmanager
def locked(location, mode="EXCLUSIVE"):
    if "://" in location:
        import psycopg

        with psycopg.connect(location.rpartition("/")[0]) as other:
            other.execute(
                f"LOCK TABLE campaign_ledger IN {'ACCESS ' * (mode == 'EXCLUSIVE')}EXCLUSIVE MODE"
            )
            yield other
    else:
        with closing(sqlite3.connect(location, check_same_thread=False)) as other:
            other.execute(f"BEGIN {mode}")
            other.execute("SELECT count(*) FROM stored_events").fetchall()
            yield other


@pytest.mark.parametrize("mode", ["EXCLUSIVE", "IMMEDIATE", "DEFERRED"])
def test_it_says_once_that_it_waits_and_then_gives_up(kept, mode, monkeypatch, caplog):
    monkeypatch.setattr("ledger.store.base.LOCK_SECONDS", 0.3)
    monkeypatch.setattr("ledger.store.base.QUIET_SECONDS", 0)
    with locked(kept.location, mode):
        result = kept.run("roll mira")
    assert (result.code, "locked by another program for 0.3" in result.said) == (1, True)
    assert ["Waiting up to 0.3 seconds" in each for each in caplog.messages] == [True]
    assert kept["entry"] == 2


@pytest.mark.parametrize("mode", ["EXCLUSIVE", "DEFERRED"])
def test_it_goes_on_when_the_lock_is_lifted(kept, mode):
    with locked(kept.location, mode) as other:
        (lifting := threading.Timer(0.4, other.rollback)).start()
        assert kept.when("note patient") == "#3 Note: patient"
        lifting.join()


def test_ctrl_c_ends_the_wait(kept):
    with locked(kept.location):
        waiting = kept.process("note", "x")
        assert "is locked by another program" in waiting.stdout.readline()
        if not interrupt(waiting):
            waiting.communicate()
            pytest.skip("there is no console to press Ctrl-C in")
        assert "interrupted" in waiting.communicate(timeout=20)[0]
    assert (waiting.returncode, kept["entry"]) == (130, 2)
