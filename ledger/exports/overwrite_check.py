"""Works out what would be lost if an export overwrote an existing file.

A log is compared line by line with the new one. Every other export ends in a stamp, which says what
the export covers and has a checksum that shows whether the file was edited.

A loss is returned as words that complete "FILE exists, and ...", or as "" if there is none.
"""

import re
from collections.abc import Iterable, Iterator
from hashlib import sha256
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ledger.campaign import Campaign
from ledger.core import limits
from ledger.core.envelope import encode, for_players, unwrap
from ledger.core.refusals import Damaged

STAMP = re.compile(
    rb"Campaign Ledger export (?P<entry>\d+):(?P<hash>\w+) (?P<audience>gm|players) "
    rb"(?P<session>\d+|all) (?P<checksum>[0-9a-f]{32})"
)
# format -> (text before the stamp, text after it). The stamp is the last cell of a CSV file, and a
# comment in the other formats.
STAMP_DELIMITERS = {
    ".csv": ("", "\r\n"),
    ".md": ("\n<!-- ", " -->\n"),
    ".html": ("\n<!-- ", " -->\n"),
}
CHECKSUM_DIGITS = 32
# The stamp is looked for in this many bytes at the end of a file.
TAIL_BYTES = 256
READ_BYTES = 2**20

WAS_EDITED = "is not an earlier export, or has been edited since"
HAS_SECRETS = "holds the GM's secrets, and this export would not"
HAS_OTHER_ENTRIES = "holds entries that this export would not"


class Coverage(NamedTuple):
    """What an export covers."""

    campaign: Campaign
    has_secrets: bool
    session: int | None  # None means every session


def with_stamp(chunks: Iterable[bytes], coverage: Coverage, format: str) -> Iterator[bytes]:
    """Yield a file's chunks, and then its stamp. The checksum covers every byte before it."""
    opening, closing = STAMP_DELIMITERS[format]
    receipt = coverage.campaign.receipt()
    audience = "gm" if coverage.has_secrets else "players"
    session = "all" if coverage.session is None else coverage.session
    stamp = f"{opening}Campaign Ledger export {receipt} {audience} {session} ".encode()
    digest = sha256()
    for chunk in chunks:
        digest.update(chunk)
        yield chunk
    digest.update(stamp)
    yield stamp + (digest.hexdigest()[:CHECKSUM_DIGITS] + closing).encode()


def loss_from_stamped(old_file: Path, new: Coverage, format: str) -> str:
    """Return what would be lost by overwriting a recap or a list of rolls."""
    stamp = _read_stamp(old_file, format)
    if stamp is None:
        return WAS_EDITED
    if not _has_entry(new.campaign, int(stamp["entry"]), stamp["hash"]):
        return HAS_OTHER_ENTRIES
    old_session = stamp["session"]
    if new.session is not None and old_session != str(new.session):
        return "holds every session" if old_session == "all" else f"holds session {old_session}"
    if stamp["audience"] == "gm" and not new.has_secrets:
        return HAS_SECRETS
    return ""


def _read_stamp(path: Path, format: str) -> dict[str, str] | None:
    """Return the fields of a file's stamp, or None if it has none or the checksum is wrong."""
    _, closing = STAMP_DELIMITERS[format]
    tail_start = max(0, path.stat().st_size - TAIL_BYTES)
    with path.open("rb") as file:
        file.seek(tail_start)
        tail = file.read(TAIL_BYTES)
        stamp = STAMP.search(tail)
        if stamp is None or tail[stamp.end() :] != closing.encode():
            return None
        checksum = _checksum_of_start(file, tail_start + stamp.start("checksum"))
    fields = {name: value.decode() for name, value in stamp.groupdict().items()}
    return fields if fields["checksum"] == checksum else None


def _checksum_of_start(file: BinaryIO, byte_count: int) -> str:
    file.seek(0)
    digest = sha256()
    remaining = byte_count
    while chunk := file.read(min(remaining, READ_BYTES)):
        digest.update(chunk)
        remaining -= len(chunk)
    return digest.hexdigest()[:CHECKSUM_DIGITS]


def _has_entry(campaign: Campaign, number: int, hash_prefix: str) -> bool:
    return 1 <= number <= campaign.entry().n and campaign.entry(number).hash.startswith(hash_prefix)


def loss_from_log(old_file: Path, new_lines: Iterator[bytes]) -> str:
    """Return what would be lost by overwriting a log. The new one must repeat every old line."""
    with old_file.open("rb") as file:
        while old_line := file.readline(limits.ENTRY_BYTES):
            if loss := _loss_from_line(old_line, next(new_lines, b"")):
                return loss
    return ""


def _loss_from_line(old_line: bytes, new_line: bytes) -> str:
    """Compare the lines for one entry. `new_line` is empty if the new log has ended."""
    if old_line == new_line:
        return ""
    try:
        old = unwrap(0, old_line)
        new = unwrap(0, new_line) if new_line else None
    except Damaged:
        return WAS_EDITED
    if new is None or old.hash != new.hash:
        return HAS_OTHER_ENTRIES
    if old_line == encode(for_players(new)) + b"\n":
        # The new line is the old one with its secrets added.
        return ""
    return HAS_SECRETS if old.hidden and not new.hidden else WAS_EDITED
