"""A long campaign with snapshots of an older shape is replayed in full only once."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from msgspec.structs import replace

from ledger.campaign import Campaign
from ledger.core.envelope import Codec
from ledger.engine.log.snapshots import StateAt
from tests.support.driver import Driver, write

EVERY = 10
ENTRIES = 300
# A command reads a snapshot's worth of entries for each of the few states that it needs.
FEW = 5 * EVERY
SECRET = "Eclipse"


@pytest.fixture(autouse=True)
def _frequent_snapshots(monkeypatch):
    for module in ("reader", "snapshots", "timeline"):
        monkeypatch.setattr(f"ledger.engine.log.{module}.EVERY", EVERY)
    monkeypatch.setattr("ledger.engine.log.timeline.LONGEST_UNCACHED_REPLAY", 2 * EVERY)


@pytest.fixture
def entries_read(monkeypatch):
    """Return a function that runs a command, and counts the entries that it decodes."""
    numbers = []
    decode = Codec.entry

    def counting(codec, number, envelope):
        numbers.append(number)
        return decode(codec, number, envelope)

    def count(driver, line):
        numbers.clear()
        driver.when(line)
        return len(numbers)

    monkeypatch.setattr(Codec, "entry", counting)
    return count


@pytest.fixture
def current():
    lines = ["new Long", "add Mira --hp 6", f"countdown add {SECRET} 5 --secret"]
    for number in range(4, ENTRIES + 1):
        lines.append(f"count Mira arrows {number}" if number % 3 else "roll mira agility")
    return Driver().given(["play", write("long.play", "\n".join(lines))])


def aged(driver):
    driver.sql(
        "UPDATE stored_events SET originator_id = 'snapshots/0.0'"
        " WHERE originator_id LIKE 'snapshots/%'"
    )
    return driver


@pytest.fixture
def old(current):
    return aged(current)


def cached_files():
    return sorted(Path(os.environ["LEDGER_HOME"]).glob("snapshots-*/*"))


@pytest.mark.parametrize("view", ["", " --players"])
def test_only_the_first_read_replays_the_whole_campaign(old, entries_read, view):
    assert entries_read(old, f"status{view}") >= ENTRIES
    for line in ("status", "status --at 155", "audit 155"):
        assert entries_read(old, line + view) < FEW, line


def test_the_past_stays_quick_after_a_write(old, entries_read):
    old.given("roll mira agility")
    for line in ("undo", "status --at 155", "audit 255"):
        assert entries_read(old, line) < FEW, line


def test_the_first_write_stores_a_snapshot_in_the_campaign(old, entries_read, monkeypatch):
    old.given("status", "roll mira agility")
    monkeypatch.setenv("LEDGER_HOME", "another-user")
    assert entries_read(old, "status") < FEW


def test_a_backup_that_nobody_played_in_is_replayed_only_once(current, entries_read):
    current.given("backup copy.ledger")
    backup = aged(Driver("copy.ledger")).given("status")
    assert entries_read(backup, "status") < FEW


def test_reading_leaves_a_read_only_and_locked_file_as_it_is(old, entries_read):
    path = Path(old.location)
    before = path.read_bytes()
    with closing(sqlite3.connect(path)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        path.chmod(0o400)
        old.given("status", "status --players", "verify")
        assert entries_read(old, "status") < FEW
    assert path.read_bytes() == before


def test_a_campaign_with_current_snapshots_caches_nothing(current):
    current.given("strike 10", "rewind 20", "undo", "status", "status --at 155", "verify")
    current.given("why mira hope")
    assert cached_files() == []


def test_a_borrowed_copy_caches_nothing(old):
    with Campaign.borrow(old.location) as copy:
        copy.state()
    assert cached_files() == []


def test_every_state_is_the_same_with_the_cache_after_undos_and_corrections(current):
    current.given("correct 2 'add Mira --hp 9'", "strike 150", "rewind 100")
    current.given(*[f"count Mira rope {number}" for number in range(1, 30)], "strike 3", "undo")

    def states():
        with current.open() as campaign:
            numbers = range(campaign.entry().n, 0, -3)
            histories = (campaign.history(), campaign.for_players().history())
            return [
                (history.corrected_table(number), history.table(number))
                for history in histories
                for number in numbers
            ]

    expected = states()
    aged(current)
    assert states() == expected
    assert cached_files()
    assert states() == expected


def test_the_players_view_and_the_gms_do_not_share_snapshots(old):
    for _ in range(2):
        assert SECRET not in old.when("status --players")
        assert SECRET in old.when("status")


def test_a_players_copy_at_the_same_path_does_not_use_the_gms_snapshots(old):
    old.given("export players.jsonl", "status")
    Campaign.rebuild("players.ledger", "players.jsonl")
    aged(Driver("players.ledger"))
    shutil.copyfile("players.ledger", old.location)
    assert SECRET not in old.when("status")


def test_the_cache_holds_nothing_readable(old):
    old.given("status")
    contents = b"".join(path.read_bytes() for path in cached_files())
    assert contents
    assert SECRET.encode() not in contents
    assert b"Mira" not in contents


def test_a_damaged_cache_changes_no_answer_and_is_rebuilt(old, entries_read):
    expected = old.json("status")
    for path in cached_files():
        path.write_bytes(path.read_bytes()[:-1])
    for stray in ("0", "999999", "notes.txt"):
        (cached_files()[0].parent / stray).write_bytes(b"stray")
    assert old.json("status") == expected
    assert entries_read(old, "status") < FEW


def test_reading_works_without_a_folder_to_write_to(old, monkeypatch):
    monkeypatch.setenv("LEDGER_HOME", write("not-a-folder", ""))
    assert SECRET in old.when("status")


def test_verify_replaces_a_wrong_snapshot_in_the_cache(old):
    expected = old.json("status")
    with old.open() as campaign:
        wrong = replace(campaign.state(), campaign="Wrong")
        campaign._reader.snapshots.add_to_cache(campaign.entry(), StateAt(wrong, wrong, 0))
    assert old.json("status") != expected
    old.given("verify")
    assert old.json("status") == expected


def test_verify_does_not_replay_from_the_start_for_every_correction(current, entries_read):
    current.given(*[f"strike {number}" for number in range(ENTRIES, ENTRIES - 10, -1)])
    assert entries_read(aged(current), "verify") < 3 * ENTRIES
