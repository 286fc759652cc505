"""Validates and lists the entries that are on the record, which means that no undo takes them back.

They are disputes, upholds, requests, declines, cuts, reseals and reveals.
"""

from typing import Any

from msgspec.structs import replace

from ledger.core import limits
from ledger.core.commands import Cut, Decline, Dispute, OnRecord, Request, Reveal, Uphold
from ledger.core.entry import Entry
from ledger.core.hints import Suggest, Terminal
from ledger.core.refusals import Refusal
from ledger.core.text import listed
from ledger.core.vocabulary import Command, Event
from ledger.engine.log.play_path import bad_pointer
from ledger.engine.log.reader import LogReader
from ledger.mechanics.countdown_events import CountdownRevealed


def record(reader: LogReader, at: Entry) -> list[Entry]:
    """Return the rulings and the entries that are on the record, up to `at` and oldest first."""
    entries: list[Entry] = []
    number = at.last_record
    while number:
        entry = reader.journal.entry(number)
        if not 0 <= entry.pointers.record < number:
            raise bad_pointer(number)
        entries.append(entry)
        number = entry.pointers.record
    return entries[::-1]


def require_valid(reader: LogReader, previous: Entry, command: OnRecord) -> None:
    """Refuse a command that lacks its text, or that refers to an entry which it cannot be about."""
    match command:
        case Dispute(entry, reason):
            reader.find(entry, previous)
            if not reason.strip():
                raise Refusal("a dispute needs a reason.", Suggest(Dispute, entry=entry))
        case Uphold(entry) if reader.find(entry, previous).n not in previous.pointers.disputed:
            raise Refusal(f"#{entry} has no open dispute.", Terminal("ledger disputes lists them."))
        case Decline(entry):
            require_open_request(previous, entry)
        case Cut(phrase) if not phrase.strip():
            raise Refusal("a cut needs a phrase.", Suggest(Cut, who=...))
        case Reveal(entry):
            reader.find(entry, previous)


def require_open_request(previous: Entry, number: int | None) -> int:
    """Return `number` if it is an open request. With no number, return the only open request."""
    open_requests = previous.pointers.requests
    if number is None and len(open_requests) == 1:
        return open_requests[0]
    if number in open_requests:
        return number
    if not open_requests:
        raise Refusal("no request is waiting for an answer.", "A player asks with `request`.")
    cause = "several requests are open." if number is None else f"#{number} is not an open request."
    raise Refusal(cause, f"Choose {listed((f'#{request}' for request in open_requests), 'or')}.")


def require_room(previous: Entry, command: OnRecord) -> None:
    """Refuse a new request or dispute if too many are open. Every entry stores the open ones."""
    if isinstance(command, Request) and len(previous.pointers.requests) >= limits.REQUESTS:
        raise Refusal(
            f"{limits.REQUESTS} requests are open already, which is the limit.",
            "The GM has to answer some first.",
        )
    disputed = previous.pointers.disputed
    is_new_dispute = isinstance(command, Dispute) and command.entry not in disputed
    if is_new_dispute and len(disputed) >= limits.DISPUTES:
        raise Refusal(
            f"{len(disputed)} entries are disputed already, and the limit is {limits.DISPUTES}.",
            "The GM has to settle some first.",
        )


def revealed_countdown_events(
    reader: LogReader, table: Any, number: int, command: Command
) -> tuple[Event, ...]:
    """Return an event for each countdown that is secret in `table` but has been revealed.

    A reveal stores these events. So does an undo, redo or rewind to before a reveal, since a reveal
    cannot be undone. `command` is that of the new entry, which is entry `number`.
    """
    events = []
    for name, countdown in table.countdowns.items():
        if not countdown.secret:
            continue
        earlier = [entry.command for entry in reader.reveals(countdown.secret, number - 1)]
        if any(_is_reveal_of(reveal, countdown.secret, name) for reveal in (command, *earlier)):
            events.append(CountdownRevealed(name, replace(countdown, secret=0)))
    return tuple(events)


def _is_reveal_of(command: Command, entry: int, countdown: str) -> bool:
    return isinstance(command, Reveal) and command.entry == entry and command.countdown == countdown
