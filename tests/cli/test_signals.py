"""Ctrl-C or `kill`, even at the worst moment, leaves no traceback and no draft."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.driver import ROOT, Driver, folder_contents, write
from tests.support.systems import posix_only

NEEDS_KILL = posix_only("Windows has no kill that a program can catch")
PROGRAM = """
import signal, sys
from pathlib import Path
from eventsourcing.sqlite import SQLiteDatastore
from ledger.__main__ import main

method, number = sys.argv.pop(1), getattr(signal, sys.argv.pop(1))
usual = getattr(SQLiteDatastore, method)

def interrupted(*arguments, **options):
    if list(Path().glob(".*.draft")):
        setattr(SQLiteDatastore, method, usual)
        signal.raise_signal(number)
    usual(*arguments, **options)

setattr(SQLiteDatastore, method, interrupted)
main()
"""


@NEEDS_KILL
@pytest.mark.parametrize("method", ["__init__", "__del__"])
@pytest.mark.parametrize(("name", "code"), [("SIGTERM", 143), ("SIGINT", 130)])
def test_a_signal_while_a_connection_is_made_or_collected_ends_the_command(method, name, code):
    write("a.play", "new T\n" + "note x\n" * 200_000)
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, method, name, "play", "a.play"],
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        encoding="utf-8",
    )
    assert (done.returncode, "Traceback" in done.stderr) == (code, False)
    assert [file.name for file in os.scandir()] == ["a.play"]


def test_ctrl_c_during_start_up_gives_no_traceback():
    hook = (
        "import sys, ledger.__main__ as m\n"
        "def stop(event, _):\n    if event == 'import': raise KeyboardInterrupt\n"
        "sys.addaudithook(stop); m.main()"
    )
    done = subprocess.run([sys.executable, "-c", hook], capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")


@NEEDS_KILL
def test_a_kill_while_a_new_campaign_is_played_leaves_no_draft():
    write("a.play", "new T\n" + "note x\n" * 200_000)
    playing = Driver().process("play", "a.play")
    while not list(Path().glob(".*.draft")):
        assert playing.poll() is None
    playing.send_signal(signal.SIGTERM)
    assert (playing.communicate()[0], list(folder_contents())) == ("", ["a.play"])
