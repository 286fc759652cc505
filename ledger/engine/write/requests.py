"""Handles a player's request for a command that only the GM may give, and the GM's approval.

A request is stored as a line of text, and changes nothing. An `approve` is never stored. That line
is parsed again instead, and its command is written as the GM's, with the request's number.
"""

from collections.abc import Callable

from ledger.core.commands import (
    Approve,
    Bookkeeping,
    Correct,
    Decline,
    Redo,
    Request,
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
from ledger.kit.command_line import line_for
from ledger.kit.lines import Parsed
from ledger.kit.split import split
from ledger.mechanics.turn import Reroll

# A function that parses a line, and looks up no more of the library than its caller may see.
Parse = Callable[[str], Parsed]


def requested_line(command: Command, faces: tuple[int, ...] | None) -> str:
    """Return the line that a request stores for a command and any typed faces."""
    line = line_for(command)
    return f"{line} --dice {','.join(map(str, faces))}" if faces else line


def complete_request(
    reader: LogReader, head: Entry, seat: int, request: Request, parse: Parse
) -> Request:
    """Return a request as it is stored: with full names, who asks, and which entry it is about.

    A request is public, so this uses only the players' view.
    """
    parsed = parse(request.line)
    command = _requested_command(reader, head, seat, parsed)
    about = 0
    if isinstance(command, Bookkeeping):
        number = getattr(command, "entry", 0) or getattr(command, "to", 0)
        if number:
            about = reader.find(number, head).n

    if isinstance(command, Correct):
        # Its new command is not one of its fields, so the words are kept as they were typed.
        line = " ".join(map(quoted, split(request.line)))
    else:
        command = seats.admit_requested(reader, head, seat, Submission(command, parsed.dice))
        line = requested_line(command, parsed.dice)
    if isinstance(command, Reroll):
        with seats.refusals_replaced_by(
            Refusal("there is no roll to roll again just now.", seats.ASK_THE_GM)
        ):
            about = corrections.reroll_target(reader, head, command).n

    who = seats.require_characters(reader.state_at(head).public, seat)[0] if seat > 0 else ""
    completed = Request(line, who, about)
    for number in head.pointers.requests:
        if reader.journal.entry(number).command == completed:
            raise Refusal(f"that has been asked for already, in #{number}.", "The GM will answer.")
    return completed


def _requested_command(reader: LogReader, head: Entry, seat: int, parsed: Parsed) -> Command:
    """Return the command that a request's line asks for, or refuse if it cannot be requested."""
    if parsed.dry_run or parsed.json or parsed.players or parsed.id or parsed.note:
        raise BadUsage("--note, --dry-run, --json, --players and --id go after the quotes.")
    command = parsed.command
    if isinstance(command, Request | Approve | Decline):
        raise Refusal(
            "a request cannot ask for `request`, `approve` or `decline`.",
            Suggest(Request, line="reroll fear"),
        )
    if command == Undo() and (strike := seats.strike_of_latest(reader, head, seat)):
        return strike
    if isinstance(command, Undo | Redo):
        raise Refusal(
            "an undo or a redo could mean another step by the time that the GM approves it.",
            "Ask for a strike or a rewind, which names its entry.",
        )
    return command


def approved_submission(
    reader: LogReader, head: Entry, approval: Submission, parse: Parse
) -> Submission:
    """Return the submission that an `approve` stands for: the command that was requested."""
    assert isinstance(approval.command, Approve)
    if approval.dice is not None:
        raise Refusal(
            "`approve` takes no faces, since any that are needed come with the request.",
            "Leave out the faces.",
        )
    number = on_record.require_open_request(head, approval.command.entry)
    request = reader.journal.entry(number).command
    assert isinstance(request, Request)
    requested = Submission.of(parse(request.line))
    command = requested.command
    if (
        isinstance(command, Reroll)
        and _reroll_target_number(reader, head, command) != request.about
    ):
        raise Refusal(
            f"#{number} is about the roll #{request.about}, and play has moved on from that.",
            Suggest(Correct, "To give it new faces", entry=request.about, instead="--dice FACES"),
            Suggest(Decline, "Either way, to close the request", entry=number),
        )
    if not isinstance(command, Bookkeeping):
        command = _as_meant_when_requested(reader, head, number, requested)
    return requested._replace(
        command=command, note=approval.note, by=approval.by, id=approval.id, approves=number
    )


def _as_meant_when_requested(
    reader: LogReader, head: Entry, number: int, requested: Submission
) -> Command:
    """Return the requested command, aimed at what it meant when request `number` was made.

    For example, "the latest hit" must be the hit that was latest then.
    """
    table_then = reader.table(reader.journal.entry(number))
    command = reader.game.admit(table_then, requested.command, requested.dice is not None)
    if isinstance(command, KeepsMeaning):
        try:
            command = command.as_meant(table_then, reader.table(head), Counterparts())
        except Refusal as refusal:
            raise Refusal(
                f"play has moved on from #{number}: {refusal.cause}",
                Suggest(Decline, "To close the request", entry=number),
            ) from None
    # The writer calls `game.admit` again, which expects the command as a user would give it.
    return command.as_given()


def _reroll_target_number(reader: LogReader, head: Entry, command: Reroll) -> int:
    """Return the number of the step that a reroll would roll again now, or 0 if there is none."""
    try:
        return corrections.reroll_target(reader, head, command).n
    except Fault:
        raise
    except Refusal:
        return 0


def is_retry_of(command: Request | Approve | Decline, entry: Entry) -> bool:
    """Return whether this command could have made `entry`, which has the same retry id."""
    if isinstance(command, Approve):
        return bool(entry.approves) and command.entry in (None, entry.approves)
    if isinstance(command, Decline):
        return isinstance(entry.command, Decline) and command.entry in (None, entry.command.entry)
    return isinstance(entry.command, Request)
