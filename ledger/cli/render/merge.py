"""A merge: both sides, and what was carried."""

from collections.abc import Sequence

from ledger.cli.render.answers import INDENT, show_changes, show_line, show_owed
from ledger.cli.screen import Screen
from ledger.core.text import counted, listed, numbered, span
from ledger.reports.changes import flagged
from projections.merge import Brought, Report, Sides
from projections.narration import Told

# Of a long side, so many lines from each end.
ENDS = 10
MOST = 30
RULINGS = ("strike", "correct")


def show_sides(screen: Screen, sides: Sides) -> None:
    screen.say(f"This campaign and {sides.other} are the same up to #{sides.parted}.")
    for title, told in (("Only here", sides.here), (f"Only in {sides.other}", sides.there)):
        screen.say(f"{title}:" if told else f"{title}: nothing.", "bold")
        _show_side(screen, told)


def _show_side(screen: Screen, side: Sequence[Told]) -> None:
    hidden = range(ENDS, len(side) - ENDS) if len(side) > MOST else range(0)
    for at, told in enumerate(side):
        if at not in hidden:
            show_line(screen, told, INDENT)
        elif at == ENDS:
            screen.say(f"And {len(hidden):,} more. --json lists all.", "dim", indent=INDENT)


def show_report(screen: Screen, report: Report, *, dry_run: bool) -> None:
    sides = report.sides
    if report.entry is None and not any(report.library.values()):
        screen.say(f"There is nothing to merge: {sides.other} has nothing new for this campaign.")
        return
    if dry_run:
        screen.say("Dry run: nothing was written.", "yellow")
    if report.entry is None:
        screen.say(f"{sides.other} has no new play for this campaign.")
        _show_library(screen, report)
        return
    show_sides(screen, sides)
    numbers = [each.told.entry for each in report.carried]
    carried = counted(len(numbers), "entry", "entries")
    carried += f", as {span(numbers[0], numbers[-1])}" if numbers else ""
    screen.say(f"Merged {sides.other}: {carried}.", "bold", lead=(f"#{report.entry} ", "cyan"))
    _show_notable(screen, report.carried)
    if report.dropped:
        screen.say(f"Left behind: its {numbered(report.dropped)}.", indent=INDENT)
    if adrift := [brought.source for brought in report.carried if brought.adrift]:
        screen.say(
            f"What its {numbered(adrift)} disputed was not carried, so that dispute is about "
            f"#{report.entry} here.",
            indent=INDENT,
        )
    show_changes(screen, report.changes)
    _show_library(screen, report)
    for owed in report.owed:
        show_owed(screen, owed)
    stays = any(each.told.kind in ("dispute", "uphold", "reveal") for each in report.carried)
    lasting = ["disputes", "reveals"] if stays else []
    if report.library["added"] or report.library["updated"]:
        lasting.append("the library")
    undo = f"One undo takes it back{f', but for {listed(lasting)}' if lasting else ''}."
    screen.say(f"Carried dice are taken on trust. {undo}", "dim")


def _show_library(screen: Screen, report: Report) -> None:
    for title, names in (
        ("Added to the library", report.library["added"]),
        ("Updated in the library", report.library["updated"]),
        ("Different in the two libraries, and left as it is here", report.library["left"]),
    ):
        shown = [*names[:ENDS], f"{len(names) - ENDS:,} more"] if names[ENDS + 1 :] else names
        if names:
            screen.say(f"{title}: {listed(shown)}.", indent=INDENT)


def _show_notable(screen: Screen, carried: Sequence[Brought]) -> None:
    """Most steps read as they did on their own side, which has been shown."""
    rulings = [each for each in carried if each.published or each.told.kind in RULINGS]
    differing = [each for each in carried if each.differs]
    for title, shown in (("Rulings and reveals", rulings), ("Different here", differing[:MOST])):
        if shown:
            screen.say(f"{title}:", "bold", indent=INDENT)
        for each in shown:
            told = each.told
            lead = f"#{told.entry} (its #{each.source}): ", "cyan"
            screen.say(told.text + flagged(told), lead=lead, indent=INDENT + 2, hang=2 * INDENT)
            if others := each.revised[told.kind == "correct" :]:
                screen.say(f"Decided again: {numbered(others)}.", indent=2 * INDENT)
    if more := differing[MOST:]:
        screen.say(f"And {len(more):,} more. --json lists all.", "dim", indent=INDENT + 2)
