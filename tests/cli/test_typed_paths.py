"""`~` and `*` work in a path even where no shell has expanded them, and in nothing else."""

from pathlib import Path

import pytest

from tests.support.driver import ledger, write
from tests.support.systems import posix_only

WEAPON = '[[weapon]]\nname = "{}"\ntrait = "strength"\nrange = "melee"\ndamage = "1d10+2 phy"\n'


@pytest.fixture
def home(tmp_path, monkeypatch):
    folder = tmp_path / "ana"
    folder.mkdir()
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(folder))
    return folder


def test_a_tilde_is_the_home_folder(table, home, monkeypatch):
    table.given("export ~/log.jsonl", "verify ~/log.jsonl", "backup ~/copy.ledger")
    assert sorted(path.name for path in home.iterdir()) == ["copy.ledger", "log.jsonl"]
    assert "Note: ~/x *" in ledger("-c ~/copy.ledger note ~/x *").said
    monkeypatch.setenv("LEDGER_CAMPAIGN", "~/copy.ledger")
    assert "Note: ~/x *" in ledger("log").said


def test_a_tilde_that_starts_a_name_is_part_of_it(table, home):
    table.given("backup ~root")
    assert Path("~root").is_file()


def test_the_library_takes_every_file_that_matches(table):
    Path("dés [old]").mkdir()
    for name in ("Pike", "Flail"):
        write(f"dés [old]/{name}.toml", WEAPON.format(name))
    assert "from Flail.toml and Pike.toml" in table.when('library add "dés [old]/*.toml"')
    assert "no file matches *.zip" in table.refused("library add *.zip")


def test_a_command_that_reads_one_file_needs_one_match(table):
    write("a.play", "note first")
    assert "Played a.play" in table.when("play *.play")
    write("b.play", "note second")
    assert "such as a.play and b.play" in table.refused("play ?.play")


@posix_only("Windows allows no * in a name")
def test_a_file_with_a_star_in_its_name_means_only_itself(table):
    write("a.play", "note first")
    assert "Played *.play" in table.when("play " + write("*.play", "note star"))
