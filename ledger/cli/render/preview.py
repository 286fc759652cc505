"""A correction's dry run: each step as it was and would be, and the table before and after."""

from collections.abc import Sequence

from ledger.cli.draw_table import show_table
from ledger.cli.screen import Screen
from ledger.core.text import numbered
from ledger.reports.changes import flagged, in_words
from projections.preview import Glimpse, Redecided, Version

INDENT = 4
MOST = 30


def show_redecided(screen: Screen, steps: Sequence[Redecided], same: Sequence[int]) -> None:
    for step in steps[:MOST]:
        _show_version(screen, f"#{step.entry} was: ", step.was, None)
        if step.now is None:
            screen.say("struck.", lead=(f"#{step.entry} now: ", "cyan"), indent=INDENT)
        else:
            _show_version(screen, f"#{step.entry} now: ", step.now, step.was)
    if more := steps[MOST:]:
        screen.say(f"And {len(more):,} more would differ. --json lists all.", indent=INDENT)
    if same:
        screen.say(f"Worked out again, to the same effect: {numbered(same)}.", "dim", indent=INDENT)


def _show_version(screen: Screen, lead: str, version: Version, was: Version | None) -> None:
    told, within = version.told, INDENT + len(lead)
    screen.say(told.text + flagged(told), lead=(lead, "cyan" if was else "dim"), indent=INDENT)
    if was and told.note not in ("", was.told.note):
        screen.say(told.note, lead=("Note: ", "dim"), indent=within)
    for line in in_words(each for each in version.changes if each.is_count):
        screen.say(line, "green" if was else "dim", indent=within, hang=within + 2)


def show_tables(screen: Screen, before: Glimpse, after: Glimpse) -> None:
    if before == after:
        screen.say("The table would be as it is now.", indent=INDENT)
        return
    for title, table, other in (("before", before, after), ("after", after, before)):
        differing = table.less(other)
        screen.say()
        screen.say(f"The table {title}:", "bold")
        show_table(screen, differing.panel, differing.clocks, partial=True)
