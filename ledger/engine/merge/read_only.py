"""Opens the other copy in a merge in such a way that its file cannot change."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from ledger.core import limits
from ledger.core.refusals import Damaged, Refusal
from ledger.core.text import shortened, visible
from ledger.engine import copies
from ledger.store import Location, Store, is_database, is_url, locate
from ledger.store.sqlite import FileStore


def name_of(location: Location) -> str:
    """Return a copy's name for the log. Players can read it, so it has no folder or host."""
    if is_url(location):
        location = str(locate(location)).partition("?")[0]
    # A file's name can hold bytes that are not valid text, which could not be stored.
    name = Path(location).name.encode(errors="replace").decode()
    return shortened(visible(name), limits.NAME)


@contextmanager
def open_unchanged(location: Location) -> Iterator[Store]:
    """Open a campaign at a URL, or a temporary copy of a campaign's file or `.jsonl` export."""
    path = Path(location)
    if is_url(location) or not path.is_file():
        # For a missing file, this raises the usual refusal.
        with closing(locate(location).open()) as store:
            yield store
        return
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder, "scratch")
        if not is_database(path) and path.suffix.lower() == ".jsonl":
            _rebuild_from_export(path, scratch)
        else:
            _copy_database(path, scratch)
        with closing(FileStore(scratch, str(path), None)) as store:
            yield store


def _rebuild_from_export(export: Path, target: Path) -> None:
    with locate(target).create() as empty_store:
        try:
            copies.rebuild(copies.read_export(export), empty_store)
        except Damaged as fault:
            raise Refusal(f"in {export.name}, {fault.cause}", *fault.advice) from None


def _copy_database(path: Path, target: Path) -> None:
    """Copy a SQLite file with its journal. Just opening the original could change it."""
    shutil.copyfile(path, target)
    for suffix in ("-journal", "-wal"):
        with suppress(FileNotFoundError):
            shutil.copyfile(f"{path}{suffix}", f"{target}{suffix}")
