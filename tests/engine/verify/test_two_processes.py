"""Two processes verify a long campaign with the same result as one process does."""

import shutil
import sys
import sysconfig

import pytest
from msgspec.structs import replace

from benchmarks import workload
from ledger.core.refusals import Damaged
from ledger.engine.verify import campaign as verifying
from ledger.engine.verify import second_process
from ledger.engine.verify.entry import Verifier
from tests.support.driver import ROOT, Driver, write
from tests.support.tampering import alter

SECRET_ROLL = "dice d20 --secret\n"


@pytest.fixture
def long_table():
    early = workload.campaign(100) + SECRET_ROLL + "note early\n"
    late = workload.play(300, seed=1) + SECRET_ROLL + "note late\n"
    return Driver().given(f"play {write('long.play', early + late)}")


@pytest.fixture
def checked_here(monkeypatch):
    """Return a list of the entries that this process checks from now on."""
    numbers = []
    check = Verifier.check

    def noting_check(self, entry):
        numbers.append(entry.n)
        return check(self, entry)

    monkeypatch.setattr(Verifier, "check", noting_check)
    return numbers


def allow_two_processes(monkeypatch):
    monkeypatch.setattr(verifying, "SHORTEST_FOR_TWO_PROCESSES", 0)
    monkeypatch.setattr(verifying, "HEAD_START", 0)
    monkeypatch.setattr(second_process, "can_run", lambda: True)


@pytest.mark.parametrize("line", ["verify", "verify --players"])
def test_the_totals_are_the_same(long_table, checked_here, monkeypatch, line):
    alone = long_table.json(line)
    allow_two_processes(monkeypatch)
    assert long_table.json(line) == alone
    assert checked_here[-1] < alone["entries"]


@pytest.mark.parametrize("notes", [["early"], ["late"], ["early", "late"]])
def test_the_first_fault_is_the_same(long_table, monkeypatch, notes):
    long_table.given("note newest")
    for note in notes:
        alter(long_table, f'"{note}"', '"altered"')
    alone = long_table.run("verify")
    assert "does not match its hash" in alone.said
    allow_two_processes(monkeypatch)
    assert long_table.run("verify") == alone


def test_a_forged_snapshot_at_the_handover_is_found(long_table, monkeypatch):
    with long_table.open() as campaign:
        snapshots = campaign._reader.snapshots
        last = campaign.entry().n
        number, _ = campaign._reader.streams.read(snapshots.stream, after=last // 2)[0]
        _, state = snapshots.latest(number)
        forged = replace(state, table=replace(state.table, fear=(state.table.fear + 1) % 12))
        long_table.sql(
            "UPDATE stored_events SET state = ? WHERE originator_id = ? AND originator_version = ?",
            *(snapshots.pack(campaign.entry(number).hash, forged), snapshots.stream, number),
        )
        allow_two_processes(monkeypatch)
        with pytest.raises(Damaged, match=f"#{number} has a snapshot that does not match"):
            campaign.verify()


@pytest.mark.parametrize("field", ["snapshot", "head"])
def test_a_result_for_another_history_is_not_used(long_table, checked_here, monkeypatch, field):
    alone = long_table.json("verify")
    allow_two_processes(monkeypatch)
    real_result = second_process.SecondProcess.result

    def other_result(process):
        result = real_result(process)
        if field == "snapshot":
            return replace(result, snapshot=b"another")
        return replace(result, verified=replace(result.verified, head="another"))

    monkeypatch.setattr(second_process.SecondProcess, "result", other_result)
    assert long_table.json("verify") == alone
    assert checked_here[-1] == alone["entries"]


def test_one_process_does_it_all_if_another_cannot_start(long_table, monkeypatch):
    alone = long_table.json("verify")
    allow_two_processes(monkeypatch)
    monkeypatch.setattr(sys, "executable", "no-such-python")
    assert long_table.json("verify") == alone


def test_a_transaction_is_verified_in_one_process(long_table, checked_here, monkeypatch):
    allow_two_processes(monkeypatch)
    with long_table.open() as campaign:
        verified = campaign.atomically(campaign.verify)
    assert checked_here[-1] == verified.entries


def test_a_built_program_is_its_own_second_process(long_table, checked_here, monkeypatch):
    alone = long_table.json("verify")
    allow_two_processes(monkeypatch)
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    program = shutil.which("ledger", path=sysconfig.get_path("scripts"))
    monkeypatch.setattr(sys, "executable", program)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    assert long_table.json("verify") == alone
    assert checked_here[-1] < alone["entries"]
