"""Makes a correction that names only what changes into one with its whole command."""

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


def spelled_out(
    reader: LogReader, head: Entry, submission: Submission, library: Library
) -> Submission:
    ruling, game = submission.command, reader.game
    assert isinstance(ruling, Correct)
    # A retry has to change what its first try changed, and not that try's result.
    if submission.id and (earlier := reader.with_id(submission.id)):
        head = reader.journal.entry(max(1, earlier.n - 1))
    step = corrections.correctable(reader, head, ruling.entry)
    old, table = (
        step.full_command,
        reader.timeline.table(PlayPath(reader.journal, head), step.n - 1),
    )
    command, dice = amended(
        game.catalogue, old, submission.change or (), lambda kind: game.known(table, kind, old)
    )
    command = refilled(old, command, lambda bare: game.with_library(table, bare, library))
    if dice and submission.dice:
        raise Refusal("the faces are given twice.", "Give them once.")
    dice = dice or submission.dice
    unveils = getattr(old, "secret", False) and not getattr(command, "secret", False)
    if unveils and isinstance(step.command, Secret) and not reader.reveal_of(step):
        raise Refusal(f"a correction keeps #{step.n} secret.", Suggest(Reveal, entry=step.n))
    if command == old and dice is None:
        raise Refusal(f"#{step.n} is like that already.", "Give what should be different.")
    return submission._replace(change=None, dice=None, instead=Submission(command, dice))
