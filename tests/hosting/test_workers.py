"""Heavy work is done outside the process that serves the tables."""

import asyncio
import os
import shutil
import sys
import sysconfig
import time
import uuid
from functools import partial
from pathlib import Path

import pytest

from ledger.core.hints import Suggest
from ledger.core.refusals import Damaged, Refusal, Unavailable
from ledger.mechanics.notes import Note
from ledger.workers import Workers
from tests.hosting.conftest import command
from tests.support.driver import ROOT, Driver

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


def process_and_newest_entry(campaign):
    print("This must not spoil the reply.")
    return os.getpid(), campaign.entry().n


def empty_note(campaign):
    campaign.do(Note(" "))


def damaged(campaign):
    raise Damaged(3, "is missing")


def crash(campaign):
    os._exit(9)


def wait_for(name, campaign):
    Path(f"{name}.pid").write_text(str(os.getpid()), encoding="utf-8")
    while not Path(name).exists():
        time.sleep(0.01)
    return name


def ask(location, work):
    return asyncio.run(Workers().run(location, work))


def test_work_is_done_in_another_process_that_imports_nothing_from_the_folder(table):
    Path("pickle.py").write_text("raise SystemExit(1)", encoding="utf-8")
    process, entry = ask(table.location, process_and_newest_entry)
    assert process != os.getpid()
    assert entry == 4


def test_a_frozen_program_is_its_own_worker(table, monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    program = shutil.which("ledger", path=sysconfig.get_path("scripts"))
    monkeypatch.setattr(sys, "executable", program)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    assert ask(table.location, process_and_newest_entry)[1] == 4


def test_a_refusal_comes_back_with_its_kind_and_its_advice(table):
    with pytest.raises(Refusal, match="the note is empty") as refused:
        ask(table.location, empty_note)
    assert refused.value.next == [Suggest(Note)]
    with pytest.raises(Damaged, match=r"^entry #3 is missing\.$") as fault:
        ask(table.location, damaged)
    assert fault.value.entry == 3
    with pytest.raises(Unavailable):
        ask("gone.ledger", process_and_newest_entry)
    with pytest.raises(Refusal, match="stopped before it was finished"):
        ask(table.location, crash)


@linux_only
def test_one_tables_queue_holds_up_no_other_and_cancelled_work_is_ended(table):
    other = Driver("other.ledger").given("new Other")

    async def play():
        workers = Workers()
        stuck = partial(wait_for, "never")
        queue = [asyncio.create_task(workers.run(table.location, stuck)) for _ in range(8)]
        assert (await workers.run(other.location, process_and_newest_entry))[1] == 1
        while not (Path("never.pid").exists() and Path("never.pid").read_text("utf-8")):
            await asyncio.sleep(0.01)
        for task in queue:
            task.cancel()
        await asyncio.wait(queue)

    asyncio.run(play())
    assert not Path("/proc", Path("never.pid").read_text("utf-8")).exists()


@linux_only
def test_odds_and_uploads_are_worked_out_by_the_servers_children(table, start, client):
    served = start("serve", "--all")
    [gm] = served.links.values()
    origin = {"Origin": served.origin}

    def page_faults_of_children():
        """Return a count that rises whenever a child process of the server has run and ended."""
        stat = Path(f"/proc/{served.process.pid}/stat").read_text("utf-8")
        return int(stat.rpartition(")")[2].split()[8])

    def act(line):
        return client.post(gm + "act", json={"id": uuid.uuid4().hex, "line": line}, headers=origin)

    def upload():
        sample = (ROOT / "ledger/games/daggerheart/importers/sample.toml").read_bytes()
        return client.post(gm + "library?name=mine.toml", content=sample, headers=origin)

    for request, words, in_a_child in (
        (partial(act, "odds 2d6"), "average 7", True),
        (partial(command, client, gm, "ledger ODDS 2d6 --json"), "7/1", True),
        (partial(act, "odds --help"), "exact chances", False),
        (partial(act, "odds roll zed"), "no character called", True),
        (partial(act, "odds 'roll --help'"), "error", True),
        (upload, "6 adversaries", True),
        (partial(act, "foe add Toll Troll"), "Toll Troll", False),
    ):
        before = page_faults_of_children()
        assert words in request().text
        assert (page_faults_of_children() > before) == in_a_child
