"""Detects a mistyped `--secret`, so that a line which was meant to be secret is not made public."""

import re
from collections.abc import Iterable

from ledger.core.refusals import Refusal

# Phones, word processors and chat programs turn one or two hyphens into these characters.
LONG_DASHES = "\u2010-\u2015\u2212\ufe58\ufe63\uff0d"
# The word "secret", and its usual misspellings.
SECRET = "s(?:ec|cr|ce|erc|ek|ic|eec)[cert]{0,4}"
# These patterns are compiled only when a line needs them, which saves a millisecond at each start.
STRAY_SECRET = rf"""(?ix)
    (?:(?<!\w)[-{LONG_DASHES}]|[-{LONG_DASHES}]{{2}}){SECRET}\b  # the option, however it is spelled
  | (?<!\S)[-{LONG_DASHES}]{{1,2}}s(?!\S)  # its short flag
  | (?:[{LONG_DASHES}]\s*|[\s-]-\s+)secret\W*$  # a dash and the word, at the very end
    """
# A comment is discarded, so a closing "# secret" counts as a mistyped flag, even with no dash.
SECRET_AS_COMMENT = rf"(?i)#\s*{SECRET}\W*$"
LONG_DASH_OPTION = rf"(?=-?[{LONG_DASHES}])[-{LONG_DASHES}]{{1,2}}([a-zA-Z][a-zA-Z-]*)(=.*)?"


def as_option(word: str) -> str:
    """Repair an option that starts with a long dash: `—secret` becomes `--secret`."""
    if word == "-ns":
        # This is meant as --note and --secret, and not as the note "s".
        return "-sn"
    option = None if word.isascii() else re.fullmatch(LONG_DASH_OPTION, word)
    if option is None:
        return word
    name, value = option.groups("")
    dashes = "--" if len(name) > 1 else "-"
    return f"{dashes}{name}{value}"


def require_no_stray_secret(words: Iterable[str]) -> None:
    """Refuse text that has something like `--secret` inside it."""
    for word in words:
        may_have_a_dash = "-" in word or not word.isascii()
        if may_have_a_dash and (stray := re.search(STRAY_SECRET, word)):
            raise stray_secret(f"inside its text ({stray[0].strip()})")


def stray_secret(where: str) -> Refusal:
    """Return the refusal for a `--secret` that is in the wrong place."""
    return Refusal(
        f"this line seems to ask for a secret, but that is {where}, so it would be public.",
        "Nothing was written. Put the text in quotes, and --secret after them.",
    )
