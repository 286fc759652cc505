"""A signal that comes at the worst moment. The process sends it to itself, so nothing is timed."""

import os
import subprocess
import sys

import pytest

from tests.support.driver import ROOT, write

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


@pytest.mark.skipif(os.name == "nt", reason="Windows has no kill that a program can catch")
@pytest.mark.parametrize("method", ["__init__", "__del__"])
@pytest.mark.parametrize(("name", "code"), [("SIGTERM", 143), ("SIGINT", 130)])
def test_a_signal_while_a_connection_is_made_or_collected_ends_the_command(method, name, code):
    write("a.play", "new T\n" + "note x\n" * 200_000)
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, method, name, "play", "a.play"],
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, "Traceback" in done.stderr) == (code, False)
    assert [each.name for each in os.scandir()] == ["a.play"]
