"""The record: disputes, requests, cuts and reveals, which undo passes over."""

from typing import Any

from msgspec.structs import replace

from ledger.core import limits
from ledger.core.commands import Cut, Decline, Dispute, OnRecord, Request, Reveal, Uphold
from ledger.core.entry import Entry
from ledger.core.hints import Suggest, Terminal
from ledger.core.refusals import Damaged, Refusal
from ledger.core.text import listed
from ledger.core.vocabulary import Command, Event
from ledger.engine.log.reader import LogReader
from ledger.mechanics.countdown_events import CountdownRevealed


def record(reader: LogReader, at: Entry) -> list[Entry]:
    """Every entry of the record, and every ruling, oldest first."""
    entries: list[Entry] = []
    number = at.last_record
    while number:
        entries.append(reader.journal.entry(number))
        if not 0 <= entries[-1].pointers.record < number:
            raise Damaged(number, "points at an entry that is not before it")
        number = entries[-1].pointers.record
    return entries[::-1]


def require_sound(reader: LogReader, previous: Entry, command: OnRecord) -> None:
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
    """The open request of this number or, with none given, the only one."""
    waiting = previous.pointers.requests
    if number is None and len(waiting) == 1:
        return waiting[0]
    if number in waiting:
        return number
    if not waiting:
        raise Refusal("no request is waiting for an answer.", "A player asks with `request`.")
    cause = "several requests are open." if number is None else f"#{number} is no open request."
    raise Refusal(cause, f"Choose {listed((f'#{n}' for n in waiting), 'or')}.")


def require_room(previous: Entry, command: OnRecord) -> None:
    if isinstance(command, Request) and len(previous.pointers.requests) >= limits.REQUESTS:
        raise Refusal(
            f"{limits.REQUESTS} requests are open already, which is the limit.",
            "The GM has to answer some first.",
        )
    disputed = previous.pointers.disputed
    if isinstance(command, Dispute) and len({*disputed, command.entry}) > max(
        limits.DISPUTES, len(disputed)
    ):
        raise Refusal(
            f"{len(disputed)} entries are disputed already, and the limit is {limits.DISPUTES}.",
            "The GM has to settle some first.",
        )


def unveiled(reader: LogReader, table: Any, number: int, command: Command) -> tuple[Event, ...]:
    """Publish each secret countdown that has been revealed.

    A reveal does this, and so does any travel to a state from before it: the record stands.
    """
    return tuple(
        CountdownRevealed(name, replace(countdown, secret=0))
        for name, countdown in table.countdowns.items()
        if countdown.secret
        and any(
            isinstance(each, Reveal) and (each.entry, each.countdown) == (countdown.secret, name)
            for each in (
                command,
                *(e.command for e in reader.reveals(countdown.secret, number - 1)),
            )
        )
    )
