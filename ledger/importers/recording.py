"""Writes the rolls and characters of a file to a campaign, and reports what was done."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct, to_builtins

from ledger.campaign import PAGE, Campaign, Progress, Submission
from ledger.core import limits
from ledger.core.refusals import Fault, Refusal, RulesChanged
from ledger.core.text import counted, shortened
from ledger.importers.file_kinds import SEE_IMPORT_HELP
from ledger.importers.model import FileContents, Options, Remark, Roll
from ledger.importers.reimport.comparison import without_own_exports
from ledger.importers.reimport.plan import ImportPlan
from ledger.mechanics.imported import NOBODY, ImportRoll
from ledger.mechanics.names import same_as
from projections.narration import tell

PREVIEWED_ROLLS = 5


class Report(Struct):
    kind: str
    imported: int
    already: int  # the rolls or characters that the campaign had before
    skipped: list[Remark]
    faces_lost: list[Remark]
    notes: list[str]
    characters: dict[str, list[str]]  # new character -> how their numbers were derived
    secrets: int
    sessions: list[int]
    first: int | None  # the first and the last of the new entries
    last: int | None
    preview: list[str]
    edited: list[int]  # the entries that edited rows have replaced
    removed: list[int]  # the entries whose rows the file no longer has
    unit: str  # what a remark's `line` counts
    noun: str  # what `imported` counts: "roll" or "character"

    def as_json(self) -> dict[str, Any]:
        fields: dict[str, Any] = to_builtins(self)
        del fields["noun"]
        return fields


def record_contents(
    campaign: Campaign,
    file: str,
    contents: FileContents,
    options: Options,
    progress: Progress | None,
) -> Report:
    file = shortened(file, limits.NAME)
    party = campaign.state().characters
    rolls, skipped = _within_limits(contents)
    if not rolls and not contents.characters:
        cause = f"{file} has no rolls or characters in it."
        if skipped:
            cause += f" {contents.unit.title()} {skipped[0].line}: {skipped[0].reason}."
        raise Refusal(cause, SEE_IMPORT_HELP)

    plan = ImportPlan(campaign, file, without_own_exports(campaign, rolls), options)
    new_rolls = plan.new
    notes = [*contents.notes, *plan.notes]
    if nameless := sum(not roll.who for roll in new_rolls):
        notes.append(f"{counted(nameless, 'roll')} with no name: stats lists them as {NOBODY}.")
    newcomers = [
        character for character in contents.characters if not same_as(character.name, party)
    ]
    submissions = list(plan.submissions)
    for newcomer in newcomers:
        submissions += map(Submission, newcomer.commands)
    entries = _submit(campaign, file, submissions, options, progress)

    imported = len(new_rolls) + len(newcomers)
    previewed = entries[len(entries) - len(new_rolls) :][:PREVIEWED_ROLLS]
    return Report(
        kind=contents.kind,
        imported=imported,
        already=len(rolls) + len(contents.characters) - imported - len(plan.edited),
        skipped=sorted(skipped, key=lambda remark: remark.line),
        faces_lost=contents.faces_lost,
        notes=notes,
        characters={newcomer.name: newcomer.derived for newcomer in newcomers},
        secrets=sum(roll.secret for roll in new_rolls),
        sessions=sorted({roll.session for roll in new_rolls}),
        first=entries[0] if entries else None,
        last=entries[-1] if entries else None,
        preview=[tell(campaign.history(), campaign.entry(number)).headline for number in previewed],
        edited=plan.edited,
        removed=plan.removed,
        unit=contents.unit,
        noun="character" if contents.characters else "roll",
    )


def _within_limits(contents: FileContents) -> tuple[list[Roll], list[Remark]]:
    """Return the rolls that an entry can hold, and a remark for everything that is skipped."""
    rolls = []
    skipped = list(contents.skipped)
    for roll in contents.rolls:
        if reason := _why_over_limit(roll):
            skipped.append(Remark(roll.line, reason))
        else:
            rolls.append(roll)
    return rolls, skipped


def _why_over_limit(roll: Roll) -> str:
    if (
        max(len(roll.who), len(roll.when)) > limits.NAME
        or len(roll.label) > 4 * limits.NAME
        or len(roll.remark) > limits.TEXT
    ):
        return "its name, label or note is too long"
    if len(roll.faces) > limits.DICE or abs(roll.total or 0) > limits.NUMBER:
        return "it has more dice, or a larger total, than the limit"
    return ""


def _submit(
    campaign: Campaign,
    file: str,
    submissions: list[Submission],
    options: Options,
    progress: Progress | None,
) -> range:
    """Submit everything so that one undo takes it back, and return the new entries' numbers."""
    current = 0

    def with_author_and_note() -> Iterator[Submission]:
        nonlocal current
        for current, submission in enumerate(submissions):
            # A correction is slow, so progress is reported at every one.
            if progress and (submission.instead or current % PAGE == 0):
                progress(current, len(submissions))
            # The library is read now, because a command may name a character who was just added.
            submission = submission._replace(command=campaign.with_library(submission.command))
            yield submission._replace(note=options.note if current == 0 else "", by=options.by)

    try:
        return campaign.submit_as_one(with_author_and_note())
    except (Fault, RulesChanged):
        raise
    except Refusal as refusal:
        place = _place_of(file, submissions[current])
        raise Refusal(f"{place}: {refusal.cause} Nothing was imported.", *refusal.advice) from None


def _place_of(file: str, submission: Submission) -> str:
    """Name the line or the character of the file that a submission came from."""
    command = (submission.instead or submission).command
    if isinstance(command, ImportRoll):
        return f"{file}:{command.line}"
    name = getattr(command, "who", None) or getattr(command, "name", "")
    return f"{file}: {name}" if name else file
