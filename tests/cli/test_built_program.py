"""What the built program does differently. `packaging/smoke_test.py` tries the real file."""

import os
import ssl
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from ledger.cli import built_program
from ledger.cli.program_name import renamed
from ledger.core import own_process
from ledger.core.refusals import Refusal
from tests.support.driver import Driver, read, write
from tests.support.systems import posix_only


@pytest.fixture(autouse=True)
def built(monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(Path("built").absolute()))
    monkeypatch.setattr(built_program, "install_signal_handlers", lambda: None)
    monkeypatch.setattr(built_program, "prepare_streams", lambda: None)
    monkeypatch.setattr(built_program, "exit_at_once", sys.exit)
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "SSL_CERT_FILE", "LD_LIBRARY_PATH"):
        # Setting it first has it put back after the test, whatever the program does to it.
        monkeypatch.setenv(name, "")
        monkeypatch.delenv(name)
    yield
    own_process.BUNDLE_VARIABLES.clear()


@pytest.fixture
def start(monkeypatch):
    """Return a function that starts the program, and gives its exit code and what it ran."""

    def started(*words, error=None):
        ran = []

        def invoke(app, words):
            ran.extend(words)
            if error:
                raise error

        monkeypatch.setattr(built_program, "invoke", invoke)
        monkeypatch.setattr("ledger.__main__.main", lambda: sys.exit("the command line"))
        monkeypatch.setattr(sys, "argv", ["built", *words])
        with pytest.raises(SystemExit) as ended:
            built_program.main()
        return ended.value.code, ran

    return started


def test_it_opens_the_app_only_when_it_is_given_nothing_to_do(start, monkeypatch):
    assert start() == (0, ["app"])
    assert start(error=KeyboardInterrupt()) == (130, ["app"])
    assert start("status") == ("the command line", [])
    monkeypatch.setenv(own_process.WORKER_VARIABLE, "ledger.workers:do_one_job")
    assert start() == ("the command line", [])


@pytest.mark.parametrize("error", [Refusal("no room.", "Make some."), ValueError("no room.")])
def test_an_error_stays_in_the_console_until_enter(start, error, monkeypatch, capsys):
    shown_at_the_prompt = []
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda _: shown_at_the_prompt.append(capsys.readouterr()))
    assert start(error=error) == (1, ["app"])
    assert "no room." in shown_at_the_prompt[0].err


@posix_only("the message box is a shell script")
def test_with_no_console_an_error_goes_in_a_message_box(start, monkeypatch):
    Path(write("kdialog", '#!/bin/sh\necho "$@" >shown\n')).chmod(0o755)
    monkeypatch.setenv("PATH", str(Path.cwd()))
    refusal = Refusal("no room.", "Make some.")
    assert start(error=refusal) == (1, ["app"])
    assert not Path("shown").exists()
    monkeypatch.setenv("DISPLAY", "made-up")
    start(error=refusal)
    assert read("shown").endswith("Error: no room.\nMake some.\n")


@pytest.mark.parametrize("original", [None, "/own"])
def test_only_its_workers_inherit_its_libraries(start, original, monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setenv("_PYI_ARCHIVE_FILE", "built")
    monkeypatch.setenv("LD_LIBRARY_PATH", "/unpacked")
    monkeypatch.setenv("LD_LIBRARY_PATH_ORIG", original or "")
    start()
    assert os.environ.get("LD_LIBRARY_PATH") == original
    assert "_PYI_ARCHIVE_FILE" not in os.environ
    command, environment = own_process.worker(built_program.main)
    assert command == [sys.executable]
    assert environment["LD_LIBRARY_PATH"] == "/unpacked"
    assert environment["_PYI_ARCHIVE_FILE"] == "built"


@posix_only("Windows has its own store of certificates")
def test_the_bot_gets_certificates_where_the_system_seems_to_have_none(start, monkeypatch):
    paths = SimpleNamespace(cafile="the system's")
    monkeypatch.setattr(ssl, "get_default_verify_paths", lambda: paths)
    start("discord")
    assert "SSL_CERT_FILE" not in os.environ
    paths.cafile = None
    start("discord")
    assert "BEGIN CERTIFICATE" in read(os.environ["SSL_CERT_FILE"])


@posix_only("on Windows, the path may need quotes")
def test_its_hints_name_it_but_leave_a_users_words_alone():
    table = Driver()
    assert "Next: ./built add --help" in table.when("new Witherwild")
    assert "Hint: ./built --help" in table.refused("nonsense")
    table.given("add Mira --hp 1")
    assert "./built death Mira" in table.when("mark mira hp")
    assert "Note: ledger undo" in table.when('note "ledger undo"')
    prose = 'The ledger waits for a ledger file: my.ledger or old-ledger or "my ledger copy".'
    assert renamed(prose) == prose
