"""A player asks the GM for a command that a seat may not give, and the GM answers."""

from collections.abc import Callable

from ledger.core.commands import (
    Approve,
    Bookkeeping,
    Correct,
    Decline,
    Redo,
    Request,
    Strike,
    Undo,
)
from ledger.core.entry import Entry
from ledger.core.hints import Suggest
from ledger.core.hooks import Counterparts, KeepsMeaning
from ledger.core.refusals import BadUsage, Fault, Refusal
from ledger.core.text import quoted
from ledger.core.vocabulary import Command
from ledger.engine.log.reader import LogReader
from ledger.engine.write import corrections, on_record, seats
from ledger.engine.write.submission import Submission
from ledger.kit.lines import Parsed
from ledger.kit.split import split
from ledger.mechanics.turn import Reroll

# Reads a typed line, looking up no more than its caller may see.
Parse = Callable[[str], Parsed]


def spelled_out(
    reader: LogReader, head: Entry, seat: int, request: Request, parse: Parse
) -> Request:
    """The request as it is stored: its command has full names, and says which entry it means.

    It is worked out on the players' view, since it is public.
    """
    typed = parse(request.line)
    command, about = typed.command, 0
    if typed.dry_run or typed.json or typed.players or typed.id or typed.note:
        raise BadUsage("--note, --dry-run, --json, --players and --id go after the quotes.")
    if isinstance(command, Request | Approve | Decline):
        raise Refusal("that is no command to ask for.", Suggest(Request, line="reroll fear"))
    if command == Undo() and (latest := seats.latest_own(reader, head, seat)):
        command = Strike(latest[0].n)
    if isinstance(command, Undo | Redo):
        raise Refusal(
            "that would mean something else by the time that it is approved.",
            "Ask for a strike or a rewind, which names its entry.",
        )
    if number := getattr(command, "entry", 0) or getattr(command, "to", 0):
        about = reader.find(number, head).n if isinstance(command, Bookkeeping) else 0
    if isinstance(command, Correct):
        line = " ".join(map(quoted, split(request.line)))
    else:
        command = seats.as_asked(reader, head, seat, Submission(command, typed.dice))
        line = seats.line_for(command, typed.dice)
    if isinstance(command, Reroll):
        with seats.discreetly(Refusal("there is no roll to roll again just now.", seats.ASK)):
            about = corrections.aim(reader, head, command).n
    who = seats.own(reader.moment(head).public, seat)[0] if seat > 0 else ""
    stored = Request(line, who, about)
    for number in head.pointers.requests:
        if reader.journal.entry(number).command == stored:
            raise Refusal(f"that has been asked for already, in #{number}.", "The GM will answer.")
    return stored


def granted(reader: LogReader, head: Entry, approval: Submission, parse: Parse) -> Submission:
    """The submission that an `approve` stands for."""
    assert isinstance(approval.command, Approve)
    if approval.dice is not None:
        raise Refusal("a request comes with its own faces, or with none.", "Leave out the faces.")
    number = on_record.require_open_request(head, approval.command.entry)
    request = reader.journal.entry(number).command
    assert isinstance(request, Request)
    asked = Submission.of(parse(request.line))
    if isinstance(asked.command, Reroll) and _aim(reader, head, asked.command) != request.about:
        raise Refusal(
            f"#{number} is about the roll #{request.about}, and play has moved on from that.",
            Suggest(Correct, "To give it new faces", entry=request.about, instead="--dice FACES"),
            Suggest(Decline, "Either way, to close the request", entry=number),
        )
    if not isinstance(asked.command, Bookkeeping):
        asked = asked._replace(command=_as_meant(reader, head, number, asked))
    return asked._replace(note=approval.note, by=approval.by, id=approval.id, approves=number)


def _as_meant(reader: LogReader, head: Entry, number: int, asked: Submission) -> Command:
    """A request is about the hit or the hand that was there when it was made."""
    then = reader.table(reader.journal.entry(number))
    command = reader.game.admit(then, asked.command, asked.dice is not None)
    if not isinstance(command, KeepsMeaning):
        return command.as_given()
    try:
        meant = command.as_meant(then, reader.table(head), Counterparts())
    except Refusal as refusal:
        raise Refusal(
            f"play has moved on from #{number}: {refusal.cause}",
            Suggest(Decline, "To close the request", entry=number),
        ) from None
    return meant.as_given()


def made(command: Request | Approve | Decline, entry: Entry) -> bool:
    """Whether an entry that has this command's retry id is of its making."""
    if isinstance(command, Approve):
        return bool(entry.approves) and command.entry in (None, entry.approves)
    if isinstance(command, Decline):
        return isinstance(entry.command, Decline) and command.entry in (None, entry.command.entry)
    return isinstance(entry.command, Request)


def _aim(reader: LogReader, head: Entry, command: Reroll) -> int:
    try:
        return corrections.aim(reader, head, command).n
    except Fault:
        raise
    except Refusal:
        return 0
