"""A full disk or a closed stream gives no traceback, and hides no recorded entry."""

import errno
import io
import shlex
import subprocess
from pathlib import Path

import pytest

from ledger.cli.context import Context
from ledger.cli.main import run
from ledger.cli.screen import Screen
from tests.support.driver import COMMAND
from tests.support.systems import posix_only


def run_in_system_shell(line, **options):
    words = shlex.join(COMMAND)
    return subprocess.run(
        f"{words} {line}", shell=True, capture_output=True, encoding="utf-8", **options
    )


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_recorded_entry_does_not_look_failed_when_printing_fails(table):
    rolled, looked = (
        run_in_system_shell("roll mira > /dev/full"),
        run_in_system_shell("status > /dev/full"),
    )
    assert (rolled.returncode, looked.returncode, table["entry"]) == (0, 1, 5)
    assert rolled.stderr.startswith("#5 is recorded, so do not repeat it.")


@posix_only("cmd cannot close a stream, and has no endless one")
@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("roll mira >&-", 0),
        ("roll nobody 2>&-", 1),
        ("shell <&-", 0),
        ("play - <&-", 1),
        ("shell < /dev/zero", 1),
    ],
)
def test_a_closed_or_endless_stream_gives_no_traceback(table, line, code):
    done = run_in_system_shell(line, timeout=60)
    assert (done.returncode, "Traceback" in done.stderr) == (code, False)


class WindowsStream(io.StringIO):
    """Behaves as Windows does: NUL claims to be a terminal, and a closed pipe raises EINVAL."""

    closed_pipe = False

    def isatty(self):
        return not self.closed_pipe

    def write(self, text):
        if self.closed_pipe:
            raise OSError(errno.EINVAL, "Invalid argument")


@pytest.mark.parametrize("closed_pipe", [False, True])
def test_nul_and_a_closed_pipe_on_windows_are_no_errors(table, capsys, closed_pipe):
    stream, app = WindowsStream(), Context()
    stream.closed_pipe = closed_pipe
    app.screen = Screen(stream)
    assert (run(app, ["note", "x"]), capsys.readouterr().err) == (0, "")
    app.close()
