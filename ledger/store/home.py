"""A file's home: its path on this machine, and what this user remembers about that path."""

import os
import platform
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

import msgspec

from ledger.store import local_state

MACHINE_FILE = "machine"

S = TypeVar("S", bound=msgspec.Struct)


class Machine(msgspec.Struct):
    id: str = ""


class Home:
    def __init__(self, path: Path, *, is_draft: bool = False) -> None:
        """Nothing is remembered about a draft, since it may never appear at its path."""
        self._path = os.path.normcase(os.path.realpath(path))
        self._is_draft = is_draft

    def marks(self) -> list[bytes]:
        """Hashes that stand for this path on this machine: by host name, and by the machine's id.

        A laptop's host name can change with the network, and the id is lost with the user's
        folder, so either is enough. They are hashed because the file passes between people.
        """
        marks = [self._hashed(platform.node())]
        if machine_id := local_state.read(MACHINE_FILE, Machine).id:
            marks.append(self._hashed(machine_id))
        return marks

    def marks_to_store(self) -> list[bytes]:
        """`marks`, after giving the machine an id if it has none."""
        if not local_state.read(MACHINE_FILE, Machine).id:
            import secrets  # slow to import, and needed only this once

            local_state.write(MACHINE_FILE, Machine(secrets.token_hex(16)))
        return self.marks()

    def recall(self, campaign_id: str, kind: type[S]) -> S:
        """What was last remembered of this kind, for one campaign at this path."""
        return local_state.read(self._file_name(campaign_id, kind), kind)

    def remember(self, campaign_id: str, value: msgspec.Struct) -> None:
        if not self._is_draft:
            local_state.write(self._file_name(campaign_id, type(value)), value)

    def _file_name(self, campaign_id: str, kind: type) -> str:
        return f"{self._hashed(campaign_id).hex()[:32]}.{kind.__name__.lower()}"

    def _hashed(self, name: str) -> bytes:
        return sha256(os.fsencode(f"{name}\0{self._path}")).digest()
