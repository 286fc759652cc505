"""Writes a recap as a Markdown file, either by scenes or entry by entry."""

from collections.abc import Iterator

from msgspec.structs import replace

from ledger.campaign import History, Session
from ledger.kit.report import Block, Columns, Gap, Heading, Line
from ledger.mechanics.panel import Panel
from ledger.reports import recap
from ledger.reports.changes import in_words
from ledger.reports.markdown import Markdown, escaped
from ledger.reports.table import card_in_words, readings_in_words
from projections.countdowns import Clock, clocks
from projections.recap import chapters, recaps
from projections.replay import ReplayEntry, entry_range_of

OPENING_COMMENT = "<!-- A recap by Campaign Ledger -->\n"


def render(history: History, session: Session | None, *, full: bool = False) -> Iterator[str]:
    """Yield the text of the recap of one session, or of all. `full` lists every entry."""
    yield f"{OPENING_COMMENT}# {escaped(history.table().campaign)}\n"
    if not history.players:
        yield "\n**The GM's copy, with secrets.**\n"
    if full:
        blocks = _every_entry(history, session)
    else:
        blocks = recap.report(recaps(history, entry_range_of(history, session)))
    for line in Markdown(numbered=full).lines(blocks):
        yield f"{line}\n"
    yield f"\nReceipt: `{history.newest.receipt}`\n"


def _every_entry(history: History, session: Session | None) -> Iterator[Block]:
    for chapter in chapters(history, session):
        yield Gap()
        yield Heading(chapter.title)
        yield from map(_entry_as_bullet, chapter.entries)
        table = chapter.entries[-1].table
        if table.characters:
            yield Gap()
            yield _party_table(history.game.panel(table), clocks(table))


def _entry_as_bullet(beat: ReplayEntry) -> Line:
    narration = beat.told
    bullet = Line(entry=narration.entry, note=narration.note, flags=narration.flags, bullet=True)
    if narration.written:
        # This entry is a `note`, so it is shown as a quotation.
        return replace(bullet, quote=narration.written)
    details = list(narration.lines)
    if beat.changes:
        details.append(f"({'; '.join(in_words(beat.changes))})")
    if narration.milestone:
        return replace(bullet, lead=narration.headline, text=" ".join(details))
    return replace(bullet, text=" ".join([narration.headline, *details]))


def _party_table(panel: Panel, countdowns: tuple[Clock, ...]) -> Columns:
    """Return a grid with a row for each character, and a row for countdowns and shared values."""
    rows = [(card.name, card_in_words(card)) for card in panel.party]
    shared_values = [readings_in_words(panel.readings)]
    shared_values += [f"{clock.name} {clock.shown}/{clock.start}" for clock in countdowns]
    if any(shared_values):
        rows.append(("The table", " · ".join(filter(None, shared_values))))
    return Columns(tuple(rows), ("Who", "Where they stand"))
