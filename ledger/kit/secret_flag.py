"""Catches a `--secret` that did not arrive as an option, before its line goes public."""

import re

from ledger.core.refusals import Refusal

# What phones, word processors and chat programs make of one hyphen or two.
LONG = "\u2010-\u2015\u2212\ufe58\ufe63\uff0d"
SECRET = "s(?:ec|cr|ce|erc|ek|ic|eec)[cert]{0,4}"
# These are compiled only when a line needs them, which saves a millisecond of every start.
STRAY = rf"""(?ix)
    (?:(?<!\w)[-{LONG}]|[-{LONG}]{{2}}){SECRET}\b  # the option, however spelled
  | (?<!\S)[-{LONG}]{{1,2}}s(?!\S)
  | (?:[{LONG}]\s*|[\s-]-\s+)secret\W*$  # a dash and the word, at the very end
    """
# In a comment, which nobody sees, the word alone is enough.
COMMENTED = rf"(?i)#\s*{SECRET}\W*$"
LONG_OPTION = rf"(?=-?[{LONG}])[-{LONG}]{{1,2}}([a-zA-Z][a-zA-Z-]*)(=.*)?"


def as_option(word: str) -> str:
    """`—secret`, with a long dash, is `--secret`."""
    if word == "-ns":  # a note and a secret, and not the note "s"
        return "-sn"
    found = None if word.isascii() else re.fullmatch(LONG_OPTION, word)
    return f"{'--' if found[1][1:] else '-'}{found[1]}{found[2] or ''}" if found else word


def stray_secret(where: str) -> Refusal:
    return Refusal(
        f"this line seems to ask for a secret, but that is {where}, so it would be public.",
        "Nothing was written. Put the text in quotes, and --secret after them.",
    )
