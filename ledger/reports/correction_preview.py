"""Formats a correction's dry run: each step as it was and would be, and the state likewise."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ledger.core.text import numbered
from ledger.kit.report import Block, Gap, Heading, Line
from ledger.reports.changes import change_lines
from ledger.reports.entries import entry_line
from ledger.reports.table import TableView
from projections.changes import Change
from projections.correction_preview import Preview, StepComparison, StepVersion

MOST_STEPS = 30


def report(preview: Preview, changes: Sequence[Change]) -> Iterator[Block]:
    for step in preview.steps[:MOST_STEPS]:
        yield from _step(step)
    if more := preview.steps[MOST_STEPS:]:
        yield Line(f"And {len(more):,} more would differ. --json lists all.", indent=2)
    if preview.unaffected:
        numbers = numbered(preview.unaffected)
        yield Line(f"Worked out again, to the same effect: {numbers}.", "quiet", indent=2)
    yield from _tables(preview)
    if changes:
        yield Gap()
        yield Heading("What differs:")
        yield from change_lines(changes)


def _step(step: StepComparison) -> Iterator[Line]:
    yield replace(entry_line(step.was.told, "was:", indent=2), note="")
    yield from (replace(line, tone="quiet") for line in _numbers_moved(step.was))
    if step.now is None:
        yield Line("struck.", entry=step.entry, lead="now:", indent=2)
        return
    told = step.now.told
    yield replace(entry_line(told, "now:", indent=2), note="")
    if told.note not in ("", step.was.told.note):
        yield Line(note=told.note, indent=4)
    yield from _numbers_moved(step.now)


def _numbers_moved(version: StepVersion) -> Iterator[Line]:
    return change_lines((change for change in version.changes if change.is_count), indent=4)


def _tables(preview: Preview) -> Iterator[Block]:
    before, after = preview.before, preview.after
    if before == after:
        yield Line("The table would be as it is now.", indent=2)
        return
    for title, table in (("before", before.without(after)), ("after", after.without(before))):
        yield Gap()
        yield Heading(f"The table {title}:")
        yield TableView(table.panel, table.clocks, partial=True)
