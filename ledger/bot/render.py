"""Draws a report in the Markdown that Discord shows, which has no tables and short messages."""

from collections.abc import Iterable, Iterator

from ledger.bot.markup import inline_code, safe_text
from ledger.core.hints import Suggest
from ledger.kit.report import Advice, Columns, Line
from ledger.reports.entries import bracketed
from ledger.reports.markdown import Markdown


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
        return self.list_marker(line) + safe_text(
            text.strip(), lead, small=is_detail and not line.bullet
        )

    def columns(self, columns: Columns) -> Iterator[str]:
        rows = [columns.header, *columns.rows] if columns.header else columns.rows
        for row in rows:
            first, *others = map(self.cell_text, row)
            rest = " · ".join(filter(None, others))
            yield (
                safe_text(f"{first} · {rest}", small=True)
                if row is columns.header
                else safe_text(rest, first)
            )

    def advice(self, advice: Advice) -> str:
        return safe_text(f"{advice.text} {as_slash_commands(advice.commands)}")

    def verbatim(self, lines: Iterable[str]) -> Iterator[str]:
        return map(inline_code, filter(str.strip, lines))


def as_slash_commands(commands: Iterable[Suggest]) -> str:
    return " ".join(f"({one.why or 'Try'}: /do {' '.join(one.words())})" for one in commands)


DISCORD = DiscordMarkdown()
