"""A recap in Markdown: by scenes, or entry by entry."""

import re
from collections.abc import Iterator

from ledger.campaign import History, Session
from ledger.core.text import visible
from ledger.mechanics.panel import Panel
from ledger.reports.changes import amount, in_words
from ledger.reports.recap import ENDING, Line, told
from projections.countdowns import Clock, clocks
from projections.recap import chapters, recaps
from projections.replay import Beat, stretch_of

START = "<!-- A recap by Campaign Ledger -->\n"
# Markup, and what chat programs turn into links or mentions.
MARKUP = re.compile(r"[\\`*_\[\]~|@$]|:(?=//)|(?<=www)\.")
# Where a name at the start of a list item would begin a heading, or another list.
BLOCK = re.compile(r"^(?=[#+-])|^\d+(?=[.)])")
ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def text(raw: str) -> str:
    """Users' text, with its inline markup escaped."""
    return MARKUP.sub(r"\\\g<0>", visible(raw).translate(ENTITIES))


def render(history: History, session: Session | None, *, full: bool = False) -> Iterator[str]:
    yield f"{START}# {text(history.table().campaign)}\n"
    if not history.players:
        yield "\n**The GM's copy, with secrets.**\n"
    yield from _entries(history, session) if full else _scenes(history, session)
    yield f"\nReceipt: `{history.newest.receipt}`\n"


def _scenes(history: History, session: Session | None) -> Iterator[str]:
    """It has no table and no entry numbers, since it is for pasting into a chat."""
    for recap in recaps(history, stretch_of(history, session)):
        yield f"\n## {text(recap.title)}\n"
        story, rolls, ending, _ = told(recap)
        if story or rolls:
            yield "\n" + "".join(map(_line, (*story, *rolls)))
        if ending:
            yield f"\n**{ENDING}**\n" + "".join(map(_line, ending))


def _line(line: Line) -> str:
    parts = (
        line.lead and f"**{text(line.lead)}**",
        BLOCK.sub(r"\g<0>\\", text(line.text.strip())),
        line.quote and f"*{text(line.quote)}*",
        "(secret)" * line.secret,
    )
    return f"{'  ' * line.nested}- {' '.join(filter(None, parts))}\n"


def _entries(history: History, session: Session | None) -> Iterator[str]:
    for chapter in chapters(history, session):
        yield f"\n## {text(chapter.title)}\n\n"
        yield from map(_beat, chapter.beats)
        table = chapter.beats[-1].table
        if table.characters:
            yield from _table(history.game.panel(table), clocks(table))


def _beat(beat: Beat) -> str:
    told = beat.told
    if told.kind == "note":
        words = f"*{text(told.headline.removeprefix('Note: ').strip())}*"
    else:
        words = f"**{text(told.headline.strip())}**" if told.milestone else text(told.headline)
    parts = [words, *map(text, told.lines)]
    parts += [f"*{text(told.note.strip())}*"] if told.note.strip() else []
    parts += [f"({text('; '.join(in_words(beat.changes)))})"] if beat.changes else []
    parts += [f"**[{text(flag)}]**" for flag in told.flags]
    return f"- `#{told.entry}` {' '.join(parts)}\n"


def _table(panel: Panel, countdowns: tuple[Clock, ...]) -> Iterator[str]:
    yield "\n| Who | Where they stand |\n|---|---|\n"
    for card in panel.party:
        shown = [
            *card.alerts,
            *(
                f"{each.label} {amount(each)}"
                for each in card.readings
                if each.glance and not card.gone
            ),
        ]
        yield f"| **{text(card.name)}** | {text(', '.join(shown))} |\n"
    shared = [f"{each.label} {amount(each)}" for each in panel.readings if each.glance]
    shared += [f"{clock.name} {clock.shown}/{clock.start}" for clock in countdowns]
    if shared:
        yield f"| The table | {text(', '.join(shared))} |\n"
