"""Writes files so that each appears whole or not at all."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from msgspec import Struct

from ledger.core.file_names import require_usable_name
from ledger.core.refusals import Refusal, file_advice

# The seconds between retries of a rename. On Windows, a virus scanner or a sync program may hold
# a new file open for a moment.
PAUSES = (0.05, 0.1, 0.2, 0.4, 0.8)
CHECK_THE_FOLDER = (
    "Check that the folder exists, that you may write to it, and that the disk has space."
)


class _Draft(Struct):
    path: Path
    may_replace: bool


class Drafts:
    """A set of files that are written under temporary names, until `publish` renames them.

    Any that have not been published when the `with` block ends are deleted.
    """

    def __init__(self) -> None:
        self._drafts: dict[Path, _Draft] = {}  # final path -> its temporary file

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.discard()

    def name(self, path: Path, *, replace: bool) -> Path:
        """Return an unused temporary name for a file that will be published at `path`."""
        require_usable_name(path)
        self.forget(path)
        draft = path.parent / f".{os.urandom(8).hex()}.draft"
        self._drafts[path.absolute()] = _Draft(draft, replace)
        return draft

    def start(self, path: Path, mode: int, *, replace: bool) -> Path:
        """Create an empty temporary file that will be published at `path`, and return its name."""
        with writing(path):
            draft = self.name(path, replace=replace)
            draft.touch(mode, exist_ok=False)
        return draft

    def current(self, path: Path) -> Path:
        """Return the draft that will be published at `path`, or `path` itself if there is none."""
        draft = self._drafts.get(path.absolute())
        return draft.path if draft else path

    def publish(self) -> None:
        for path, draft in self._drafts.items():
            with writing(path.name):
                _move(draft.path, path, draft.may_replace)
        self._drafts.clear()

    def discard(self) -> None:
        for path in list(self._drafts):
            self.forget(path)

    def forget(self, path: Path) -> None:
        """Delete the draft for `path`, if there is one."""
        if draft := self._drafts.pop(path.absolute(), None):
            with suppress(OSError, ValueError):
                draft.path.unlink()


@contextmanager
def writing(path: Path | str) -> Iterator[None]:
    """Turn any failure to write a file in the `with` block into a refusal."""
    try:
        yield
    except (OSError, ValueError) as error:
        raise Refusal(
            f"{path} cannot be written: {getattr(error, 'strerror', None) or error}.",
            file_advice(error, CHECK_THE_FOLDER),
        ) from None


def _move(draft: Path, path: Path, replace: bool) -> None:
    if not replace:
        # Claim the name first, since a rename would replace a file that was created meanwhile.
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
    # Make the rename durable if possible. Windows cannot open a folder, and some network shares
    # cannot sync one.
    with suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
