"""An audit, and the list of disputes."""

from collections.abc import Iterable

from ledger.cli.render.answers import flagged, show_told
from ledger.cli.screen import Screen
from projections.audit import Audit
from projections.changes import in_words
from projections.disputes import Objection

MARGIN = 12
NOTHING = ("Nothing on the table.",)


def show_audit(screen: Screen, found: Audit) -> None:
    def section(title: str, lines: Iterable[str], style: str = "") -> None:
        for line in lines:
            screen.say(line, style, lead=(title.ljust(MARGIN), "bold"))
            title = ""

    show_told(screen, found.told)
    screen.say()
    section("Entered", [found.entered])
    section("Standing", [found.standing], "" if found.in_force else "yellow")
    section("Now", [found.now.text + flagged(found.now)] if found.now else [])
    for title, dice in (("Dice", found.dice), ("Dice now", found.dice_now or ())):
        section(title, dice if len(dice) <= 8 else ["; ".join(dice)])
    section("Rule", found.rules)
    if found.changes_now is None:
        section("Changed", in_words(found.changes) or NOTHING)
    else:
        section("At first", in_words(found.changes) or NOTHING)
        section("Changes now", in_words(found.changes_now) or NOTHING)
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
