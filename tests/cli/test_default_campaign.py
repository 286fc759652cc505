"""Which campaign a command means in a folder that also has demos and backups."""

import shutil
from pathlib import Path

import pytest

from ledger import games
from tests.support.driver import Driver, ledger, write


def typed(*lines):
    """Commands without -c, which must work and have nothing to warn of."""
    for line in lines:
        result = ledger(line)
        assert (result.code, result.err, "several" in result.said) == (0, "", False), line
    return result


def chosen():
    """The file that a command without -c writes to."""
    files = {path.name: path.read_bytes() for path in Path().glob("*.ledger")}
    typed("note here")
    [name] = [name for name, before in files.items() if Path(name).read_bytes() != before]
    return name


def tries(result):
    return [
        line.strip().removeprefix("ledger ") for line in result.out.split("Try:\n")[1].splitlines()
    ]


@pytest.mark.parametrize("game", games.GAMES)
def test_a_real_campaign_comes_before_a_demo_even_one_that_was_played_in(game):
    typed(f"demo --game {game}", "dice d6", "new Witherwild", "add Mira --hp 6", "roll mira")
    assert chosen() == "witherwild.ledger"


def test_of_several_demos_the_newest_is_meant():
    for game in ("jackrealms", "daggerheart", "fallen-empire"):
        first, *_ = tries(typed(f"demo --game {game}"))
        assert first.startswith("status")
        typed(first)
    assert chosen() == "ruins-demo.ledger"


def test_what_a_demo_suggests_never_plays_in_the_real_campaign(table):
    suggested = tries(typed("demo"))
    typed(*(line for line in suggested if "serve" not in line))
    assert all(line.startswith("-c witherwild-demo.ledger ") for line in suggested)
    assert table["entry"] == 4


def test_a_campaign_that_is_only_named_like_a_demo_is_a_real_one():
    typed("demo", 'new "Road Demo"')
    assert chosen() == "road-demo.ledger"
    assert "several campaigns" in ledger("new Other").said


@pytest.mark.parametrize("name", ["copy.ledger", "table 2.ledger", "table-Friday.ledger"])
def test_a_backup_is_passed_over_until_it_is_played_in(table, name):
    typed(["backup", name], "backup second.ledger", "status")
    Driver(name).given("status", "reseal")
    assert chosen() == table.location
    Driver(name).when("note mine")
    assert any(text in ledger("status").said for text in ("several campaigns", "conflicted copy"))


def test_a_backup_under_the_plainer_name_is_still_passed_over():
    Driver("ford 2.ledger").given("new Ford", "backup ford.ledger")
    assert chosen() == "ford 2.ledger"


def test_a_backup_that_is_all_there_is_comes_before_a_demo(table):
    typed("backup copy.ledger", "demo")
    Path(table.location).unlink()
    assert chosen() == "copy.ledger"


def test_a_demo_comes_before_its_own_backup():
    typed("demo", "backup copy.ledger")
    assert chosen() == "witherwild-demo.ledger"


def test_a_backup_that_is_put_back_over_its_campaign_comes_before_the_spare(table):
    typed("backup copy.ledger", "note lost")
    shutil.copy("copy.ledger", table.location)
    assert "Mira" in typed("status").out
    assert ledger("note here").code == 0
    assert (table["entry"], Driver("copy.ledger")["entry"]) == (5, 4)


def test_two_backups_alone_are_a_choice(table):
    typed("backup one.ledger", "backup two.ledger")
    Path(table.location).unlink()
    assert "several campaigns: one.ledger and two.ledger" in ledger("status").said


def test_a_damaged_campaign_is_not_passed_over_for_its_backup(table):
    typed("backup copy.ledger")
    write(table.location, "torn")
    assert "table.ledger is not a campaign file" in ledger("note a").said


def test_a_merge_goes_into_the_real_campaign(table):
    typed("backup copy.ledger", "note only here")
    assert "nothing to merge" in typed("merge table.ledger").said
    typed("demo")
    Driver(shutil.copy(table.location, "laptop.ledger")).when("note only there")
    typed("merge laptop.ledger")
    assert ("only there" in table.when("log"), Driver("copy.ledger")["entry"]) == (True, 4)


def test_a_restored_backup_is_not_passed_over_for_the_spoiled_file(table):
    table.given("backup safe.bak", "note a bad night")
    Path(table.location).rename("spoiled.ledger")
    shutil.copy("safe.bak", table.location)
    assert "several campaigns" in ledger("note tonight").said
