"""What differs between POSIX and Windows, so that a test can be written once for both."""

import os
import signal
import subprocess
from pathlib import Path

import pytest

IS_WINDOWS = os.name == "nt"
# The options of `Popen` for a process that `interrupt` may be called on. Windows can only interrupt
# a whole group of processes.
INTERRUPTIBLE = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP} if IS_WINDOWS else {}


def posix_only(reason):
    """Return a mark that skips a test on Windows."""
    return pytest.mark.skipif(IS_WINDOWS, reason=reason)


def interrupt(process):
    """Press Ctrl-C in a process. On Windows, only Ctrl-Break can be sent to one process."""
    process.send_signal(signal.CTRL_BREAK_EVENT if IS_WINDOWS else signal.SIGINT)


def symlink(name, target):
    """Make a symbolic link, or skip the test if this user may not, as is usual on Windows."""
    try:
        Path(name).symlink_to(target)
    except OSError as error:
        pytest.skip(f"a symbolic link cannot be made: {error}")
    if not Path(name).is_symlink():
        pytest.skip("this system has no symbolic links")
    return name
