"""Tells a retry of a command from a different command that was given the same id."""

from msgspec.structs import replace

from ledger.core.commands import Correct, Reveal, Spoken, Strike, Undo
from ledger.core.entry import Entry
from ledger.core.refusals import Fault, Refusal
from ledger.dice.sources import were_typed
from ledger.engine.log.play_path import PlayPath
from ledger.engine.log.reader import LogReader
from ledger.engine.write.submission import Submission, require_within_limits


def entry_already_made(reader: LogReader, submission: Submission) -> Entry | None:
    """Return the entry that this submission has already made, or None if its id is new.

    For a player, pass the players' reader, so that the answer cannot confirm a guess at a secret.
    """
    require_within_limits(submission)
    entry = reader.with_id(submission.id)
    if entry is None:
        return None
    try:
        if _would_make(reader, submission, entry):
            return entry
    except Fault:
        raise
    except Refusal:
        pass  # A command that would have been refused then is not the one that made the entry.
    raise Refusal(
        f"the id {submission.id!r} was used for another command, at #{entry.n}.",
        "Give each command an id of its own, and the same id only to its retries.",
    )


def _would_make(reader: LogReader, submission: Submission, entry: Entry) -> bool:
    """Return whether this submission, given just before the entry, would have made that entry."""
    previous = reader.journal.entry(max(1, entry.n - 1))
    table = reader.table(previous)

    # First allow for what the ledger adds to a command before it stores it.
    stored = entry.full_command
    if isinstance(stored, Reveal):
        stored = replace(stored, countdown="")
    if entry.seat and isinstance(stored, Strike):
        # A player's undo may be stored as a strike.
        return submission.command in (Undo(), stored)
    if entry.seat and isinstance(stored, Spoken) and not getattr(submission.command, "who", True):
        # The player left out their own name, and their seat supplied it.
        stored = replace(stored, who=getattr(submission.command, "who", None))

    command = reader.game.admit(table, submission.command, bool(submission.dice))
    if command != stored or not were_typed(submission.dice or (), entry.full_dice):
        return False
    if not isinstance(stored, Correct) or submission.instead is None:
        return True
    from ledger.engine.write import corrections

    target = reader.journal.entry(stored.entry)
    before_target = reader.timeline.table(PlayPath(reader.journal, previous), target.n - 1)
    replacement = corrections.replacement_for(reader, submission.instead, stored.forgive, table)
    step, _ = replacement(before_target, target, reader.version(target.n, previous) or target)
    return corrections.same_facts(step, entry.revised[0])
