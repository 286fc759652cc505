"""Turns what a reader found into entries, and reports on it."""

from collections.abc import Iterator

from msgspec import Struct

from ledger.campaign import PAGE, Campaign, Progress, Submission
from ledger.core import limits
from ledger.core.refusals import Fault, Refusal, RulesChanged
from ledger.core.text import counted, shortened
from ledger.importers.file_kinds import READS
from ledger.importers.model import FileContents, Options, Remark, Roll
from ledger.importers.reimport.comparison import not_its_own
from ledger.importers.reimport.plan import ImportPlan
from ledger.mechanics.imported import NOBODY, ImportRoll
from ledger.mechanics.names import same_as
from projections.narration import tell

PREVIEW = 5


class Report(Struct):
    kind: str
    imported: int
    already: int
    skipped: list[Remark]
    faces_lost: list[Remark]
    notes: list[str]
    characters: dict[str, list[str]]  # with what was derived for each
    secrets: int
    sessions: list[int]
    first: int | None
    last: int | None
    preview: list[str]
    edited: list[int]  # the entries that edited rows have replaced
    removed: list[int]  # the entries whose rows the file no longer has
    unit: str  # what a remark's `line` counts


def take(
    campaign: Campaign, file: str, haul: FileContents, options: Options, progress: Progress | None
) -> Report:
    file, table = shortened(file, limits.NAME), campaign.state()
    skipped, rolls = list(haul.skipped), []
    for roll in haul.rolls:
        if reason := _too_much(roll):
            skipped.append(Remark(roll.line, reason))
        else:
            rolls.append(roll)
    if not rolls and not haul.characters:
        why = f" {haul.unit.title()} {skipped[0].line}: {skipped[0].reason}." if skipped else ""
        raise Refusal(f"{file} has no rolls or characters in it.{why}", READS)
    plan = ImportPlan(campaign, file, not_its_own(campaign, rolls), options)
    notes, new = [*haul.notes, *plan.notes], plan.new
    if nameless := sum(not roll.who for roll in new):
        notes.append(f"{counted(nameless, 'roll')} with no name: stats lists them as {NOBODY}.")
    joining = [each for each in haul.characters if not same_as(each.name, table.characters)]
    orders = [*plan.orders, *(Submission(step) for each in joining for step in each.commands)]
    made = _submit(campaign, file, orders, options, progress)
    added = made[len(made) - len(new) :] if new else ()
    return Report(
        haul.kind,
        len(new) + len(joining),
        len(rolls) - len(new) - len(plan.edited) + len(haul.characters) - len(joining),
        sorted(skipped, key=lambda each: each.line),
        haul.faces_lost,
        notes,
        {each.name: each.derived for each in joining},
        sum(roll.secret for roll in new),
        sorted({roll.session for roll in new}),
        made[0] if made else None,
        made[-1] if made else None,
        [tell(campaign.history(), campaign.entry(n)).headline for n in added[:PREVIEW]],
        plan.edited,
        plan.removed,
        haul.unit,
    )


def _submit(
    campaign: Campaign,
    file: str,
    orders: list[Submission],
    options: Options,
    progress: Progress | None,
) -> range:
    at = 0

    def signed() -> Iterator[Submission]:
        nonlocal at
        for at, order in enumerate(orders):
            if progress and (order.instead or not at % PAGE):
                progress(at, len(orders))
            yield order._replace(note="" if at else options.note, by=options.by)

    try:
        return campaign.submit_as_one(signed())
    except (Fault, RulesChanged):
        raise
    except Refusal as refusal:
        culprit = (orders[at].instead or orders[at]).command
        name = getattr(culprit, "who", None) or getattr(culprit, "name", "")
        place = f":{culprit.line}" if isinstance(culprit, ImportRoll) else name and f": {name}"
        raise Refusal(
            f"{file}{place}: {refusal.cause} Nothing was imported.", *refusal.advice
        ) from None


def _too_much(roll: Roll) -> str:
    if (
        max(len(roll.who), len(roll.when)) > limits.NAME
        or len(roll.label) > 4 * limits.NAME
        or len(roll.remark) > limits.TEXT
    ):
        return "its name, label or note is over the limit of length"
    if len(roll.faces) > limits.DICE or abs(roll.total or 0) > limits.NUMBER:
        return "it has more dice, or a larger total, than the limit"
    return ""
