"""Look-up rows, written with each entry. They are derived, so a restored copy rebuilds them."""

from ledger.core.commands import Bookkeeping, Dispute, Reveal, Uphold
from ledger.core.entry import Entry
from ledger.core.envelope import digest, encode
from ledger.core.streams import NewRow
from ledger.mechanics.imported import EpisodeOpened
from ledger.mechanics.sessions import SessionStarted

SESSIONS = "sessions"
RESEALS = "reseals"
OPENINGS = (SessionStarted, EpisodeOpened)


def about(number: int) -> str:
    """The stream of later entries that dispute, uphold, reveal, correct or repeat this one."""
    return f"about/{number}"


def by_id(order_id: str) -> str:
    return f"id/{digest(order_id.encode())[:32]}"


def rows_for(entry: Entry) -> list[NewRow]:
    streams: list[str] = []
    if isinstance(entry.command, Bookkeeping):
        streams += map(about, (*entry.struck, *(step.n for step in entry.revised)))
        if isinstance(entry.command, (Dispute, Uphold, Reveal)):
            streams.append(about(entry.command.entry))
    if entry.repeats:
        streams.append(about(entry.repeats))
    if entry.id:
        streams.append(by_id(entry.id))
    if entry.seal and entry.position.seal == entry.n > 1:
        streams.append(RESEALS)
    rows = [(stream, entry.n, b"") for stream in dict.fromkeys(streams)] if streams else []
    opened = []
    for step in (entry, *entry.revised):
        for event in step.events:
            if event.milestone and isinstance(event, OPENINGS):
                opened.append((event.number, step.n))
    if opened:
        rows.append((SESSIONS, entry.n, encode(opened)))
    return rows
