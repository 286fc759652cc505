"""Escapes text for Discord's Markdown, and fits it within Discord's limits on length.

Any text that a user could have written must go through one of these functions before it is sent.
"""

import re
import textwrap
from collections.abc import Iterable, Iterator

from ledger.core.text import shortened, visible

# These three limits are Discord's.
LONGEST_MESSAGE = 2000
MOST_CHOICES = 25
LONGEST_CHOICE = 100
# A button's id has 100 characters, and some of them say what kind of button it is.
LONGEST_LINE_IN_AN_ID = 92

# A lead is the bold label before a line. Escaping can double a text's length, and even then a line
# and a lead of these lengths fit one message.
LONGEST_LINE = 700
LONGEST_LEAD = 200
# A longer block of code is sent as several, since a block cannot span two messages.
LONGEST_CODE_BLOCK = 1800
FENCE = "```"

# This matches the characters that Discord could take for Markdown.
MARKUP = re.compile(
    r"""
      [\\*_~|`<>\[\]]   # emphasis, spoilers, code, quotes and links
    | :(?=\S)           # an emoji's name, or a URL
    | ^[+-]             # an item of a list
    | ^\#(?!\d)         # a heading, but not an entry's number such as #41
    | (?<=\d)\.(?=[ ])  # an item of a numbered list
    """,
    re.VERBOSE,
)
# A backslash does not disable a mention or an invite link, but a zero-width space does.
MENTION_OR_INVITE = re.compile(r"@|(?<=discord)(?=\.|app\.)", re.IGNORECASE)
ZERO_WIDTH_SPACE = "\u200b"


def safe_text(text: str, lead: str = "", *, small: bool = False) -> str:
    """Return plain text as Markdown, after a `lead` in bold. Long text becomes several lines."""
    lines = [_escaped(line) for line in textwrap.wrap(visible(text), LONGEST_LINE)] or [""]
    lead = shortened(visible(lead).strip(), LONGEST_LEAD)
    if lead:
        lines[0] = f"**{_escaped(lead)}** {lines[0]}".rstrip()
    if small:
        lines = [f"-# {line}" for line in lines]
    return "\n".join(lines)


def inline_code(text: str) -> str:
    """Return text in fixed-width type."""
    return f"`{_safe_in_code(text)}`"


def code_blocks(lines: Iterable[str]) -> Iterator[str]:
    """Yield lines as blocks of fixed-width type, in which their columns stay aligned."""
    for text in split_into_messages(map(_safe_in_code, lines), LONGEST_CODE_BLOCK):
        yield f"{FENCE}\n{text}\n{FENCE}"


def _safe_in_code(text: str) -> str:
    """Nothing can be escaped inside code, so replace any backtick, which would end the code."""
    line = shortened(visible(text), LONGEST_LINE).replace("`", "'")
    return _without_mentions(line)


def _escaped(text: str) -> str:
    return _without_mentions(MARKUP.sub(r"\\\g<0>", text.strip()))


def _without_mentions(text: str) -> str:
    return MENTION_OR_INVITE.sub(rf"\g<0>{ZERO_WIDTH_SPACE}", text)


def utf16_length(text: str) -> int:
    """Count UTF-16 code units, the stricter reading of Discord's limits. An emoji counts as two."""
    return len(text.encode("utf-16-le", "replace")) // 2


def plain_label(text: str, longest: int) -> str:
    """Shorten text for a button, a choice or a description. Those need no escaping."""
    text = shortened(visible(text), longest)
    while utf16_length(text) > longest:
        text = text[:-1]
    return text


def split_into_messages(texts: Iterable[str], longest: int = LONGEST_MESSAGE) -> Iterator[str]:
    """Join texts into as few messages as will hold them. A line or a code block is never split."""
    message = ""
    for text in texts:
        parts = [text] if text.startswith(FENCE) else text.split("\n")
        for part in parts:
            if message and utf16_length(f"{message}\n{part}") > longest:
                yield message
                message = ""
            message = f"{message}\n{part}" if message else part
    if message:
        yield message
