"""An audit."""

from ledger.cli.render.answers import show_told
from ledger.cli.screen import Screen
from ledger.reports.audit import sections
from ledger.reports.verdict import opening
from projections.audit import Altered, Audit

MARGIN = 12
STYLES = {"Other tries": "magenta", "Disputes": "yellow"}
VERDICTS = {"proved": "bold green", "taken on trust": "bold yellow", "altered": "bold red"}


def show_audit(screen: Screen, found: Audit | Altered) -> None:
    verdict, sentence = opening(found)
    screen.say(sentence, lead=(f"{verdict} ", VERDICTS.get(found.verdict, "bold")), hang=0)
    if isinstance(found, Altered):
        return
    screen.say()
    show_told(screen, found.told)
    screen.say()
    for title, lines in sections(found).items():
        style = "yellow" if title == "Standing" and not found.in_force else STYLES.get(title, "")
        # A command stays on one line, so that it can be copied.
        wrap = not title.startswith("Command")
        for at, line in enumerate(["; ".join(lines)] if "Dice" in title and lines[8:] else lines):
            screen.say(line, style, lead=(("" if at else title).ljust(MARGIN), "bold"), wrap=wrap)
