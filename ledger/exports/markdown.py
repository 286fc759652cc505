"""A recap in Markdown."""

import re
from collections.abc import Iterator

from ledger.campaign import History, Session
from ledger.core.text import visible
from ledger.mechanics.panel import Panel
from ledger.wording.table import amount, in_words
from projections.countdowns import Clock, clocks
from projections.recap import chapters
from projections.replay import Beat

START = "<!-- A recap by Campaign Ledger -->\n"
# Markup, and what chat programs turn into links or mentions.
MARKUP = re.compile(r"[\\`*_\[\]~|@$]|:(?=//)|(?<=www)\.")
ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def text(raw: str) -> str:
    """Users' text never starts a line here, so only inline markup needs escaping."""
    return MARKUP.sub(r"\\\g<0>", visible(raw).translate(ENTITIES))


def render(history: History, session: Session | None) -> Iterator[str]:
    yield f"{START}# {text(history.table().campaign)}\n"
    if not history.players:
        yield "\n**The GM's copy, with secrets.**\n"
    for chapter in chapters(history, session):
        yield f"\n## {text(chapter.title)}\n\n"
        yield from map(_beat, chapter.beats)
        table = chapter.beats[-1].table
        if table.characters:
            yield from _table(history.game.panel(table), clocks(table))
    yield f"\nReceipt: `{history.newest.receipt}`\n"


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
    shared += [f"{clock.name} {clock.value}/{clock.start}" for clock in countdowns]
    if shared:
        yield f"| The table | {text(', '.join(shared))} |\n"
