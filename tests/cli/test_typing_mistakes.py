"""Slips that once published a secret, lost a file or dropped what was typed."""

import subprocess
from pathlib import Path

import pytest

from tests.store.test_locks import locked
from tests.support.driver import Driver, read, write

MEANT_AS_SECRETS = [
    "note Zzyzx --secert",
    "note Zzyzx --secrt",
    "note Zzyzx --scret",
    "note Zzyzx --SECRET",
    "note Zzyzx -secret",
    "note Zzyzx —secert",
    "note Zzyzx -- secret",
    'note "Zzyzx --secert"',
    'note "Zzyzx --sercet"',
    'note "Zzyzx --seceret"',
    'note "Zzyzx --sekret"',
    "note Zzyzx--secert",
    "note Zzyzx #secret",
    "note Zzyzx # Secret!",
    "note Zzyzx #secert",
    "note Zzyzx #spoiler --secert",
    "note Zzyzx #spoiler -s",
    'note "Zzyzx"-s',
    'note "Zzyzx"--secert',
    'note "Zzyzx -s"',
    "note Zzyzx --note why -s",
    "note Zzyzx -sn why",
    "note Zzyzx -ns",
    "note Zzyzx -ns why",
    'dice d20 --note "Zzyzx"-s',
    "dice d20 --note Zzyzx #secret",
    "dice d20 --by Zzyzx --note -s",
    "dice d20 --by Zzyzx --note --secret",
    'countdown add "Zzyzx"-s 4',
    "countdown add Zzyzx 4 #secret",
]


def public(table):
    with table.open() as campaign:
        return b"".join(campaign.export()).decode()


@pytest.mark.parametrize("line", MEANT_AS_SECRETS)
def test_a_line_that_was_meant_as_a_secret_is_kept_secret_or_refused(table, line):
    table.run(["play", write("a.play", f"{line}\n")])
    assert "Zzyzx" not in public(table)


@pytest.mark.parametrize(
    "text",
    [
        "The door is secret",
        "A well-secured gate, and a top-secret map",
        "Mira's key - section two",
        "Door #3 hides a secret",
        "The half-sect - a scree slope",
        "Wait -- seven of them",
        "Wait--secrets cost extra",
    ],
)
def test_ordinary_words_are_not_taken_for_the_option(table, text):
    assert table.when(f'note "{text}"') == f"#5 Note: {text}"


@pytest.mark.parametrize("joint", ["\\\n", "\\\r\n", "\\ \n"])
def test_a_piped_line_that_goes_on_to_the_next_is_refused_with_all_its_parts(table, joint):
    shell = table.process("shell", stdin=subprocess.PIPE)
    printed, _ = shell.communicate(
        f"note The mayor {joint}note Zzyzx {joint}  --secret\ngain fear\n"
    )
    assert "cannot go on to another line" in printed
    assert ("mayor" in public(table), "Zzyzx" in public(table)) == (False, False)
    assert (table["entry"], table["fear"]) == (5, 3)


@pytest.mark.parametrize("name", ["recap.md", "recap.html", "rolls.csv", "log.jsonl"])
def test_an_export_from_a_players_copy_never_replaces_the_gms(table, name):
    table.given("note Zzyzx --secret", "dice d20 --secret", "export players.jsonl")
    table.when(f"export {name} --gm")
    gms = read(name)
    copy = Driver("copy.ledger").given("new Copy --from players.jsonl")
    for line in (f"export {name} --gm", f"export {name}"):
        assert "holds the GM's secrets" in copy.refused(line)
    assert read(name) == gms


@pytest.mark.parametrize(("amount", "most"), [("5", 1), ("8", 2), ("1d6", 1), ("16 --resist", 2)])
def test_more_armor_than_a_hit_needs_is_refused(table, amount, most):
    said = table.refused(f"damage bram {amount}{' --armor' * (most + 1)}")
    assert f"at most {most} HP, so {most + 1} Armor Slots are too many" in said
    table.when(f"damage bram {amount}{' --armor' * most}")
    assert (table["Bram.armor.marked"], table["Bram.hp.marked"]) == (most, 0)


def test_a_corrections_note_is_shown(table):
    table.given("mark mira hp")
    said = table.when('correct 5 "mark mira hp 2 --note \'two darts\'" --note "miscounted"')
    assert ("Note: miscounted" in said, "Note: two darts" in said) == (True, True)
    assert "miscounted" in table.when("log --all")
    assert "two darts" in table.when("audit 5")


def test_recover_calls_a_locked_file_locked_and_saves_nothing(table, monkeypatch):
    monkeypatch.setattr("ledger.store.base.LOCK_SECONDS", 0.2)
    with locked(table.location):
        result = table.run("recover saved.ledger")
    assert (result.code, "locked by another program" in result.said) == (1, True)
    assert [path.name for path in Path().iterdir()] == [table.location]
