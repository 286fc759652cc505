"""An audit, and the list of disputes."""

from collections.abc import Iterable

from ledger.cli.render.answers import flagged, show_told
from ledger.cli.screen import Screen
from projections.audit import Audit
from projections.changes import in_words
from projections.disputes import Objection

MARGIN = 12


def show_audit(screen: Screen, found: Audit) -> None:
    def section(title: str, lines: Iterable[str], style: str = "") -> None:
        for line in lines:
            screen.say(line, style, lead=(title.ljust(MARGIN), "bold"))
            title = ""

    show_told(screen, found.told)
    screen.say()
    section("Entered", [f"by {found.by}, {found.time.replace('T', ' at ').replace('Z', ' UTC')}"])
    section("Standing", [found.standing], "" if found.in_force else "yellow")
    section("Now", [found.now.text + flagged(found.now)] if found.now else [])
    section("Dice", found.dice if len(found.dice) <= 8 else ["; ".join(found.dice)])
    section("Rule", found.rules)
    section("Changed", in_words(found.changes) or ["Nothing on the table."])
    tries = (
        f"#{told.entry} was "
        f"{'taken back before this' if told.entry < found.entry else 'rolled in its place'}: "
        f"{told.headline}"
        for told in found.other_tries
    )
    section("Other tries", tries, "magenta")
    section("Disputes", map(objection, found.disputes), "yellow")
    section("Proved", found.proved, "green")
    section("Not proved", found.unproved)


def objection(each: Objection) -> str:
    return f'#{each.raised}, {each.by or "someone"}: "{each.reason}" ({each.settled or "open"})'
