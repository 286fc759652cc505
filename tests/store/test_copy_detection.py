"""When a file has to seal afresh: after it was copied or put back, and at no other time."""

import os
import shutil
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

import pytest

from ledger.campaign import Campaign
from ledger.mechanics.notes import RollDice
from tests.store.test_replaced import REPLACERS
from tests.support.driver import Driver, ledger, thawed, write

PUT_BACK = "is an older file that was put back"


def faces(table):
    return [die["face"] for die in table.json("dice 9d10000")["dice"]]


def resealed(table):
    return table.json("verify")["resealed"]


def remembered():
    return {path: path.read_bytes() for path in Path(os.environ["LEDGER_HOME"]).iterdir()}


@pytest.fixture
def move_to(monkeypatch, tmp_path_factory):
    """Goes on under a host name, with the folder of a user."""
    folders = tmp_path_factory.mktemp("users")

    def move_to(host, user):
        monkeypatch.setattr("platform.node", lambda: host)
        monkeypatch.setenv("LEDGER_HOME", str(folders / user))

    return move_to


@pytest.mark.parametrize(
    "places",
    [
        pytest.param(["home ana", "cafe ana", "home ana"], id="a laptop changes network"),
        pytest.param(["pc ana", "pc bo", "pc ana"], id="a second user"),
        pytest.param(["box one", "box two", "box three"], id="a container's new home"),
        pytest.param(["home ana", "home bo", "cafe ana", "inn bo"], id="two users travel"),
        pytest.param(["home ana", "cafe ana", "cafe new", "inn new"], id="one after the other"),
        pytest.param([f"box{n} ana" for n in range(70)], id="a new name at each start"),
    ],
)
def test_a_file_is_at_home_under_its_host_name_or_its_machines_id(move_to, places):
    move_to(*places[0].split())
    table = Driver().given("new T")
    for place in places[1:]:
        move_to(*place.split())
        table.when("dice d20")
    assert table.json("verify")["sealed_rolls"] == len(places) - 1


def test_the_same_path_on_another_machine_is_a_copy_each_time_the_file_changes_hands(move_to):
    move_to("laptop", "ana")
    table = Driver().given("new T")
    for place in ("desktop bo", "laptop ana"):
        move_to(*place.split())
        table.given("dice d6", "dice d6")
    assert resealed(table) == [2, 4]


def test_an_upgraded_file_keeps_its_seal_and_then_survives_a_new_host_name(move_to):
    table = thawed("daggerheart-merged")
    before = resealed(table)
    place = sha256(os.fsencode(f"home\0{os.path.normcase(Path(table.location).resolve())}"))
    table.sql("UPDATE stored_events SET state = ? WHERE originator_id = 'homes'", place.digest())
    for host in ("home", "cafe"):
        move_to(host, "ana")
        table.when("dice d6")
    assert resealed(table) == before


@REPLACERS
@pytest.mark.parametrize("first", [[], ["status", "dice d6 --dry-run"], ["note a", "undo"]])
def test_an_older_file_that_is_put_back_says_so_once_and_rolls_no_old_dice(
    table, put_back, first, caplog
):
    shutil.copy(table.location, "older.bak")
    seen = [faces(table)]
    for count in (1, 2):
        put_back("older.bak", table.location)
        seen += [faces(table.given(*first)), faces(table)]
        assert (len(resealed(table)), caplog.text.count(PUT_BACK)) == (1, count)
    assert len(set(map(tuple, seen))) == 5


def test_the_terminal_is_told_of_an_older_file_whatever_is_entered_first(table):
    shutil.copy(table.location, "older.bak")
    shutil.copy("older.bak", table.given("roll mira").location)
    assert f"{PUT_BACK}: it lacked #5" in table.process("note", "a").communicate()[0]
    assert "sealed afresh" in table.when("roll mira")


def test_a_file_with_as_many_entries_but_other_ones_is_put_back_too(table):
    shutil.copy(table.location, "start.bak")
    shutil.copy(table.given("note a", "note b").location, "notes.bak")
    rolled = faces(table)
    shutil.copy("start.bak", table.location)
    table.given("note c")
    shutil.copy("notes.bak", table.location)
    assert faces(table) != rolled


def test_a_file_of_the_first_release_that_is_put_back_rolls_no_old_dice():
    rolled = faces(thawed("daggerheart"))
    assert faces(thawed("daggerheart").given("note a")) != rolled


@REPLACERS
def test_an_open_campaign_notices_a_file_that_was_played_in_and_put_back_meanwhile(table, put_back):
    shutil.copy(table.location, "older.bak")
    with table.open() as campaign:
        assert campaign.next_draw()
        rolled = faces(table)
        campaign.release_file()
        put_back("older.bak", table.location)
        assert campaign.next_draw() is None
        assert [die.face for die in campaign.do(RollDice("9d10000")).entry.dice] != rolled


def test_a_second_user_does_not_seal_again_after_the_first_has(move_to):
    move_to("pc", "ana")
    table = Driver().given("new T")
    shutil.copy(table.location, "older.bak")
    for user in ("ana", "bo"):
        move_to("pc", user)
        table.when("dice d6")
    shutil.copy("older.bak", table.location)
    for user in ("ana", "bo", "ana"):
        move_to("pc", user)
        table.when("dice d6")
    assert resealed(table) == [2]


def test_a_merged_file_that_replaces_the_other_is_only_a_copy(table, caplog):
    laptop = Driver(shutil.copy(table.location, "laptop.bak")).given(*["dice d6", "undo"] * 4)
    table.given("note a", "merge laptop.bak")
    shutil.copy(table.location, laptop.location)
    assert resealed(laptop.given("dice d6", "dice d6")) == [6]
    assert (resealed(table.given("dice d6")), caplog.text) == ([], "")


def test_work_that_is_not_kept_is_not_remembered(table):
    before = remembered()
    table.given("roll mira --dry-run", "status", "undo --dry-run")
    table.refused("play " + write("a.play", "roll mira\nroll nobody"))
    Path(table.location).chmod(0o400)
    table.refused("roll mira")
    Path(table.location).chmod(0o600)
    assert ledger("new Trial --dry-run").code == 0
    assert remembered() == before
    assert resealed(table.given("roll mira")) == []


def test_a_new_campaign_at_the_path_of_a_deleted_one_starts_clean(table, caplog):
    Path(table.given("roll mira").location).unlink()
    assert (resealed(table.given("new Test", "dice d6")), caplog.text) == ([], "")


def test_another_campaigns_stay_at_the_path_does_not_hide_an_older_file(table):
    shutil.copy(table.location, "older.bak")
    rolled = faces(table)
    Path(table.location).unlink()
    shutil.copy("older.bak", table.given("new Other", "dice d6").location)
    assert faces(table) != rolled


def harm_each(change):
    def harm():
        for path, data in remembered().items():
            path.write_bytes(change(data))

    return harm


def put_a_file_in_its_place():
    shutil.rmtree(os.environ["LEDGER_HOME"])
    write(os.environ["LEDGER_HOME"], "")


def put_folders_in_their_place():
    for path in remembered():
        path.unlink()
        path.mkdir()


@pytest.mark.parametrize(
    "harm",
    [
        lambda: shutil.rmtree(os.environ["LEDGER_HOME"]),
        put_a_file_in_its_place,
        put_folders_in_their_place,
        harm_each(lambda data: b""),
        harm_each(lambda data: data[:-3]),
        harm_each(lambda data: b"\xff" * 99),
        harm_each(lambda data: data.replace(b'"entry":4', b'"entry":9')),
    ],
)
def test_play_goes_on_if_the_users_folder_is_missing_or_damaged(table, harm, caplog):
    harm()
    assert (resealed(table.given("roll mira", "roll bram")), caplog.text) == ([], "")


def test_a_memory_that_is_behind_or_cannot_be_written_costs_no_seal(table, monkeypatch):
    shutil.copy(table.location, "older.bak")
    table.when("dice d6")
    monkeypatch.setattr("ledger.core.local_state.write", lambda *_: False)
    assert resealed(table.given("dice d6", "dice d6")) == []
    shutil.copy("older.bak", table.location)
    assert resealed(table.given("dice d6", "dice d6", "dice d6")) == [5]


def test_the_users_folder_holds_no_seed(table):
    [(seed,)] = table.sql("SELECT state FROM stored_events WHERE originator_id = 'seeds'")
    kept = b"".join(remembered().values())
    assert (bool(kept), seed in kept, seed.hex().encode() in kept) == (True, False, False)


@pytest.mark.skipif(sys.platform != "linux", reason="each system has its own folder")
def test_the_users_folder_is_the_systems_own_by_default(table, tmp_path):
    settings = {"HOME": str(tmp_path / "ana"), "LEDGER_HOME": "", "XDG_STATE_HOME": ""}
    rolling = table.process("roll", "mira", env=os.environ | settings, stdout=subprocess.DEVNULL)
    assert rolling.wait() == 0
    assert (tmp_path / "ana/.local/state/campaign-ledger/machine").is_file()


def test_a_database_leaves_the_users_folder_alone(database):
    with Campaign.create(f"{database}/{os.urandom(8).hex()}", "T") as campaign:
        campaign.run("dice d6")
    assert remembered() == {}
