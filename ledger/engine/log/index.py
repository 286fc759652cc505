"""Look-up rows, written with each entry. They are derived, so a restored copy rebuilds them.

No hash covers them, so each is kept twice: damage that lost one would otherwise go unnoticed.
"""

from collections.abc import Sequence

from ledger.core.commands import Bookkeeping, Decline, Dispute, Reveal, Uphold
from ledger.core.entry import Entry
from ledger.core.envelope import digest, encode
from ledger.core.refusals import Damaged
from ledger.core.streams import NewRow, Row, Streams
from ledger.mechanics.imported import EpisodeOpened
from ledger.mechanics.sessions import SessionStarted

TWIN = "twin/"
SESSIONS = "sessions"
RESEALS = "reseals"
MEND = "ledger recover NEW.ledger rebuilds the index, and loses nothing."
OPENINGS = (SessionStarted, EpisodeOpened)


def about(number: int) -> str:
    """The stream of later entries that dispute, uphold, reveal, correct, repeat or answer this."""
    return f"about/{number}"


def by_id(retry_id: str) -> str:
    return f"id/{digest(retry_id.encode())[:32]}"


def rows_for(entry: Entry) -> list[NewRow]:
    streams: list[str] = []
    if isinstance(entry.command, Bookkeeping):
        streams += map(about, (*entry.struck, *(step.n for step in entry.revised)))
        if isinstance(entry.command, (Dispute, Uphold, Reveal, Decline)):
            streams.append(about(entry.command.entry or 0))
    if entry.approves:
        streams.append(about(entry.approves))
    if entry.repeats:
        streams.append(about(entry.repeats))
    if entry.id:
        streams.append(by_id(entry.id))
    if entry.seal and entry.position.seal == entry.n > 1:
        streams.append(RESEALS)
    rows = [(stream, entry.n, b"") for stream in dict.fromkeys(streams)] if streams else []
    opened = []
    for step in (entry, *entry.revised) if entry.revised else (entry,):
        for event in step.events:
            if event.milestone and isinstance(event, OPENINGS):
                opened.append((event.number, step.n))
    if opened:
        rows.append((SESSIONS, entry.n, encode(opened)))
    return rows and rows + [(TWIN + stream, number, data) for stream, number, data in rows]


def read(streams: Streams, stream: str, upto: int) -> Sequence[Row]:
    rows, twins = (streams.read(name, upto=upto) for name in (stream, TWIN + stream))
    if rows != twins:
        raise Damaged(
            min(set(rows) ^ set(twins), default=(1,))[0],
            "has a damaged row in the file's index",
            MEND,
        )
    return rows
