"""Says how to start this program again as a worker, whether it is installed or built."""

import os
import sys
from collections.abc import Callable
from typing import NamedTuple

# When `ledger.__main__` finds this variable set, it calls the function that the variable names.
WORKER_VARIABLE = "_LEDGER_WORKER"
# The built program finds its unpacked files by these variables. Only its workers may inherit them.
BUNDLE_VARIABLES: dict[str, str] = {}


class Launch(NamedTuple):
    command: list[str]
    environment: dict[str, str]


def worker(function: Callable[[], None]) -> Launch:
    """Return how to start a process that calls `function`, and then ends."""
    environment = os.environ | {WORKER_VARIABLE: f"{function.__module__}:{function.__name__}"}
    if getattr(sys, "frozen", False):
        return Launch([sys.executable], environment | BUNDLE_VARIABLES)
    # The worker must import what this process does, and nothing from the campaign's folder.
    environment["PYTHONPATH"] = os.pathsep.join(path for path in sys.path if path)
    return Launch([sys.executable, "-P", "-m", "ledger"], environment)
