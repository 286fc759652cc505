"""Turns Markdown, HTML and Foundry's links into one line of plain text."""

import html
import re

from ledger.core.text import CONTROL
from ledger.mechanics.library import BULLET

# Each pattern stops at a repeat of its own opening mark, so that no text takes long to match.
REPLACEMENTS = (
    # An item of a list. A line such as "- 1 to Agility" is a penalty instead.
    (re.compile(r"<li\b[^<>]*>|^[ \t]*[-*+◦•][ \t]+(?!\d+ to )", re.MULTILINE), BULLET),
    # HTML: tags that separate words, and then any other tag or comment.
    (re.compile(r"</?(?:p|br|div|ul|ol|li|h\d|t[dhr]|section)\b[^<>]*>"), " "),
    (re.compile(r"</?[a-zA-Z][^<>]*>|<!--[^<>]*-->"), ""),
    # Foundry: area templates, labelled links and inline rolls.
    (re.compile(r"@Template\[[^\[\]]*\]"), ""),
    (re.compile(r"@\w+\[[^\[\]]*\]\{([^{}]*)\}"), r"\1"),
    (re.compile(r"\[\[(?:/\w+ )?([^\[\]]*)\]\]"), r"\1"),
    # Markdown: links, headings and quotations, and emphasis.
    (re.compile(r"\[([^\[\]]*)\]\([^()]*\)"), r"\1"),
    (re.compile(r"^[ \t]*(?:#+|>)[ \t]+", re.MULTILINE), ""),
    (re.compile(r"\*{1,3}(?=\S)|(?<=\S)\*{1,3}|(?<![^\W_])_+|(?<!_)_++(?![^\W_])"), ""),
)


def strip_markup(text: str) -> str:
    for pattern, replacement in REPLACEMENTS:
        text = pattern.sub(replacement, text)
    text = CONTROL.sub(" ", html.unescape(text)).replace("’", "'")
    return " ".join(text.split())
