"""Writes a recap as plain text, which reads the same in any chat program."""

from collections.abc import Iterable

from ledger.core.text import visible
from ledger.kit.report import Block, Heading, Line
from ledger.reports.entries import bracketed

ZERO_WIDTH_SPACE = "\u200b"


def chat_text(blocks: Iterable[Block]) -> str:
    """Return headings and lines as text, without entries' numbers. Other blocks are blank lines."""
    text = "\n".join(visible(_draw(block)) for block in blocks).strip()
    # Whoever pastes a recap must not ping a whole server with a player's note.
    return text.replace("@", f"@{ZERO_WIDTH_SPACE}")


def _draw(block: Block) -> str:
    if isinstance(block, Heading):
        return block.text
    if not isinstance(block, Line):
        return ""
    marker = ("   ◦" if block.indent else "•") if block.bullet else ""
    quotes = (f"“{words}”" for words in (block.quote, block.note) if words)
    return " ".join(filter(None, (marker, block.lead, block.text, *quotes))) + bracketed(
        block.flags
    )
