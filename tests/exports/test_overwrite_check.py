"""An export overwrites a file only if nothing in that file would be lost."""

from pathlib import Path

import pytest

from tests.support.driver import Driver, folder_contents, read, write
from tests.support.systems import symlink

ENDINGS = pytest.mark.parametrize("ending", ["jsonl", "csv", "md", "html"])


@ENDINGS
def test_an_export_replaces_an_earlier_one_that_held_no_more(table, ending):
    name = f"out.{ending}"
    table.given(f"export {name} --session 1", "roll mira", f"export {name}", "undo", "dice d6 -s")
    table.given(f"export {name}", "dice d6 --secret --note zzyzx", f"export {name} --gm")
    assert "zzyzx" in read(name)


@ENDINGS
@pytest.mark.parametrize(
    ("first", "then", "loss"),
    [("--gm", "", "the GM's secrets"), ("", "--session 1", "holds ")],
)
def test_an_export_does_not_replace_a_fuller_one(table, ending, first, then, loss):
    table.given("dice d6 --secret", "session start", "roll mira", f"export out.{ending} {first}")
    before = folder_contents()
    assert loss in table.refused(f"export out.{ending} {then}")
    assert folder_contents() == before
    table.when(f"export out.{ending} {then} --force")
    assert folder_contents() != before


@ENDINGS
@pytest.mark.parametrize(
    "edit", [lambda data: data + b"mine", lambda data: data.replace(b"Mira", b"Mina")]
)
def test_an_export_does_not_replace_one_that_was_edited(table, ending, edit):
    path = Path(f"out.{ending}")
    table.given("roll mira", f"export {path}")
    path.write_bytes(edit(path.read_bytes()))
    assert "has been edited" in table.refused(f"export {path}")


@ENDINGS
def test_an_export_does_not_replace_that_of_a_copy_that_went_further(table, ending):
    table.when("backup copy.bak")
    Driver("copy.bak").given("roll mira", f"export out.{ending}")
    assert "holds entries" in table.given("note other").refused(f"export out.{ending}")


@pytest.mark.parametrize("name", ["recap.md", "recap.html", "rolls.csv", "log.jsonl"])
def test_an_export_from_a_players_copy_never_replaces_the_gms(table, name):
    table.given("note Zzyzx --secret", "dice d20 --secret", "export players.jsonl")
    table.when(f"export {name} --gm")
    gms = read(name)
    copy = Driver("copy.ledger").given("new Copy --from players.jsonl")
    for line in (f"export {name} --gm", f"export {name}"):
        assert "holds the GM's secrets" in copy.refused(line)
    assert read(name) == gms


def test_no_export_replaces_a_campaign_through_a_symbolic_link(table):
    assert "is a campaign" in table.refused(f"export {symlink('link.csv', table.location)} --force")


def test_no_export_replaces_a_campaign_or_someones_own_file(table):
    table.given("backup copy.md", "export recap.md", "export recap.md")
    assert "is a campaign" in table.refused("export copy.md --force")
    assert "not an earlier export" in table.refused(f"export {write('notes.md', 'my plans')}")
    assert "format is unknown" in table.refused("export table.ledger")
    assert "cannot be written" in table.refused("export nowhere/recap.md")
    assert read("notes.md") == "my plans"
