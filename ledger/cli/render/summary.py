"""A session's summary."""

from ledger.cli.render.answers import INDENT, show_changes
from ledger.cli.render.recap import show_lines
from ledger.cli.screen import Screen
from ledger.core.text import counted
from ledger.reports.recap import scenes
from projections.summary import Summary


def show_summary(screen: Screen, night: Summary) -> None:
    screen.say()
    title = f"Session {night.session}" + (f", {night.title}" if night.title else "")
    screen.say(f"{title}: {counted(night.steps, 'step')}, {counted(night.rolls, 'roll')}.", "bold")
    for heading, rows in night.tallies.items():
        counts = ", ".join(f"{row} {count}" for row, count in rows.items())
        screen.say(counts, lead=(f"{heading}: ", "dim"), indent=INDENT)
    # The GM wrote the notes tonight, and needs no reminder of them.
    news = (
        line for line in scenes(night.scenes) if line.spare != "remark" and (line.lead or line.text)
    )
    show_lines(screen, news, INDENT)
    show_changes(screen, night.changes)
    screen.say(
        f"For the group: ledger export session-{night.session}.md --session {night.session}, "
        "and ledger receipt",
        "dim",
    )
