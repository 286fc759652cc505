"""A demo tells a short story, and suggests commands that work however the program was started."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from ledger import games
from ledger.cli.commands.demo import make_demo
from ledger.cli.program_name import program_name
from ledger.core.refusals import Refusal
from tests.support.driver import COMMAND, Driver

TWO_SCREENS = 80
posix_only = pytest.mark.skipif(os.name == "nt", reason="it needs a POSIX shell's paths")


@pytest.mark.parametrize("game", games.GAMES)
def test_a_demo_is_a_short_story_of_a_replay_an_audit_and_an_undo(game):
    lines = Driver().run(f"demo --game {game}").out.splitlines()
    assert len(lines) <= TWO_SCREENS
    assert next(line for line in lines if line.startswith("#")).startswith("#1 ")
    shown = {line.split()[1]: index for index, line in enumerate(lines) if line.startswith("> ")}
    assert shown["replay"] < shown["audit"] < shown["undo"]
    assert all(lines[index - 1].endswith(".") for index in shown.values())
    assert any(line.startswith("Disputes") for line in lines[shown["audit"] :])
    assert "Undid #" in lines[shown["undo"] + 1]


def test_the_suggested_audit_is_of_dice_that_the_ledger_rolled():
    table = Driver()
    suggested = table.run("demo").out.partition("Try:\n")[2].splitlines()
    audit = next(line for line in suggested if " audit " in line)
    assert table.when(audit.split()[-2:]).startswith("Proved.")


def test_a_demo_can_be_made_without_a_word(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr("ledger.cli.context.BAR_AFTER_SECONDS", 0)
    make_demo(Path("quiet.ledger"))
    assert capsys.readouterr() == ("", "")
    assert "No fault found" in Driver("quiet.ledger").when("verify")
    with pytest.raises(Refusal, match="exists already"):
        make_demo(Path("quiet.ledger"))


@posix_only
def test_a_suggestion_can_be_pasted_after_python_dash_m():
    output = subprocess.check_output([*COMMAND, "demo", "--game", "jackrealms"], encoding="utf-8")
    first = output.partition("Try:\n")[2].splitlines()[0]
    assert first.endswith(" -m ledger status pim")
    assert "Pim" in subprocess.check_output(first, shell=True, encoding="utf-8")


@pytest.fixture
def start(monkeypatch):
    """Return a function that pretends that a program was started, and gives the name for it."""

    def started(path, *, search_path="", uv=False, built=False):
        program = Path(path).absolute()
        program.parent.mkdir(parents=True, exist_ok=True)
        program.touch(0o755)
        monkeypatch.setattr(sys, "argv", [str(program)])
        monkeypatch.setattr(sys, "prefix", str(program.parents[1]))
        monkeypatch.setattr(sys, "executable", str(program))
        monkeypatch.setattr(sys, "frozen", built, raising=False)
        monkeypatch.setenv("PATH", str(Path(search_path or "nowhere").absolute()))
        monkeypatch.delenv("UV", raising=False)
        if uv:
            monkeypatch.setenv("UV", "uv")
        return program_name()

    return started


@posix_only
@pytest.mark.parametrize(
    ("path", "how", "expected"),
    [
        ("bin/ledger", {"search_path": "bin"}, "ledger"),
        ("bin/campaign-ledger", {"search_path": "bin"}, "campaign-ledger"),
        ("bin/ledger", {}, "./bin/ledger"),
        (".venv/bin/ledger", {"search_path": ".venv/bin", "uv": True}, "uv run ledger"),
        ("cache/bin/ledger", {"search_path": "cache/bin", "uv": True}, "./cache/bin/ledger"),
        ("My Games/renamed", {"built": True}, '"./My Games/renamed"'),
        ("bin/campaign-ledger", {"search_path": "bin", "built": True}, "campaign-ledger"),
        ("bin/a-program-of-my-own", {}, "ledger"),
    ],
)
def test_the_program_is_named_as_it_can_be_started_again(start, path, how, expected):
    assert start(path, **how) == expected


@posix_only
def test_another_program_called_ledger_is_not_suggested(start):
    start("accounting/ledger")
    assert start("ours/ledger", search_path="accounting") == "./ours/ledger"


def test_powershell_gets_an_ampersand_before_a_quoted_path(start, monkeypatch):
    monkeypatch.setattr("shutil.which", lambda name: None)
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.delenv("PROMPT", raising=False)
    assert start("plain.exe", built=True) == f".{os.sep}plain.exe"
    assert start("my game.exe", built=True) == f'& ".{os.sep}my game.exe"'
    monkeypatch.setenv("PROMPT", "$P$G")
    assert start("my game.exe", built=True) == f'".{os.sep}my game.exe"'
