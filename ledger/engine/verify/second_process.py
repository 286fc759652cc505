"""Runs this installation's verifier in a second process, on the later part of a long campaign.

The second process only saves time. Whenever it cannot start or does not succeed, the first process
checks those entries itself, so every fault is found and reported by the first process.
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec
from msgspec import Struct

from ledger.core import own_process
from ledger.engine.verify.results import Verified


class LaterPart(Struct):
    """The entries that follow a snapshot, up to `last`, in the campaign file at `path`."""

    path: bytes
    players: bool
    after: int  # the entry that has the snapshot
    last: int


class LaterResult(Struct):
    """What the second process proved, provided that the snapshot that it began with is right."""

    snapshot: bytes  # as `Snapshots.pack` encodes it, with the hash of its entry
    verified: Verified


class SecondProcess:
    def __init__(self, part: LaterPart, process: subprocess.Popen[bytes]) -> None:
        self.part = part
        self._process = process

    def result(self) -> LaterResult | None:
        """Wait for the process to end. Return None if it failed, for whatever reason."""
        output, _ = self._process.communicate()
        try:
            return msgspec.json.decode(output, type=LaterResult)
        except msgspec.DecodeError:
            return None


def can_run() -> bool:
    """Return whether there is a second core, and a program that can be started on it."""
    if not sys.executable:
        return False
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0)) > 1
    return (os.cpu_count() or 1) > 1


@contextmanager
def started(part: LaterPart | None) -> Iterator[SecondProcess | None]:
    """Start verifying a part, if there is one. The process does not outlast the `with` block."""
    process = _start(part) if part else None
    if part is None or process is None:
        yield None
        return
    with process:
        try:
            yield SecondProcess(part, process)
        finally:
            process.kill()


def _start(part: LaterPart) -> subprocess.Popen[bytes] | None:
    from ledger.engine.verify import later_part  # It imports this module.

    command, environment = own_process.worker(later_part.main)
    job = msgspec.json.encode(part).decode()
    try:
        return subprocess.Popen(
            [*command, job],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment,
        )
    except OSError:
        return None
