"""Completes a correction that gives only what differs, as `correct 41 +2` does."""

from ledger.core.commands import Correct, Reveal, Secret
from ledger.core.entry import Entry
from ledger.core.hints import Suggest
from ledger.core.refusals import Refusal
from ledger.engine.log.play_path import PlayPath
from ledger.engine.log.reader import LogReader
from ledger.engine.write import corrections
from ledger.engine.write.submission import Submission
from ledger.kit.amending import amended, refilled
from ledger.mechanics.library import Library


def complete_correction(
    reader: LogReader, head: Entry, submission: Submission, library: Library
) -> Submission:
    """Return the submission with a whole new command in `instead`, in place of its `change`."""
    game, ruling = reader.game, submission.command
    assert isinstance(ruling, Correct)
    # A retry must amend the step as it was before the first try, or "+2" would be added twice.
    if submission.id and (first_try := reader.with_id(submission.id)):
        head = reader.journal.entry(max(1, first_try.n - 1))
    step = corrections.correctable_step(reader, head, ruling.entry)
    table = reader.timeline.table(PlayPath(reader.journal, head), step.n - 1)

    old = step.full_command
    new, dice = amended(
        game.catalogue, old, submission.change or (), lambda kind: game.known(table, kind, old)
    )
    new = refilled(old, new, lambda command: game.with_library(table, command, library))
    if dice and submission.dice:
        raise Refusal("the faces are given twice.", "Give them once.")
    dice = dice or submission.dice

    removes_secret = getattr(old, "secret", False) and not getattr(new, "secret", False)
    if removes_secret and isinstance(step.command, Secret) and not reader.reveal_of(step):
        raise Refusal(
            f"#{step.n} is secret, and a correction cannot make it public.",
            Suggest(Reveal, entry=step.n),
        )
    if new == old and dice is None:
        raise Refusal(f"#{step.n} is like that already.", "Give what should be different.")
    return submission._replace(change=None, dice=None, instead=Submission(new, dice))
