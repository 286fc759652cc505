"""Draws a report as Markdown, for a file. The Discord bot subclasses this for its own dialect."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from ledger.core.hints import either
from ledger.core.text import visible
from ledger.kit.report import (
    Advice,
    Bar,
    Block,
    Cell,
    Columns,
    Gap,
    Heading,
    Histogram,
    Line,
    Rows,
    Verbatim,
)
from ledger.reports.changes import caption
from ledger.reports.table import TableView, card_in_words, readings_in_words

# Inline markup, and what chat programs turn into links or mentions.
MARKUP = re.compile(r"[\\`*_\[\]~|@$]|:(?=//)|(?<=www)\.")
# Matches the start of a line that Markdown would take for a heading or a list item.
BLOCK_START = re.compile(r"^(?=[#+-])|^\d+(?=[.)])")
ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
LONGEST_BAR = 12


def escaped(text: str) -> str:
    return MARKUP.sub(r"\\\g<0>", visible(text).translate(ENTITIES))


class Markdown:
    """Draws blocks. With `numbered` off, entry numbers are left out, as suits a pasted recap."""

    def __init__(self, *, numbered: bool = True) -> None:
        self.numbered = numbered

    def lines(self, blocks: Iterable[Block]) -> Iterator[str]:
        for is_verbatim, run in groupby(blocks, lambda block: isinstance(block, Verbatim)):
            if is_verbatim:
                texts = (b.margin + b.text for b in run if isinstance(b, Verbatim))
                yield from self.verbatim(texts)
            else:
                for block in run:
                    yield from self._draw(block)

    def _draw(self, block: Block) -> Iterator[str]:
        match block:
            case Heading(text):
                yield from self.heading(text)
            case Gap():
                yield from self.gap()
            case Line():
                yield self.line(block)
            case Rows(rows):
                for row in rows:
                    if row.lines:
                        yield self.line(Line(" · ".join(row.lines), lead=f"{row.label}:"))
            case Columns():
                yield from self.columns(block)
            case Histogram():
                yield from self.columns(block.as_columns())
            case Advice():
                yield self.advice(block)
            case TableView():
                yield from self.table(block)

    def table(self, view: TableView) -> Iterator[str]:
        """Yield the status display."""
        panel, whole_sheet = view.panel, view.whole_sheet
        if not whole_sheet and (shared := readings_in_words(panel.readings)):
            yield self.line(Line(shared))
        for card in panel.party:
            yield self.line(Line(card_in_words(card, whole_sheet=whole_sheet), lead=card.name))
        for card in panel.foes:
            yield self.line(Line(card_in_words(card), lead=card.name))
        for clock in view.clocks:
            yield self.line(
                Line(f"{clock.shown}/{clock.start} ({caption(clock)})", lead=clock.name)
            )
        for underway in panel.in_progress:
            yield self.line(Line(" · ".join(underway.lines), lead=f"{underway.title}:"))
        for owed in panel.owed:
            yield self.line(Line(owed.text, lead="Waiting:"))

    def cell_text(self, cell: Cell) -> str:
        return "█" * round(LONGEST_BAR * cell.length) if isinstance(cell, Bar) else cell

    # The hooks that a subclass for a chat program can override

    def heading(self, text: str) -> Iterator[str]:
        yield f"## {escaped(text)}"
        yield ""

    def gap(self) -> Iterator[str]:
        yield ""

    def line(self, line: Line) -> str:
        text = BLOCK_START.sub(r"\g<0>\\", escaped(line.text.strip()))
        parts = []
        if line.entry and self.numbered:
            parts.append(f"`#{line.entry}`")
        if line.lead:
            parts.append(f"**{escaped(line.lead.strip())}**")
        if text:
            parts.append(f"**{text}**" if line.tone == "strong" else text)
        parts += [
            f"*{escaped(words.strip())}*" for words in (line.quote, line.note) if words.strip()
        ]
        parts += [f"({escaped(flag)})" for flag in line.flags]
        return self.list_marker(line) + " ".join(parts)

    def list_marker(self, line: Line) -> str:
        return f"{'  ' * line.indent}- " if line.bullet else ""

    def columns(self, columns: Columns) -> Iterator[str]:
        header = columns.header or ("",) * len(columns.rows[0])
        yield f"| {' | '.join(map(escaped, header))} |"
        yield f"|{'---|' * len(header)}"
        for row in columns.rows:
            yield f"| {' | '.join(escaped(self.cell_text(cell)) for cell in row)} |"

    def advice(self, advice: Advice) -> str:
        commands = f": {either(advice.commands)}" if advice.commands else ""
        return self.line(Line(advice.text + commands))

    def verbatim(self, lines: Iterable[str]) -> Iterator[str]:
        return (f"    {visible(line)}" for line in lines)
