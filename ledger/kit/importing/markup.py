"""Markdown, HTML and text lifted from a PDF, as one line of plain text."""

import html
import re

from ledger.core.text import CONTROL

BULLET = "• "
PAGE_BREAK = re.compile(r"\n(?:\d+\n)?Daggerheart SRD\n+<!--[^<>]*-->(?:\n[A-Z ’'-]+\Z)?")
# Each pattern stops at its own opening mark, so that no text takes long.
MARKUP = (
    (re.compile(r"<li\b[^<>]*>|^[ \t]*[-*+◦•][ \t]+(?!\d+ to )", re.MULTILINE), " " + BULLET),
    (re.compile(r"</?(?:p|br|div|ul|ol|li|h\d|t[dhr]|section)\b[^<>]*>"), " "),
    (re.compile(r"</?[a-zA-Z][^<>]*>|<!--[^<>]*-->"), ""),
    (re.compile(r"@Template\[[^\[\]]*\]"), ""),
    (re.compile(r"@\w+\[[^\[\]]*\]\{([^{}]*)\}"), r"\1"),
    (re.compile(r"\[\[(?:/\w+ )?([^\[\]]*)\]\]"), r"\1"),
    (re.compile(r"\[([^\[\]]*)\]\([^()]*\)"), r"\1"),
    (re.compile(r"^[ \t]*(?:#+|>)[ \t]+", re.MULTILINE), ""),
    (re.compile(r"\*{1,3}(?=\S)|(?<=\S)\*{1,3}|(?<![^\W_])_+|(?<!_)_++(?![^\W_])"), ""),
)


def plain(text: str) -> str:
    text = PAGE_BREAK.sub("", text.replace("\r\n", "\n"))
    for pattern, replacement in MARKUP:
        text = pattern.sub(replacement, text)
    return " ".join(CONTROL.sub(" ", html.unescape(text)).replace("’", "'").split())
