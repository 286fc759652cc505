"""Whether an export may take an existing file's place: only if nothing would be lost."""

import re
from collections.abc import Iterable, Iterator
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from ledger.campaign import Campaign
from ledger.core import limits
from ledger.core.envelope import encode, for_players, unwrap
from ledger.core.refusals import Damaged

STAMP = re.compile(rb"Campaign Ledger export (\d+):(\w+) (gm|players) (\d+|all) ([0-9a-f]{32})")
TAIL = 256
EDITED = "is not an earlier export, or has been edited since"
SECRETS = "holds the GM's secrets, and this export would not"
LATER = "holds entries that this export would not"


class Scope(NamedTuple):
    """What an export covers."""

    campaign: Campaign
    gm: bool
    session: int | None


def stamped(chunks: Iterable[bytes], scope: Scope, around: tuple[str, str]) -> Iterator[bytes]:
    """A file that ends by saying what it covers, with a checksum of all before that."""
    start, end = around
    session = "all" if scope.session is None else scope.session
    covers = f"{scope.campaign.receipt()} {'gm' if scope.gm else 'players'} {session}"
    running = sha256()
    for chunk in chunks:
        running.update(chunk)
        yield chunk
    running.update(stamp := f"{start}Campaign Ledger export {covers} ".encode())
    yield stamp + (running.hexdigest()[:32] + end).encode()


def stamped_loss(path: Path, scope: Scope, end: str) -> str:
    """What replacing this recap or list of rolls would lose, if anything."""
    size = path.stat().st_size
    with path.open("rb") as file:
        file.seek(max(0, size - TAIL))
        tail = file.read(TAIL)
        found = STAMP.search(tail)
        if found is None or tail[found.end() :] != end.encode():
            return EDITED
        file.seek(0)
        running, left = sha256(), size - len(tail) + found.start(5)
        while chunk := file.read(min(left, 1 << 20)):
            running.update(chunk)
            left -= len(chunk)
    number, start, view, session, checksum = (each.decode() for each in found.groups())
    if running.hexdigest()[:32] != checksum:
        return EDITED
    known = 0 < int(number) <= scope.campaign.entry().n
    if not known or not scope.campaign.entry(int(number)).hash.startswith(start):
        return LATER
    if scope.session is not None and session != str(scope.session):
        return f"holds {'every session' if session == 'all' else f'session {session}'}"
    return SECRETS if view == "gm" and not scope.gm else ""


def log_loss(path: Path, lines: Iterator[bytes]) -> str:
    """What replacing this log would lose. Each of its lines has to come again."""
    with path.open("rb") as file:
        while old := file.readline(limits.ENTRY_BYTES):
            if old == (new := next(lines, b"")):
                continue
            try:
                was, now = unwrap(0, old), unwrap(0, new) if new else None
            except Damaged:
                return EDITED
            if now is None or was.hash != now.hash:
                return LATER
            if old != encode(for_players(now)) + b"\n":
                return SECRETS if was.hidden and not now.hidden else EDITED
    return ""
