"""`new` and `recover` create a campaign, and never overwrite a file."""

from pathlib import Path

import pytest

from tests.store.test_locks import locked
from tests.support.driver import Driver, ledger


@pytest.mark.parametrize("line", ["new Again", "demo", "backup table.ledger"])
def test_nothing_is_created_over_an_existing_file(table, line):
    assert "exists already" in table.refused(line)


def test_a_dry_run_of_new_creates_nothing():
    assert "would be kept" in ledger("new Trial --dry-run").said
    assert list(Path().iterdir()) == []


def test_a_campaign_rebuilt_from_the_players_copy_says_what_it_lacks(table):
    table.given("foe add Ogre --hp 5", "export out.jsonl")
    assert "secrets are missing from 1 of them" in ledger("new B --from out.jsonl", "b.bak").said


def test_an_export_that_was_cut_short_is_recovered_up_to_the_cut(table):
    table.given("export all.jsonl")
    Path("all.jsonl").write_bytes(Path("all.jsonl").read_bytes()[:-20])
    assert Driver("all.jsonl").json("recover saved.ledger")["entries"] == 3


def test_recover_calls_a_locked_file_locked_and_saves_nothing(table, monkeypatch):
    monkeypatch.setattr("ledger.store.base.LOCK_SECONDS", 0.2)
    with locked(table.location):
        result = table.run("recover saved.ledger")
    assert (result.code, "locked by another program" in result.said) == (1, True)
    assert [path.name for path in Path().iterdir()] == [table.location]
