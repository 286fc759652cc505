"""Small files in the user's own folder, which stay put when a campaign's file is replaced.

Play never depends on them. One that is missing or damaged reads as empty, and a write that fails
is left undone.
"""

import os
import threading
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

import msgspec

VARIABLE = "LEDGER_HOME"
# RuntimeError is what a user with no home folder gets.
UNUSABLE = (OSError, ValueError, RuntimeError)

S = TypeVar("S", bound=msgspec.Struct)


def folder() -> Path:
    if chosen := os.environ.get(VARIABLE):
        return Path(chosen).expanduser()
    import platformdirs  # not needed where the variable is set

    # Without a home folder, the path still starts with "~". Expanding it then raises.
    return Path(platformdirs.user_state_dir("campaign-ledger", appauthor=False)).expanduser()


def read(name: str, kind: type[S]) -> S:
    with suppress(*UNUSABLE, msgspec.DecodeError):
        checksum, _, data = (folder() / name).read_bytes().partition(b"\n")
        if checksum == _checksum(data):
            return msgspec.json.decode(data, type=kind)
    return kind()


def write(name: str, value: msgspec.Struct) -> bool:
    """Replace a file in one step, and return whether that worked."""
    data = msgspec.json.encode(value)
    with suppress(*UNUSABLE):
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
    """Damage that left valid JSON could otherwise make a sound campaign look out of date."""
    return sha256(data).hexdigest().encode()
