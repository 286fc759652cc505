"""Opens another copy so that nothing can change it."""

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
    """What a copy is called on the record, which players can read. So it has no folder or host."""
    name = Path(str(locate(location)).partition("?")[0] if is_url(location) else location).name
    return shortened(visible(name.encode(errors="replace").decode()), limits.NAME)


@contextmanager
def borrowed(location: Location) -> Iterator[Store]:
    """A campaign in a database, or a scratch copy of a file or of a `.jsonl` export."""
    path = Path(location)
    if is_url(location) or not path.is_file():
        with closing(locate(location).open()) as store:
            yield store
        return
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder, "scratch")
        if not is_database(path) and path.suffix.lower() == ".jsonl":
            with locate(scratch).create() as empty:
                try:
                    copies.rebuild(copies.read_export(path), empty)
                except Damaged as fault:
                    raise Refusal(f"in {path.name}, {fault.cause}", *fault.advice) from None
        else:
            # Merely opening a database can finish its journal, or change its mode.
            shutil.copyfile(path, scratch)
            for beside in ("-journal", "-wal"):
                with suppress(FileNotFoundError):
                    shutil.copyfile(f"{path}{beside}", f"{scratch}{beside}")
        with closing(FileStore(scratch, str(path), None)) as store:
            yield store
