"""A file that is copied, replaced or switched to WAL while something holds it open."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from ledger.campaign import Refusal
from ledger.mechanics.notes import Note, RollDice
from tests.support.driver import Driver, thawed
from tests.support.systems import posix_only, symlink


def by_rename(source, target):
    shutil.copy(source, "incoming")
    Path("incoming").replace(target)


REPLACERS = pytest.mark.parametrize("put_back", [shutil.copy, by_rename])


def notes(table):
    return [told["headline"][6:] for told in table.json("log --kind note")["entries"]]


@REPLACERS
@pytest.mark.parametrize("theirs", [[], ["a"], ["a", "b"], ["a", "b", "c"]])
def test_an_open_campaign_follows_a_replaced_file(table, put_back, theirs):
    shutil.copy(table.location, "before.bak")
    with table.open() as campaign:
        campaign.do(Note("one"))
        campaign.do(Note("two"))
        campaign.release_file()
        put_back("before.bak", table.location)
        table.given(*(f"note {text}" for text in theirs))
        assert campaign.receipt() == table.json("receipt")["receipt"]
        campaign.do(Note("last"))
    assert notes(table) == [*theirs, "last"]
    assert table.json("verify")["ok"]


@pytest.mark.parametrize(
    "put_back",
    [shutil.copy, pytest.param(by_rename, marks=posix_only("Windows refuses to rename it then"))],
)
def test_work_is_done_again_if_the_file_is_replaced_in_the_middle_of_it(table, put_back):
    shutil.copy(table.location, "other.bak")
    Driver("other.bak").given("note theirs")
    pending = ["other.bak"]
    with table.given("note ours").open() as campaign:

        def work():
            campaign.do(Note("last"))
            while pending:
                put_back(pending.pop(), table.location)

        campaign.atomically(work)
    assert (notes(table), table.json("verify")["ok"]) == (["theirs", "last"], True)


def test_a_file_that_is_gone_or_is_another_campaign_is_refused_until_it_is_back(table):
    Driver("other.bak").given("new Other --game jackrealms")
    with table.open() as campaign:
        campaign.release_file()
        Path(table.location).rename("aside")
        with pytest.raises(Refusal, match="is gone"):
            campaign.do(Note("x"))
        shutil.copy("other.bak", table.location)
        with pytest.raises(Refusal, match="a different one"):
            campaign.do(Note("x"))
        campaign.release_file()
        Path("aside").replace(table.location)
        assert campaign.do(Note("x")).entry.n == 5


def test_wal_does_not_stick(table):
    table.sql("PRAGMA journal_mode = WAL")
    assert table.given("status").sql("PRAGMA journal_mode") == [("delete",)]


def test_the_file_alone_is_whole_even_while_another_tool_holds_it_in_wal(table):
    with table.open() as campaign, closing(sqlite3.connect(table.location)) as other:
        other.execute("PRAGMA journal_mode = WAL")
        other.execute("SELECT count(*) FROM stored_events").fetchall()
        campaign.do(Note("kept"))
        # In another process, since closing the file here would drop SQLite's locks.
        copy = "import shutil, sys; shutil.copy(*sys.argv[1:])"
        subprocess.run([sys.executable, "-c", copy, table.location, "copy.bak"], check=True)
    assert notes(Driver("copy.bak")) == ["kept"]


@pytest.mark.parametrize("first", [[], ["status"], ["note here", "undo"], ["dice d6 --dry-run"]])
def test_a_copy_made_by_hand_rolls_dice_of_its_own_and_asks_for_a_cut(table, first):
    shutil.copy(table.location, "copy.bak")
    copy = Driver("copy.bak").given(*first)
    said, original = copy.when("dice 9d10000"), table.when("dice 9d10000")
    assert said.partition(":")[2][:50] != original.partition(":")[2][:50]
    assert ("ledger cut" in said, "ledger cut" in original) == (True, False)
    assert "ledger cut" not in copy.when("dice d20")
    found = copy.json("verify")
    assert (len(found["resealed"]), found["sealed_rolls"], found["unproved_rolls"]) == (1, 1, 1)


def test_another_way_to_spell_the_path_is_not_a_copy(table):
    for spelling in (str(Path(table.location).absolute()), f"./{table.location}"):
        assert "afresh" not in Driver(spelling).when("roll mira")


def test_a_symbolic_link_is_not_a_copy(table):
    assert "afresh" not in Driver(symlink("link", table.location)).when("roll mira")


def test_reading_a_copy_writes_nothing(table):
    shutil.copy(table.location, "copy.bak")
    Driver("copy.bak").given("status", "log", "verify", "audit 2", "roll mira --dry-run")
    assert Path("copy.bak").read_bytes() == Path(table.location).read_bytes()


def test_a_campaign_of_the_first_release_keeps_its_seal_and_learns_its_place():
    table = thawed("daggerheart")
    assert "afresh" not in table.when("dice d20")
    shutil.copy(table.location, "copy.bak")
    assert "afresh" in Driver("copy.bak").when("dice d20")


def test_a_dry_run_of_many_commands_does_not_foretell_the_dice(kept):
    with kept.open() as campaign:

        def roll():
            return campaign.do(RollDice("9d10000")).entry

        tried, real = campaign.atomically(roll, dry_run=True), roll()
        assert tried.dice != real.dice
        assert (real.position.seal, real.position.draw) == (1, 1)
