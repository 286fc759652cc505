"""Turns what a reader found into entries, and reports on it."""

from collections.abc import Iterator

from msgspec import Struct

from ledger.campaign import PAGE, Campaign, Progress, Submission
from ledger.core import limits
from ledger.core.refusals import Fault, Refusal
from ledger.core.text import counted, shortened
from ledger.importers.found import Haul, Options, Remark, Roll
from ledger.importers.repeats import Sorted, not_its_own, sort_out
from ledger.mechanics.imported import ImportRoll
from ledger.mechanics.names import same_as
from projections.telling import tell

PREVIEW = 5
HIGHEST_EPISODE = 9_999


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


def take(
    campaign: Campaign, file: str, haul: Haul, options: Options, progress: Progress | None
) -> Report:
    file, table = shortened(file, limits.NAME), campaign.state()
    skipped, rolls = list(haul.skipped), []
    for roll in haul.rolls:
        if reason := _too_much(roll):
            skipped.append(Remark(roll.line, reason))
        else:
            rolls.append(roll)
    if not rolls and not haul.characters:
        why = f" Line {skipped[0].line}: {skipped[0].reason}." if skipped else ""
        raise Refusal(
            f"{file} has no rolls or characters in it.{why}",
            "See ledger import --help for what it reads.",
        )
    foreign = not_its_own(campaign, rolls)
    found = sort_out(campaign, file, foreign) if foreign else Sorted([], [], 0)
    new, notes = list(_commands(file, foreign, found, table.last_session)), list(haul.notes)
    if new and found.gone:
        notes.append(
            f"An earlier {file} had {counted(found.gone, 'roll')} that this one lacks. Those stay, "
            "so a row that was edited now counts twice. ledger strike N takes the old one out."
        )
    joining = [each for each in haul.characters if not same_as(each.name, table.characters)]
    commands = [*new, *(command for each in joining for command in each.commands)]
    at = 0

    def orders() -> Iterator[Submission]:
        nonlocal at
        for at, command in enumerate(commands):
            if progress and not at % PAGE:
                progress(at, len(commands))
            yield Submission(command, note="" if at else options.note, by=options.by)

    try:
        made = campaign.submit_as_one(orders())
    except Fault:
        raise
    except Refusal as refusal:
        culprit = commands[at]
        place = (
            culprit.line
            if isinstance(culprit, ImportRoll)
            else f" {getattr(culprit, 'who', None) or getattr(culprit, 'name', '')}"
        )
        raise Refusal(
            f"{file}:{place}: {refusal.cause} Nothing was imported.", *refusal.advice
        ) from None
    return Report(
        haul.kind,
        len(new) + len(joining),
        len(rolls) - len(new) + len(haul.characters) - len(joining),
        sorted(skipped, key=lambda each: each.line),
        haul.faces_lost,
        notes,
        {each.name: each.derived for each in joining},
        sum(roll.secret for roll in new),
        sorted({roll.session for roll in new}),
        made[0] if made else None,
        made[-1] if made else None,
        [
            tell(campaign.history(), campaign.entry(number)).headline
            for number in made[: PREVIEW if new else 0]
        ],
    )


def _commands(
    file: str, rolls: list[Roll], found: Sorted, last: int | None
) -> Iterator[ImportRoll]:
    marks, known, _ = found
    sessions = {
        roll.episode.key: number
        for roll, number in zip(rolls, known, strict=True)
        if number is not None
    }
    previous = None
    for roll, mark, repeat in zip(rolls, marks, known, strict=True):
        if repeat is not None:
            continue
        key, title, wanted = roll.episode
        if key not in sessions:
            free = (
                wanted is not None and wanted <= HIGHEST_EPISODE and (last is None or wanted > last)
            )
            sessions[key] = last = wanted if free and wanted is not None else (last or 0) + 1
        title = shortened(title or file, limits.NAME)
        yield ImportRoll(
            file,
            roll.line,
            mark,
            sessions[key],
            title,
            sessions[key] != previous,
            roll.who,
            roll.label,
            roll.faces,
            roll.total,
            roll.when,
            roll.remark,
            roll.secret,
        )
        previous = sessions[key]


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
