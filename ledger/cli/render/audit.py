"""An audit."""

from ledger.cli.render.answers import show_told
from ledger.cli.screen import Screen
from ledger.wording.audit import sections
from projections.audit import Audit

MARGIN = 12
STYLES = {"Other tries": "magenta", "Disputes": "yellow", "Proved": "green"}


def show_audit(screen: Screen, found: Audit) -> None:
    show_told(screen, found.told)
    screen.say()
    for title, lines in sections(found).items():
        style = "yellow" if title == "Standing" and not found.in_force else STYLES.get(title, "")
        for at, line in enumerate(["; ".join(lines)] if "Dice" in title and lines[8:] else lines):
            screen.say(line, style, lead=(("" if at else title).ljust(MARGIN), "bold"))
