"""The summary that is shown when a session ends."""

from collections.abc import Iterator

from msgspec.structs import replace

from ledger.core.text import counted
from ledger.kit.report import Block, Gap, Heading, Line
from ledger.reports.changes import change_lines
from ledger.reports.recap import landmarks, scene_lines
from projections.session_summary import Summary


def report(summary: Summary) -> Iterator[Block]:
    number = summary.session
    title = f"Session {number}, {summary.title}" if summary.title else f"Session {number}"
    yield Gap()
    yield Heading(f"{title}: {counted(summary.steps, 'step')}, {counted(summary.rolls, 'roll')}.")
    for heading, rows in summary.tallies.items():
        counts = ", ".join(f"{row} {count}" for row, count in rows.items())
        yield Line(counts, lead=f"{heading}:", indent=2)
    for line, optional in scene_lines(summary.scenes):
        # The GM wrote the notes and remarks tonight, and needs no reminder of them.
        if optional != "remark" and (line.lead or line.text):
            yield replace(line, indent=line.indent + 2)
    for section in landmarks(summary.scenes):
        yield Line(section.heading, "strong", indent=2)
        yield from (replace(line, indent=3) for line in section.lines)
    yield from change_lines(summary.changes)
    export = f"ledger export session-{number}.md --session {number}"
    yield Line(f"For the group: {export}, and ledger receipt", "quiet")
