"""Writes and reads the index: the rows that find related entries without a scan of the log.

The rows are derived from the entries, so a restored copy rebuilds them. No hash covers them, so
each row is stored twice. Otherwise, damage that removed a row would go unnoticed.

A *stream* is a named series of rows in the store. Each index stream lists entries by number.
"""

from collections.abc import Sequence

from ledger.core.commands import Bookkeeping, Decline, Dispute, Reveal, Uphold
from ledger.core.entry import Entry
from ledger.core.envelope import digest, encode
from ledger.core.refusals import Damaged
from ledger.core.streams import NewRow, Row, Streams
from ledger.mechanics.imported import EpisodeOpened
from ledger.mechanics.sessions import SessionStarted

TWIN = "twin/"  # the prefix of the stream that holds the second copy of each row
SESSIONS = "sessions"
RESEALS = "reseals"
REBUILD_HINT = "ledger recover NEW.ledger rebuilds the index, and loses nothing."
SESSION_OPENINGS = (SessionStarted, EpisodeOpened)


def about(number: int) -> str:
    """Return the stream that lists the later entries about this one.

    Those are the entries that dispute, uphold, reveal, correct, repeat or answer it.
    """
    return f"about/{number}"


def by_id(retry_id: str) -> str:
    """Return the stream that lists the entry with this retry id."""
    return f"id/{digest(retry_id.encode())[:32]}"


def rows_for(entry: Entry) -> list[NewRow]:
    """Return the index rows that are stored with an entry. Most entries have none."""
    streams: list[str] = []
    openings: list[tuple[int, int]] = []
    for event in entry.events:
        if event.milestone and isinstance(event, SESSION_OPENINGS):
            openings.append((event.number, entry.n))
    if isinstance(entry.command, Bookkeeping):
        streams += [about(number) for number in entry.struck]
        for step in entry.revised:
            streams.append(about(step.n))
            openings += [
                (event.number, step.n)
                for event in step.events
                if isinstance(event, SESSION_OPENINGS)
            ]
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
    if not (streams or openings):
        return []

    rows = [(stream, entry.n, b"") for stream in dict.fromkeys(streams)]
    if openings:
        rows.append((SESSIONS, entry.n, encode(openings)))
    return rows + [(TWIN + stream, number, data) for stream, number, data in rows]


def read(streams: Streams, stream: str, upto: int) -> Sequence[Row]:
    """Return the rows of one index stream, after comparing them with their second copies."""
    rows = streams.read(stream, upto=upto)
    twins = streams.read(TWIN + stream, upto=upto)
    if rows != twins:
        first_damaged = min((number for number, _ in set(rows) ^ set(twins)), default=1)
        raise damaged_row(first_damaged)
    return rows


def damaged_row(number: int) -> Damaged:
    return Damaged(number, "has a damaged row in the file's index", REBUILD_HINT)
