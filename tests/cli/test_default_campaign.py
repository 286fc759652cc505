"""Without `-c`, a command picks the real campaign in a folder that has demos and backups too."""

import shutil
from pathlib import Path

import pytest

from ledger import games
from tests.support.driver import Driver, ledger, write


def run_all(*lines):
    """Run commands without -c, and check that each one succeeds with no warning."""
    for line in lines:
        result = ledger(line)
        assert (result.code, result.err, "several" in result.said) == (0, "", False), line
    return result


def default_file():
    """Return the file that a command without -c writes to."""
    files = {path.name: path.read_bytes() for path in Path().glob("*.ledger")}
    run_all("note here")
    [name] = [name for name, before in files.items() if Path(name).read_bytes() != before]
    return name


def suggestions(result):
    """Return the commands that `demo` suggests."""
    return [
        line.strip().removeprefix("ledger ") for line in result.out.split("Try:\n")[1].splitlines()
    ]


@pytest.mark.parametrize("game", games.GAMES)
def test_a_real_campaign_comes_before_a_demo_even_one_that_was_played_in(game):
    run_all(f"demo --game {game}", "dice d6", "new Witherwild", "add Mira --hp 6", "roll mira")
    assert default_file() == "witherwild.ledger"


def test_of_several_demos_the_newest_is_meant():
    for game in ("jackrealms", "daggerheart", "fallen-empire"):
        first, *_ = suggestions(run_all(f"demo --game {game}"))
        assert first.startswith("status")
        run_all(first)
    assert default_file() == "ruins-demo.ledger"


def test_what_a_demo_suggests_never_plays_in_the_real_campaign(table):
    suggested = suggestions(run_all("demo"))
    run_all(*(line for line in suggested if "serve" not in line))
    assert all(line.startswith("-c witherwild-demo.ledger ") for line in suggested)
    assert table["entry"] == 4


def test_a_campaign_that_is_only_named_like_a_demo_is_a_real_one():
    run_all("demo", 'new "Road Demo"')
    assert default_file() == "road-demo.ledger"
    assert "several campaigns" in ledger("new Other").said


@pytest.mark.parametrize("name", ["copy.ledger", "table 2.ledger", "table-Friday.ledger"])
def test_a_backup_is_passed_over_until_it_is_played_in(table, name):
    run_all(["backup", name], "backup second.ledger", "status")
    Driver(name).given("status", "reseal")
    assert default_file() == table.location
    Driver(name).when("note mine")
    assert any(text in ledger("status").said for text in ("several campaigns", "conflicted copy"))


def test_a_backup_under_the_plainer_name_is_still_passed_over():
    Driver("ford 2.ledger").given("new Ford", "backup ford.ledger")
    assert default_file() == "ford 2.ledger"


def test_a_backup_that_is_all_there_is_comes_before_a_demo(table):
    run_all("backup copy.ledger", "demo")
    Path(table.location).unlink()
    assert default_file() == "copy.ledger"


def test_a_demo_comes_before_its_own_backup():
    run_all("demo", "backup copy.ledger")
    assert default_file() == "witherwild-demo.ledger"


def test_a_backup_that_is_put_back_over_its_campaign_comes_before_the_spare(table):
    run_all("backup copy.ledger", "note lost")
    shutil.copy("copy.ledger", table.location)
    assert "Mira" in run_all("status").out
    assert ledger("note here").code == 0
    assert (table["entry"], Driver("copy.ledger")["entry"]) == (5, 4)


def test_two_backups_alone_are_a_choice(table):
    run_all("backup one.ledger", "backup two.ledger")
    Path(table.location).unlink()
    assert "several campaigns: one.ledger and two.ledger" in ledger("status").said


def test_a_damaged_campaign_is_not_passed_over_for_its_backup(table):
    run_all("backup copy.ledger")
    write(table.location, "torn")
    assert "table.ledger is not a campaign file" in ledger("note a").said


def test_a_merge_goes_into_the_real_campaign(table):
    run_all("backup copy.ledger", "note only here")
    assert "nothing to merge" in run_all("merge table.ledger").said
    run_all("demo")
    Driver(shutil.copy(table.location, "laptop.ledger")).when("note only there")
    run_all("merge laptop.ledger")
    assert ("only there" in table.when("log"), Driver("copy.ledger")["entry"]) == (True, 4)


def test_a_restored_backup_is_not_passed_over_for_the_spoiled_file(table):
    table.given("backup safe.bak", "note a bad night")
    Path(table.location).rename("spoiled.ledger")
    shutil.copy("safe.bak", table.location)
    assert "several campaigns" in ledger("note tonight").said


def test_a_line_of_another_game_is_not_blamed_when_no_campaign_is_chosen():
    ledger("new Marsh --setup d20")
    ledger("new Wood")
    assert "several campaigns" in ledger("add Ada hp=9").said
    assert "Usage" in ledger("add --help").said
