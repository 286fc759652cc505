"""Tells a retry from another command that was given the same id."""

from msgspec.structs import replace

from ledger.core.commands import Correct, Reveal, Spoken, Strike, Undo
from ledger.core.entry import Entry
from ledger.core.refusals import Fault, Refusal
from ledger.dice.sources import were_typed
from ledger.engine.log.play_path import PlayPath
from ledger.engine.log.reader import LogReader
from ledger.engine.write import corrections
from ledger.engine.write.submission import Submission, require_within_limits


def retried(reader: LogReader, submission: Submission) -> Entry | None:
    """The entry that this submission has made already. The players' reader confirms no secret."""
    require_within_limits(submission)
    entry = reader.with_id(submission.id)
    if entry is None:
        return None
    try:
        if _made(reader, submission, entry):
            return entry
    except Fault:
        raise
    except Refusal:
        pass
    raise Refusal(
        f"the id {submission.id!r} was used for another command, at #{entry.n}.",
        "Give each command an id of its own, and the same id only to its retries.",
    )


def _made(reader: LogReader, submission: Submission, entry: Entry) -> bool:
    previous, stored = reader.journal.entry(max(1, entry.n - 1)), entry.full_command
    table = reader.table(previous)
    if isinstance(stored, Reveal):
        stored = replace(stored, countdown="")
    if entry.seat and isinstance(stored, Strike):
        return submission.command in (Undo(), stored)
    if entry.seat and isinstance(stored, Spoken) and not getattr(submission.command, "who", True):
        stored = replace(stored, who=getattr(submission.command, "who", None))
    command = reader.game.admit(table, submission.command, bool(submission.dice))
    if command != stored or not were_typed(submission.dice or (), entry.full_dice):
        return False
    if not isinstance(stored, Correct) or submission.instead is None:
        return True
    first = reader.journal.entry(stored.entry)
    then = reader.timeline.table(PlayPath(reader.journal, previous), first.n - 1)
    replacement = corrections.instead(reader, submission.instead, stored.forgive, table)
    step, _ = replacement(then, first, reader.version(first.n, previous) or first)
    return corrections.same(step, entry.revised[0])
