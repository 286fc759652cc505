"""Discord's markup and its limits on length. All text goes through `safe_text`."""

import re
import textwrap
from collections.abc import Iterable, Iterator

from ledger.core.text import shortened, visible

LONGEST_MESSAGE = 2000
# Escaped, with a lead before it, a piece still fits a message.
PIECE, LEAD = 700, 200
MARKUP = re.compile(r"[\\*_~|`<>\[\]]|:(?=\S)|^[+-]|^#(?!\d)|(?<=\d)\.(?= )")
# A backslash does not stop a mention or an invitation, but a space of no width does.
ALIVE = re.compile(r"@|(?<=discord)(?=\.|app\.)", re.IGNORECASE)
BROKEN_UP = "\\g<0>\u200b"


def safe_text(text: str, lead: str = "", *, small: bool = False) -> str:
    """Plain text as a line, or as several if it is long, after a lead in bold."""
    pieces = [_escaped(each) for each in textwrap.wrap(visible(text), PIECE)] or [""]
    if lead := shortened(visible(lead).strip(), LEAD):
        pieces[0] = f"**{_escaped(lead)}** {pieces[0]}".rstrip()
    return "\n".join(f"-# {each}" if small else each for each in pieces)


def inline_code(text: str) -> str:
    """Return text in fixed-width type. Nothing is escaped there, so a backtick is replaced."""
    line = shortened(visible(text), PIECE).replace("`", "'")
    return f"`{ALIVE.sub(BROKEN_UP, line)}`"


def _escaped(text: str) -> str:
    return ALIVE.sub(BROKEN_UP, MARKUP.sub(r"\\\g<0>", text.strip()))


def utf16_length(text: str) -> int:
    """In UTF-16, which is the stricter way to count."""
    return len(text.encode("utf-16-le", "replace")) // 2


def plain_label(text: str, most: int) -> str:
    """For a button, a choice or a description, which show no markup."""
    text = shortened(visible(text), most)
    while utf16_length(text) > most:
        text = text[:-1]
    return text


def split_into_messages(lines: Iterable[str], room: int = LONGEST_MESSAGE) -> Iterator[str]:
    """As few as will hold the lines."""
    message = ""
    for line in (each for text in lines for each in text.split("\n")):
        if message and utf16_length(f"{message}\n{line}") > room:
            yield message
            message = ""
        message = f"{message}\n{line}" if message else line
    if message:
        yield message
