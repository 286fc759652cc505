"""Writes a recap in Markdown: by scenes, or entry by entry."""

from collections.abc import Iterator

from ledger.campaign import History, Session
from ledger.kit.report import Block, Columns, Gap, Heading, Line
from ledger.mechanics.panel import Panel
from ledger.reports import recap
from ledger.reports.changes import in_words
from ledger.reports.markdown import Markdown, escaped
from ledger.reports.table import card_in_words, readings_in_words
from projections.countdowns import Clock, clocks
from projections.recap import chapters, recaps
from projections.replay import Beat, stretch_of

START = "<!-- A recap by Campaign Ledger -->\n"


def render(history: History, session: Session | None, *, full: bool = False) -> Iterator[str]:
    yield f"{START}# {escaped(history.table().campaign)}\n"
    if not history.players:
        yield "\n**The GM's copy, with secrets.**\n"
    if full:
        blocks = _every_entry(history, session)
    else:
        blocks = recap.report(recaps(history, stretch_of(history, session)))
    for line in Markdown(numbered=full).lines(blocks):
        yield f"{line}\n"
    yield f"\nReceipt: `{history.newest.receipt}`\n"


def _every_entry(history: History, session: Session | None) -> Iterator[Block]:
    for chapter in chapters(history, session):
        yield Gap()
        yield Heading(chapter.title)
        yield from map(_entry, chapter.beats)
        table = chapter.beats[-1].table
        if table.characters:
            yield Gap()
            yield _where_they_stand(history.game.panel(table), clocks(table))


def _entry(beat: Beat) -> Line:
    told = beat.told
    if told.written:
        return Line(
            entry=told.entry, quote=told.written, note=told.note, flags=told.flags, bullet=True
        )
    details = list(told.lines if told.milestone else (told.headline, *told.lines))
    if beat.changes:
        details.append(f"({'; '.join(in_words(beat.changes))})")
    return Line(
        " ".join(details),
        entry=told.entry,
        lead=told.headline if told.milestone else "",
        note=told.note,
        flags=told.flags,
        bullet=True,
    )


def _where_they_stand(panel: Panel, countdowns: tuple[Clock, ...]) -> Columns:
    rows = [(card.name, card_in_words(card)) for card in panel.party]
    shared = [readings_in_words(panel.readings)]
    shared += [f"{clock.name} {clock.shown}/{clock.start}" for clock in countdowns]
    if any(shared):
        rows.append(("The table", " · ".join(filter(None, shared))))
    return Columns(tuple(rows), ("Who", "Where they stand"))
