"""Runs the real command line in this process, on a real campaign file."""

import io
import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

from ledger.campaign import Campaign
from ledger.cli.context import Context
from ledger.cli.main import run
from ledger.kit.split import split
from tests.support.systems import INTERRUPTIBLE

ROOT = Path(__file__).parents[2]
FROZEN = ROOT / "fixtures" / "frozen"
COMMAND = [sys.executable, "-m", "ledger"]


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def said(self):
        """All that was printed, without its line breaks."""
        return " ".join((self.out + self.err).split())


def ledger(line, location=None):
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        app = Context()
        app.chosen = location or app.chosen
        try:
            code = run(app, split(line) if isinstance(line, str) else line)
        finally:
            app.close()
    return Result(code, out.getvalue(), err.getvalue())


class Driver:
    def __init__(self, location="table.ledger"):
        self.location = location

    def run(self, line):
        return ledger(line, self.location)

    def given(self, *lines):
        for line in lines:
            self.when(line)
        return self

    def when(self, line):
        result = self.run(line)
        assert result.code == 0, f"{line}: {result.said}"
        return result.said

    def then(self, *events):
        """Check that the newest entry has exactly these events."""
        with self.open() as campaign:
            assert campaign.entry().full_events == events

    def json(self, line):
        result = self.run(f"{line} --json")
        assert result.code == 0, f"{line}: {result.said}"
        return json.loads(result.out)

    def refused(self, line):
        """Return a refusal's text, after checking that it has a hint and wrote nothing."""
        before = self.json("receipt")
        result = self.run(line)
        assert result.code in (1, 2), f"{line} was accepted: {result.said}"
        assert "Error: " in result.err
        assert "Hint: " in result.err
        assert self.json("receipt") == before
        return result.said

    def __getitem__(self, path):
        """Return a value of `status --json` by its path, such as "Mira.hp.marked"."""
        status = self.json("status")
        value = status | status["characters"]
        for key in path.split("."):
            value = value[key]
        return value

    def open(self):
        return Campaign.open(self.location)

    def process(self, *words, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
        return subprocess.Popen(
            [*COMMAND, "-c", self.location, *words], **pipes | INTERRUPTIBLE | options
        )

    def sql(self, statement, *parameters):
        with closing(sqlite3.connect(self.location)) as database, database:
            return database.execute(statement, parameters).fetchall()


def thawed(name):
    """Return a driver for a copy of a campaign that an earlier release made."""
    shutil.copyfile(FROZEN / f"{name}.ledger", "table.ledger")
    return Driver()


def write(name, text):
    Path(name).write_text(text, encoding="utf-8", newline="")
    return name


def read(name):
    return Path(name).read_text(encoding="utf-8")


def folder_contents():
    """Return the bytes of every file in the current folder, by the file's name."""
    return {path.name: path.read_bytes() for path in Path().iterdir()}
