"""Identifies a file's home, which is its path on this machine, and keeps local records for it.

A *record* here is a small struct, saved in the user's own folder by `local_state.py`.
"""

import os
import platform
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

import msgspec

from ledger.core import local_state

MACHINE_FILE = "machine"

S = TypeVar("S", bound=msgspec.Struct)


class Machine(msgspec.Struct):
    id: str = ""


class Home:
    """One path on this machine. Its records stay in the user's folder if the file is replaced."""

    def __init__(self, path: Path, *, is_draft: bool = False) -> None:
        """A draft is a file still being created. It may never reach `path`, so it saves nothing."""
        self._path = os.path.normcase(_without_windows_prefix(os.path.realpath(path)))
        self._is_draft = is_draft

    def path_hashes(self) -> list[bytes]:
        """Return hash(host name + path), and hash(machine id + path) if the machine has an id.

        A laptop's host name can change with the network, and the id is lost with the user's folder,
        so a match with either hash is enough. The campaign file stores only these hashes, because
        it passes between people.
        """
        hashes = [self._hash_with_path(platform.node())]
        if machine_id := local_state.read(MACHINE_FILE, Machine).id:
            hashes.append(self._hash_with_path(machine_id))
        return hashes

    def path_hashes_to_store(self) -> list[bytes]:
        """Give the machine an id if it has none, and then return `path_hashes`."""
        if not local_state.read(MACHINE_FILE, Machine).id:
            import secrets  # It is slow to import, and is needed only once on a machine.

            local_state.write(MACHINE_FILE, Machine(secrets.token_hex(16)))
        return self.path_hashes()

    def recall(self, campaign_id: str, record_type: type[S]) -> S:
        """Return a campaign's record of this type at this path, or an empty one."""
        return local_state.read(self._file_name(campaign_id, record_type), record_type)

    def remember(self, campaign_id: str, record: msgspec.Struct) -> None:
        """Replace a campaign's record of this type at this path."""
        if not self._is_draft:
            local_state.write(self._file_name(campaign_id, type(record)), record)

    def _file_name(self, campaign_id: str, record_type: type) -> str:
        # The class's name is part of the file's name, so renaming a record's class loses it.
        return f"{self._hash_with_path(campaign_id).hex()[:32]}.{record_type.__name__.lower()}"

    def _hash_with_path(self, text: str) -> bytes:
        return sha256(os.fsencode(f"{text}\0{self._path}")).digest()


def _without_windows_prefix(path: str) -> str:
    r"""Return a path without the `\\?\` that only lifts Windows' limit on its length."""
    if path.upper().startswith("\\\\?\\UNC\\"):
        return "\\\\" + path[len("\\\\?\\UNC\\") :]
    return path.removeprefix("\\\\?\\")
