"""A recap by scenes."""

from collections.abc import Iterable

from ledger.cli.render.answers import INDENT
from ledger.cli.screen import Screen
from ledger.core.text import counted
from ledger.reports.recap import ENDING, Line, told
from projections.recap import Recap


def show_recaps(screen: Screen, campaign: str, recaps: Iterable[Recap]) -> None:
    screen.say(campaign, "bold")
    recap, left_out = None, 0
    for recap in recaps:
        telling = told(recap)
        left_out += telling.left_out
        screen.say()
        screen.say(recap.title, "bold")
        show_lines(screen, (*telling.story, *telling.rolls))
        if telling.ending:
            screen.say()
            screen.say(ENDING, "bold")
            show_lines(screen, telling.ending)
    if recap is None:
        screen.say("Nothing happened there.")
    if left_out:
        screen.say()
        screen.say(
            f"{counted(left_out, 'lesser line')} did not fit. Leave out --brief for every entry.",
            "dim",
        )


def show_lines(screen: Screen, lines: Iterable[Line], indent: int = 0) -> None:
    for line in lines:
        parts = (line.lead, line.text, line.quote and f'"{line.quote}"', "[secret]" * line.secret)
        start = indent + INDENT * line.nested
        screen.say(
            " ".join(filter(None, parts)),
            "bold" if line.lead and line.entry else "",
            lead=(f"#{line.entry} " if line.entry else "", "cyan"),
            indent=start,
            hang=start + 2,
        )
