"""Files that appear whole, or not at all."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from ledger.core.refusals import Refusal

# On Windows a virus scanner or a sync program holds a new file for a moment.
PAUSES = (0.05, 0.1, 0.2, 0.4, 0.8)


class Drafts:
    """Each file is written under a hidden name. Those not published go when the block ends."""

    def __init__(self) -> None:
        self._drafts: dict[Path, tuple[Path, bool]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.discard()

    def name(self, path: Path, *, replace: bool) -> Path:
        """A free name, for a file that will go to `path`."""
        self.forget(path)
        draft = path.parent / f".{os.urandom(8).hex()}.draft"
        self._drafts[path.absolute()] = draft, replace
        return draft

    def start(self, path: Path, mode: int, *, replace: bool) -> Path:
        """An empty file that will go to `path`."""
        with writing(path):
            (draft := self.name(path, replace=replace)).touch(mode, exist_ok=False)
        return draft

    def current(self, path: Path) -> Path:
        """Where to read what `path` is going to hold."""
        return self._drafts.get(path.absolute(), (path,))[0]

    def publish(self) -> None:
        for path, (draft, replace) in self._drafts.items():
            with writing(path.name):
                _move(draft, path, replace)
        self._drafts.clear()

    def discard(self) -> None:
        for path in list(self._drafts):
            self.forget(path)

    def forget(self, path: Path) -> None:
        if found := self._drafts.pop(path.absolute(), None):
            with suppress(OSError, ValueError):
                found[0].unlink()


@contextmanager
def writing(path: Path | str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        raise Refusal(
            f"{path} cannot be written: {getattr(error, 'strerror', None) or error}.",
            "Check that the folder is there and is yours to write to, and the space on the disk.",
        ) from None


def _move(draft: Path, path: Path, replace: bool) -> None:
    if not replace:
        # Claim the name first: a plain rename would replace a file made meanwhile.
        path.touch(0o600, exist_ok=False)
    try:
        for pause in PAUSES:
            with suppress(PermissionError):
                draft.replace(path)
                break
            time.sleep(pause)
        else:
            draft.replace(path)
    except BaseException:
        if not replace and draft.exists():
            path.unlink()
        raise
    # Windows cannot open a folder, and some shares cannot sync one.
    with suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
