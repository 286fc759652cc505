"""Prints what `import` did: how much it brought in, what it skipped, and what to do next."""

from collections.abc import Iterator, Sequence

from ledger.cli.screen import Screen
from ledger.core.text import counted, numbered, span
from ledger.importers import Report
from ledger.importers.model import Remark

# The report stops at these limits. `--json` lists everything.
MOST_REASONS = 8
MOST_RANGES = 6


def show_report(screen: Screen, file: str, report: Report, dry_run: bool) -> None:
    opening = "Dry run: nothing was written. It would import" if dry_run else "Imported"
    amount = counted(report.imported, report.noun)
    entries = f", as {span(report.first, report.last)}" if report.first and report.last else ""
    screen.say(f"{opening} {amount} from {file} ({report.kind}){entries}.", "bold")
    if dry_run and report.preview:
        for line in report.preview:
            screen.say(line, "dim", indent=4)
        if report.imported > len(report.preview):
            screen.say("...", "dim", indent=4)
    details = [" ".join(_totals(report)), *_changed_rows(report), *report.notes]
    for line in details:
        if line:
            screen.say(line, indent=4)
    for name, derived_values in report.characters.items():
        screen.say(f"{name}, derived:" if derived_values else name, "bold", indent=4)
        for line in derived_values:
            screen.say(line, indent=6)
    _show_remarks(screen, "Kept without their faces", report.faces_lost, report.unit)
    _show_remarks(screen, "Skipped", report.skipped, report.unit)
    if report.first and not dry_run:
        screen.say(f"Next: {_next_step(report)}. One ledger undo takes it all back.", "dim")


def _totals(report: Report) -> Iterator[str]:
    if report.already:
        yield f"{report.already:,} here already."
    if report.secrets:
        yield f"{report.secrets:,} secret."
    sessions = report.sessions
    if len(sessions) == 1:
        yield f"Session {sessions[0]}."
    elif sessions:
        yield f"{len(sessions):,} sessions, {sessions[0]} to {sessions[-1]}."


def _changed_rows(report: Report) -> Iterator[str]:
    if report.edited:
        rows = counted(len(report.edited), "edited row")
        yield f"Replaced, from {rows}: {numbered(report.edited)}."
    if report.removed:
        yield (
            f"No longer in the file, but still counted: {numbered(report.removed)}. "
            "ledger strike N takes one out."
        )


def _next_step(report: Report) -> str:
    if report.sessions:
        return f"ledger replay --session {report.sessions[0]}, ledger stats"
    return "ledger log" if report.edited else "ledger status"


def _show_remarks(screen: Screen, title: str, remarks: Sequence[Remark], unit: str) -> None:
    """Print remarks grouped by their reason. `unit` is what their numbers count, such as "row"."""
    if not remarks:
        return
    screen.say(f"{title}: {len(remarks):,}", "yellow", indent=4)
    lines_by_reason: dict[str, list[int]] = {}
    for remark in remarks:
        lines_by_reason.setdefault(remark.reason, []).append(remark.line)
    for reason, lines in list(lines_by_reason.items())[:MOST_REASONS]:
        ranges = _ranges(lines)
        noun = unit if len(lines) == 1 else f"{unit}s"
        where = f"{noun} {', '.join(ranges[:MOST_RANGES])}"
        if len(ranges) > MOST_RANGES:
            where += f" and more, {len(lines):,} in all"
        screen.say(f"{reason}: {where}", indent=6)
    if len(lines_by_reason) > MOST_REASONS:
        more = counted(len(lines_by_reason) - MOST_REASONS, "more reason")
        screen.say(f"and {more}, which --json lists", "dim", indent=6)


def _ranges(lines: Sequence[int]) -> list[str]:
    """Write line numbers as ranges, so that 1, 2, 3 and 7 become "1-3" and "7"."""
    runs: list[list[int]] = []
    for line in sorted(set(lines)):
        if runs and runs[-1][-1] == line - 1:
            runs[-1].append(line)
        else:
            runs.append([line])
    return [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
