"""What differs between POSIX and Windows, so that a test can be written once for both."""

import os
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import pytest

IS_WINDOWS = os.name == "nt"
RENAME_TRIES = 100
# The options of `Popen` for a process that `interrupt` may be called on. Windows can only interrupt
# a whole group of processes.
INTERRUPTIBLE = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP} if IS_WINDOWS else {}


def posix_only(reason):
    """Return a mark that skips a test on Windows."""
    return pytest.mark.skipif(IS_WINDOWS, reason=reason)


def interrupt(process):
    """Press Ctrl-C in a process, and return whether that could be done. If not, kill it.

    Windows can send only Ctrl-Break to one process, and only if the tests run in a console.
    """
    try:
        process.send_signal(signal.CTRL_BREAK_EVENT if IS_WINDOWS else signal.SIGINT)
    except OSError:
        process.kill()
        return False
    return True


def symlink(name, target):
    """Make a symbolic link, or skip the test if this user may not, as is usual on Windows."""
    try:
        Path(name).symlink_to(target)
    except OSError as error:
        pytest.skip(f"a symbolic link cannot be made: {error}")
    if not Path(name).is_symlink():
        pytest.skip("this system has no symbolic links")
    return name


def rename(source, target):
    """Rename a file as a sync program does, trying again while Windows says that it is in use."""
    for _ in range(RENAME_TRIES):
        with suppress(PermissionError):
            return Path(source).replace(target)
        time.sleep(0.03)
    return Path(source).replace(target)
