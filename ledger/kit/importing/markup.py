"""Turns Markdown, HTML and Foundry's links into one line of plain text."""

import html
import re

from ledger.core.text import CONTROL
from ledger.mechanics.library import BULLET

# (pattern, replacement), applied in order. Excluding the opening bracket, as `[^<>]` does, prevents
# slow backtracking on text with many unclosed brackets.
REPLACEMENTS = (
    # A list bullet, in HTML or Markdown. The dash in "- 1 to Agility" is a minus sign, so it stays.
    (re.compile(r"<li\b[^<>]*>|^[ \t]*[-*+◦•][ \t]+(?!\d+ to )", re.MULTILINE), BULLET),
    # HTML: a tag that separates words becomes a space. Other tags and comments are removed.
    (re.compile(r"</?(?:p|br|div|ul|ol|li|h\d|t[dhr]|section)\b[^<>]*>"), " "),
    (re.compile(r"</?[a-zA-Z][^<>]*>|<!--[^<>]*-->"), ""),
    # Foundry VTT: @Template[...] is removed, @UUID[...]{label} -> label, and [[/r 2d6]] -> 2d6.
    (re.compile(r"@Template\[[^\[\]]*\]"), ""),
    (re.compile(r"@\w+\[[^\[\]]*\]\{([^{}]*)\}"), r"\1"),
    (re.compile(r"\[\[(?:/\w+ )?([^\[\]]*)\]\]"), r"\1"),
    # Markdown: [label](url) -> label. A leading # or >, and the * and _ of emphasis, are removed.
    (re.compile(r"\[([^\[\]]*)\]\([^()]*\)"), r"\1"),
    (re.compile(r"^[ \t]*(?:#+|>)[ \t]+", re.MULTILINE), ""),
    (re.compile(r"\*{1,3}(?=\S)|(?<=\S)\*{1,3}|(?<![^\W_])_+|(?<!_)_++(?![^\W_])"), ""),
)


def strip_markup(text: str) -> str:
    for pattern, replacement in REPLACEMENTS:
        text = pattern.sub(replacement, text)
    text = re.sub(CONTROL, " ", html.unescape(text)).replace("’", "'")
    return " ".join(text.split())
