"""Formats a merge: the entries that only one copy has, and those carried (copied) into this one."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ledger.core.text import counted, listed, numbered, span
from ledger.kit.report import Block, Heading, Line
from ledger.reports.answer import DRY_RUN, waiting_for
from ledger.reports.changes import change_lines
from ledger.reports.entries import entry_line
from projections.merge import CarriedEntry, MergeReport, MergeSides
from projections.narration import Told

MOST_LINES = 30
# A list that is longer than `MOST_LINES` shows this many lines from each end.
LINES_AT_EACH_END = 10
MOST_NAMES = 10
RULINGS = ("strike", "correct")
NOT_UNDONE = ("dispute", "uphold", "reveal")
LIBRARY_TITLES = {
    "added": "Added to the library",
    "updated": "Updated in the library",
    "left": "Different in the two libraries, and left as it is here",
}


def both_sides(sides: MergeSides) -> Iterator[Block]:
    yield Line(f"This campaign and {sides.other} are the same up to #{sides.parted}.")
    for title, entries in (("Only here", sides.here), (f"Only in {sides.other}", sides.there)):
        yield Heading(f"{title}:" if entries else f"{title}: nothing.")
        yield from _one_side(entries)


def _one_side(entries: Sequence[Told]) -> Iterator[Line]:
    if len(entries) <= MOST_LINES:
        yield from (entry_line(told, indent=2) for told in entries)
        return
    yield from _one_side(entries[:LINES_AT_EACH_END])
    yield _and_more(len(entries) - 2 * LINES_AT_EACH_END, indent=2)
    yield from _one_side(entries[-LINES_AT_EACH_END:])


def _and_more(count: int, indent: int) -> Line:
    return Line(f"And {count:,} more. --json lists all.", "quiet", indent=indent)


def report(merge: MergeReport, *, dry_run: bool) -> Iterator[Block]:
    other = merge.sides.other
    if merge.entry is None and not any(merge.library.values()):
        yield Line(f"There is nothing to merge: {other} has nothing new for this campaign.")
        return
    if dry_run:
        yield DRY_RUN
    if merge.entry is None:
        yield Line(f"{other} has no new play for this campaign.")
        yield from _library(merge)
        return
    yield from both_sides(merge.sides)
    yield Line(f"Merged {other}: {_how_many(merge.carried)}.", "strong", entry=merge.entry)
    yield from _notable_steps(merge.carried)
    if merge.dropped:
        yield Line(f"Left behind: its {numbered(merge.dropped)}.", indent=2)
    if adrift := [entry.source for entry in merge.carried if entry.adrift]:
        yield Line(
            f"What its {numbered(adrift)} disputed was not carried, so that dispute is about "
            f"#{merge.entry} here.",
            indent=2,
        )
    yield from change_lines(merge.changes)
    yield from _library(merge)
    yield from waiting_for(merge.owed)
    yield Line(f"Carried dice are taken on trust. {_how_to_undo(merge)}", "quiet")


def _how_many(carried: Sequence[CarriedEntry]) -> str:
    count = counted(len(carried), "entry", "entries")
    if not carried:
        return count
    return f"{count}, as {span(carried[0].told.entry, carried[-1].told.entry)}"


def _how_to_undo(merge: MergeReport) -> str:
    lasting = []
    if any(entry.told.kind in NOT_UNDONE for entry in merge.carried):
        lasting += ["disputes", "reveals"]
    if merge.library["added"] or merge.library["updated"]:
        lasting.append("the library")
    if lasting:
        return f"One undo takes it back, except for {listed(lasting)}."
    return "One undo takes it back."


def _library(merge: MergeReport) -> Iterator[Line]:
    for key, title in LIBRARY_TITLES.items():
        names = list(merge.library[key])
        if len(names) > MOST_NAMES + 1:
            names[MOST_NAMES:] = [f"{len(names) - MOST_NAMES:,} more"]
        if names:
            yield Line(f"{title}: {listed(names)}.", indent=2)


def _notable_steps(carried: Sequence[CarriedEntry]) -> Iterator[Line]:
    """Yield only the rulings (strikes and corrects), the reveals, and the steps that differ here.

    The other steps read as they did in the other copy, whose entries are listed already.
    """
    rulings = [step for step in carried if step.published or step.told.kind in RULINGS]
    differing = [step for step in carried if step.differs]
    yield from _carried_steps("Rulings and reveals:", rulings)
    yield from _carried_steps("Different here:", differing[:MOST_LINES])
    if len(differing) > MOST_LINES:
        yield _and_more(len(differing) - MOST_LINES, indent=3)


def _carried_steps(title: str, steps: Sequence[CarriedEntry]) -> Iterator[Line]:
    if steps:
        yield Line(title, "strong", indent=2)
    for step in steps:
        yield replace(entry_line(step.told, f"(its #{step.source}):", indent=3), note="")
        # The first step that a correction revised is the one that it corrected.
        later = step.revised[1:] if step.told.kind == "correct" else step.revised
        if later:
            yield Line(f"Decided again: {numbered(later)}.", indent=4)
