"""Draws a report in the Markdown that Discord shows, which has no tables and short messages."""

from collections.abc import Iterable, Iterator

from ledger.bot import sheets
from ledger.bot.markup import LONGEST_LEAD, code_blocks, inline_code, safe_text
from ledger.core.hints import Suggest
from ledger.core.text import visible
from ledger.kit.report import Advice, Columns, Line
from ledger.reports.entries import bracketed
from ledger.reports.markdown import Markdown
from ledger.reports.table import TableView


class DiscordMarkdown(Markdown):
    def heading(self, text: str) -> Iterator[str]:
        yield safe_text("", text)

    def gap(self) -> Iterator[str]:
        # Blank lines would use up a message's room.
        yield from ()

    def line(self, line: Line) -> str:
        number = f"#{line.entry}" if line.entry and not line.bullet else ""
        parts = [line.text]
        if line.quote:
            parts.append(f'"{line.quote}"')
        if line.note:
            parts.append(f"Note: {line.note}")
        text = " ".join(filter(None, parts)) + bracketed(line.flags)
        is_detail = line.tone == "quiet" or (line.indent > 1 and not line.entry)
        lead = " ".join(filter(None, (number, line.lead)))
        if line.tone == "strong" and not lead and len(text) <= LONGEST_LEAD:
            markdown = safe_text("", lead=text)
        else:
            markdown = safe_text(text.strip(), lead, small=is_detail and not line.bullet)
        return self.list_marker(line) + markdown

    def table(self, view: TableView) -> Iterator[str]:
        if view.whole_sheet:
            return sheets.sheet(view.panel.party[0])
        return sheets.table(view.panel, view.clocks)

    def columns(self, columns: Columns) -> Iterator[str]:
        """Draw a grid as a code block, which is the only way to align columns in Discord."""
        rows = [columns.header, *columns.rows] if columns.header else columns.rows
        texts = [[visible(self.cell_text(cell)) for cell in row] for row in rows]
        widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
        lines = []
        for row in texts:
            cells = [
                text.rjust(width) if index in columns.right else text.ljust(width)
                for index, (text, width) in enumerate(zip(row, widths, strict=True))
            ]
            lines.append("  ".join(cells).rstrip())
        return code_blocks(lines)

    def advice(self, advice: Advice) -> str:
        if not advice.commands:
            return safe_text(advice.text)
        alternatives = []
        for command in advice.commands:
            reason = f" ({command.why})" if command.why else ""
            alternatives.append(as_do_line(command) + reason)
        return safe_text(f"{advice.text}: {', or '.join(alternatives)}")

    def verbatim(self, lines: Iterable[str]) -> Iterator[str]:
        lines = [line for line in lines if line.strip()]
        if len(lines) == 1:
            # A single line, such as a receipt, is easier to copy without a block around it.
            yield inline_code(lines[0].strip())
        else:
            yield from code_blocks(lines)


def as_do_line(command: Suggest) -> str:
    return f"/do {' '.join(command.words())}"


DISCORD = DiscordMarkdown()
