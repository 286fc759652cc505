"""Holds the snapshots that a read makes, because a read never writes to the campaign.

A campaign from an earlier release has snapshots of an older shape of the state, which cannot be
used. A read then has to replay the whole log, and caches snapshots here as it goes, so that
later reads are fast. The cache is in the user's own folder if possible, and otherwise in memory.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256, shake_256
from pathlib import Path

from ledger.core import local_state
from ledger.core.local_state import FOLDER_ERRORS
from ledger.core.streams import COMMITS
from ledger.store import Location, Store

FOLDER_PREFIX = "snapshots-"


class SnapshotCache:
    """Snapshot rows, by stream and entry number. No method fails, or waits for another program.

    `identify` returns bytes that identify this copy of the campaign. If they are empty, the rows
    are held only in memory.
    """

    def __init__(self, identify: Callable[[], bytes] = bytes) -> None:
        self._identify = identify
        self._identity: bytes | None = None
        self._in_memory: dict[str, dict[int, bytes]] = {}

    def numbers(self, stream: str) -> set[int]:
        """Return the numbers of the entries that have a row in this stream."""
        numbers = set(self._in_memory.get(stream, ()))
        with suppress(*FOLDER_ERRORS):
            names = os.listdir(self._folder(stream))  # noqa: PTH208 (making paths is slow)
            numbers.update(int(name) for name in names if name.isdecimal())
        return numbers

    def read(self, stream: str, number: int, entry_hash: str) -> bytes:
        """Return a row, which the caller must check. It may be damaged, or for another entry."""
        if row := self._in_memory.get(stream, {}).get(number):
            return row
        with suppress(*FOLDER_ERRORS):
            scrambled = (self._folder(stream) / str(number)).read_bytes()
            return self._scramble(scrambled, stream, entry_hash)
        return b""

    def write(self, stream: str, number: int, entry_hash: str, row: bytes) -> None:
        try:
            folder = self._folder(stream)
            folder.parent.mkdir(0o700, parents=True, exist_ok=True)
            folder.mkdir(0o700, exist_ok=True)
            # A row has a checksum, so it does no harm if a reader finds it half written.
            (folder / str(number)).write_bytes(self._scramble(row, stream, entry_hash))
        except FOLDER_ERRORS:
            self._in_memory.setdefault(stream, {})[number] = row

    def forget(self) -> None:
        """Drop what is held in memory, since the campaign's file may have been replaced."""
        self._identity = None
        self._in_memory.clear()

    def _folder(self, stream: str) -> Path:
        name = sha256(self._key(stream)).hexdigest()[:32]
        return local_state.folder() / f"{FOLDER_PREFIX}{name}"

    def _scramble(self, data: bytes, stream: str, entry_hash: str) -> bytes:
        """Encrypt or decrypt a row with a key that comes from the campaign.

        A state holds the GM's secrets, which must not stay readable once the campaign is deleted.
        """
        keystream = shake_256(self._key(stream) + entry_hash.encode()).digest(len(data))
        return (int.from_bytes(data) ^ int.from_bytes(keystream)).to_bytes(len(data))

    def _key(self, stream: str) -> bytes:
        if self._identity is None:
            self._identity = self._identify()
        if not self._identity:
            raise FileNotFoundError("this cache has no folder")
        return self._identity + stream.encode()


def identity_of(store: Store, location: Location) -> bytes:
    """Return bytes that identify this copy of a campaign, and normally survive writes to it.

    The entries' hashes are not enough. A copy that was made from the players' export has the same
    hashes as the GM's, but its states lack the secrets.
    """
    place = store.home.path_hashes()[0] if store.home else os.fsencode(str(store))
    # A commit has a random token, unless it is the one that made a backup or restored an export.
    for _, token in store.read(COMMITS, limit=2):
        if token:
            return place + token
    if store.home is None:
        return b""
    stat = Path(location).stat()
    return place + f"{stat.st_size} {stat.st_mtime_ns}".encode()
