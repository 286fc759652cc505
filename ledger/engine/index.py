"""Look-up rows, written with each entry. They are derived, so a restored copy rebuilds them."""

from ledger.core.commands import Dispute, Reveal, Uphold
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
    streams = [about(step.n) for step in entry.revised] if entry.revised else []
    if entry.struck:
        streams += map(about, entry.struck)
    if entry.repeats:
        streams.append(about(entry.repeats))
    if isinstance(entry.command, (Dispute, Uphold, Reveal)):
        streams.append(about(entry.command.entry))
    if entry.id:
        streams.append(by_id(entry.id))
    if entry.position.seal == entry.n > 1:
        streams.append(RESEALS)
    rows = [(stream, entry.n, b"") for stream in dict.fromkeys(streams)] if streams else []
    opened = [
        (event.number, step.n)
        for step in (entry, *entry.revised)
        for event in step.events
        if isinstance(event, OPENINGS)
    ]
    if opened:
        rows.append((SESSIONS, entry.n, encode(opened)))
    return rows
