"""Reads and writes small files in the user's own folder, which outlast a replaced campaign file.

Play never depends on them. A file that is missing or damaged reads as empty, and a write that
fails is skipped.
"""

import os
import threading
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

import msgspec

FOLDER_VARIABLE = "LEDGER_HOME"
# A user who has no home folder gets RuntimeError.
FOLDER_ERRORS = (OSError, ValueError, RuntimeError)

S = TypeVar("S", bound=msgspec.Struct)


def folder() -> Path:
    if chosen := os.environ.get(FOLDER_VARIABLE):
        return Path(chosen).expanduser()
    import platformdirs  # It is not needed where the variable is set.

    # Without a home folder, the path still starts with "~", and expanding it raises an error.
    return Path(platformdirs.user_state_dir("campaign-ledger", appauthor=False)).expanduser()


def name_for(path: Path, kind: str) -> str:
    """Return the file name for one kind of record about a folder of the user's."""
    return f"{sha256(os.fsencode(os.path.normcase(path))).hexdigest()[:32]}.{kind}"


def read(name: str, record_type: type[S]) -> S:
    """Return the record in a file, or an empty record if the file is missing or damaged."""
    with suppress(*FOLDER_ERRORS, msgspec.DecodeError):
        checksum, _, data = (folder() / name).read_bytes().partition(b"\n")
        if checksum == _checksum(data):
            return msgspec.json.decode(data, type=record_type)
    return record_type()


def write(name: str, record: msgspec.Struct) -> bool:
    """Replace a file atomically, and return whether that worked."""
    data = msgspec.json.encode(record)
    with suppress(*FOLDER_ERRORS):
        path = folder() / name
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        draft = path.with_name(f".{os.getpid()}-{threading.get_ident()}.draft")
        try:
            draft.write_bytes(_checksum(data) + b"\n" + data)
            draft.replace(path)
        except BaseException:
            draft.unlink(missing_ok=True)
            raise
        return True
    return False


def _checksum(data: bytes) -> bytes:
    # Without a checksum, damage that left valid JSON could make a good campaign look out of date.
    return sha256(data).hexdigest().encode()
