"""A session's summary."""

from ledger.cli.render.answers import INDENT, show_changes
from ledger.cli.screen import Screen
from ledger.core.text import counted
from projections.summary import Summary

MOST_MILESTONES = 12


def show_summary(screen: Screen, night: Summary) -> None:
    screen.say()
    title = f"Session {night.session}" + (f", {night.title}" if night.title else "")
    screen.say(f"{title}: {counted(night.steps, 'step')}, {counted(night.rolls, 'roll')}.", "bold")
    for heading, rows in night.tallies.items():
        counts = ", ".join(f"{row} {count}" for row, count in rows.items())
        screen.say(counts, lead=(f"{heading}: ", "dim"), indent=INDENT)
    for number, text in night.milestones[-MOST_MILESTONES:]:
        screen.say(text, lead=(f"#{number} ", "cyan"), indent=INDENT)
    show_changes(screen, night.changes)
    screen.say(
        f"For the group: ledger export session-{night.session}.html --session {night.session}, "
        "and ledger receipt",
        "dim",
    )
