"""Catches a `--secret` that did not arrive as an option, before its line goes public."""

import re

from ledger.campaign import Submission
from ledger.core.refusals import Refusal

# What phones, word processors and chat programs make of one hyphen or two.
LONG = "\u2010-\u2015\u2212\ufe58\ufe63\uff0d"
STRAY = re.compile(
    rf"""
    (?:(?<!\w)[-{LONG}]|[-{LONG}]{{2}})secre?t\b  # an option's shape, wherever it stands
  | (?<!\S)[-{LONG}]{{1,2}}s(?!\S)
  | (?:[{LONG}]\s*|[\s-]-\s+)secret\W*$  # a dash and the word, at the very end
    """,
    re.IGNORECASE | re.VERBOSE,
)
LONG_OPTION = re.compile(rf"(?=-?[{LONG}])[-{LONG}]{{1,2}}([a-zA-Z][a-zA-Z-]*)(=.*)?")


def as_option(word: str) -> str:
    """`—secret`, with a long dash, is `--secret`."""
    found = None if word.isascii() else LONG_OPTION.fullmatch(word)
    return f"{'--' if found[1][1:] else '-'}{found[1]}{found[2] or ''}" if found else word


def stray_secret(where: str) -> Refusal:
    return Refusal(
        f"this line seems to ask for a secret, but that is {where}, so it would be public.",
        "Nothing was written. Put the text in quotes and --secret after them, "
        'as in: ledger note "the mayor did it #spoiler" --secret',
    )


def require_no_stray_secret(order: Submission) -> None:
    meant = order.instead or order
    if getattr(meant.command, "secret", False):
        return
    fields = (getattr(meant.command, field) for field in meant.command.__struct_fields__)
    for text in (*fields, meant.note, order.note, order.id):
        if text and type(text) is str and (found := STRAY.search(text)):
            raise stray_secret(f"inside its text ({found[0].strip()})")
