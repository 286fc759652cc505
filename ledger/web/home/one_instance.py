"""Lets a second start of the program find the first, so that only one serves a GM's folder."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from msgspec import Struct

from ledger.core import local_state
from ledger.core.refusals import Refusal

# The other program may still be starting, or may be in the middle of quitting.
PATIENCE_SECONDS = 20
PAUSE_SECONDS = 0.1


class _Running(Struct):
    link: str = ""


class Instance:
    """The right to serve one folder. The system takes it back from a program that crashes."""

    def __init__(self, folder: Path) -> None:
        self._record = local_state.name_for(folder, "running")

    @contextmanager
    def claim(self) -> Iterator[str]:
        """Yield the link of the program that has the folder. Yield "" if this one has it now."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (lock := self._try_to_lock()):
            # Pause first, so that the other program has time to clear a link left by a crash.
            time.sleep(PAUSE_SECONDS)
            if link := local_state.read(self._record, _Running).link:
                yield link
                return
            if time.monotonic() > deadline:
                raise Refusal(
                    "Campaign Ledger is running already, but does not answer.",
                    "Close its other window, and start it again.",
                )
        try:
            self.announce("")
            yield ""
        finally:
            self.announce("")
            lock.release()

    def announce(self, link: str) -> None:
        """Give later starts the link to open, or "" to make them wait for their own turn."""
        local_state.write(self._record, _Running(link))

    def _try_to_lock(self) -> FileLock | None:
        try:
            folder = local_state.folder()
            folder.mkdir(0o700, parents=True, exist_ok=True)
            lock = FileLock(folder / f"{self._record}.lock", blocking=False)
            lock.acquire()
        except Timeout:
            return None
        except local_state.FOLDER_ERRORS as error:
            raise Refusal(
                f"Campaign Ledger cannot keep its own notes: {error}.",
                f"Set {local_state.FOLDER_VARIABLE} to a folder that you can write to.",
            ) from None
        return lock
