"""Draws a report on the terminal."""

import sys
from collections.abc import Iterable
from textwrap import wrap

from ledger.cli.screen import Screen, display_width, padded, with_own_name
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
    Pause,
    Rows,
    Verbatim,
)
from ledger.reports.entries import bracketed
from ledger.reports.table import TableView

STYLES = {
    "plain": "",
    "strong": "bold",
    "quiet": "dim",
    "good": "green",
    "warning": "yellow",
    "bad": "red",
    "notable": "magenta",
}
INDENT = 2  # columns for each level
LONGEST_BAR = 30
# A longer label or cell does not widen its column. It shifts only the rest of its own row.
WIDEST_COLUMN = 34
NARROWEST_TEXT = 30


def draw(screen: Screen, blocks: Iterable[Block]) -> None:
    is_at_the_top = True
    for block in blocks:
        match block:
            case Line():
                _line(screen, block)
            case Heading(text):
                screen.say(text, "bold")
            case Gap() if not is_at_the_top:
                screen.say()
            case Advice():
                _advice(screen, block)
            case Rows():
                _rows(screen, block)
            case Columns():
                _columns(screen, block)
            case Histogram():
                _columns(screen, block.as_columns())
            case Verbatim():
                _verbatim(screen, block)
            case TableView():
                from ledger.cli.draw_table import draw_table

                draw_table(screen, block)
            case Pause() if _reader_stops(screen):
                return
        is_at_the_top = False


def _line(screen: Screen, line: Line) -> None:
    parts = [line.text]
    if line.quote:
        parts.append(f'"{line.quote}"')
    if line.note:
        parts.append(f"Note: {line.note}")
    text = " ".join(filter(None, [*parts, bracketed(line.flags).lstrip()]))
    style, indent = STYLES[line.tone], INDENT * line.indent
    if line.lead_width:
        number, lead = f"#{line.entry:<4} ", padded(line.lead, line.lead_width)
        screen.say(text, style, lead=(f"{number}{lead} ", "cyan"), indent=indent)
        return
    if line.entry and not line.bullet:
        hang = indent + 2 * INDENT
    elif line.lead or line.bullet or line.tone == "good":
        hang = indent + INDENT
    else:
        hang = indent
    screen.say(
        text,
        style,
        number=line.entry,
        lead=(f"{line.lead} " if line.lead else "", f"bold {style}"),
        indent=indent,
        hang=hang,
        wrap=screen.is_terminal or not line.greppable,
    )


def _advice(screen: Screen, advice: Advice) -> None:
    style, indent = STYLES[advice.tone], INDENT * advice.indent
    if not advice.commands:
        screen.say(advice.text, style, indent=indent)
        return
    commands = with_own_name(either(advice.commands))
    if len(advice.text) > screen.width - indent:
        screen.say(f"{advice.text}: {commands}", style, indent=indent)
    else:
        # The command stays on one line, so that it can be copied.
        cells = [(f"{advice.text}:", style), (commands, style)]
        screen.flow(cells, indent=indent, hang=indent + INDENT, gap=1)


def _rows(screen: Screen, block: Rows) -> None:
    rows, indent = [row for row in block.rows if row.lines], INDENT * block.indent
    width = _column_width(row.label for row in rows)
    for row in rows:
        label = row.label
        if display_width(label) > width:
            screen.say(label, "bold", indent=indent)
            label = ""
        for text in row.lines:
            lead = padded(label, width + 2), "bold"
            screen.say(text, STYLES[row.tone], lead=lead, indent=indent, wrap=not row.code)
            label = ""


def _columns(screen: Screen, block: Columns) -> None:
    rows = [block.header, *block.rows] if block.header else block.rows
    widths = [_column_width(map(_cell_text, column)) for column in zip(*rows, strict=True)]
    indent = INDENT * block.indent
    for row in rows:
        cells = []
        for index, (cell, width) in enumerate(zip(row, widths, strict=True)):
            text = _cell_text(cell)
            text = text.rjust(width) if index in block.right else padded(text, width)
            if row is block.header:
                cells.append((text, "dim"))
            else:
                cells.append((text, "cyan" if isinstance(cell, Bar) else ""))
        screen.flow(cells, indent=indent, hang=indent + 2 * INDENT)


def _cell_text(cell: Cell) -> str:
    return "█" * round(LONGEST_BAR * cell.length) if isinstance(cell, Bar) else cell


def _column_width(texts: Iterable[str]) -> int:
    widths = (display_width(visible(text)) for text in texts)
    return max((width for width in widths if width <= WIDEST_COLUMN), default=0)


def _verbatim(screen: Screen, block: Verbatim) -> None:
    lines, margin = [block.text], block.margin
    # In a pipe a line is never wrapped, so that grep finds it whole.
    if block.next_margin and screen.is_terminal:
        lines = wrap(visible(block.text), max(screen.width - len(margin), NARROWEST_TEXT))
    for text in lines:
        screen.say(text, STYLES[block.tone], lead=(margin, "cyan"), wrap=False)
        margin = block.next_margin


def _reader_stops(screen: Screen) -> bool:
    if not (screen.is_terminal and sys.stdin.isatty()):
        return False
    import click

    screen.say("Any key goes on, and q stops.", "dim")
    return click.getchar().lower() == "q"
