"""Splits a typed line into words, at spaces that are not in quotes."""

import re

from ledger.core import limits
from ledger.core.refusals import Refusal
from ledger.kit.secret_flag import SECRET_AS_COMMENT, STRAY_SECRET, stray_secret

# A line that has none of these characters can simply be split at its spaces.
SPECIAL = frozenset("\"'“”‘#\\")
# The rules are those of a POSIX shell, except where they would surprise a GM or a player. An
# apostrophe within a word and a backslash in a Windows path are ordinary characters, #41 does not
# start a comment, and curly quotes work like straight ones.
TOKEN = r"""(?x)
    (?P<space>\s+)
  | (?<!\S)(?P<comment>\#(?!\d).*)
  | "(?P<double>(?:[^"\\]|\\.)*)"
  | [“”](?P<curly>[^“”]*)[“”]
  | (?<![^\s="'])'(?P<single>[^']*)'
  | (?<![^\s=])‘(?P<curly_single>.*?)’(?!\w)
  | \\(?P<escaped>[\s"'\#])
  | (?P<unclosed>["“”]|(?<![^\s=])')
  | (?P<plain>[^\s"'“”\\=]+|.)
    """


def split(line: str) -> list[str]:
    """Return a line's words, without their quotes and without any comment."""
    if len(line) > limits.SCRIPT_LINE:
        raise Refusal(f"a line is at most {limits.SCRIPT_LINE:,} characters long.", "Shorten it.")
    line = line.rstrip("\r\n")
    words = line.split() if SPECIAL.isdisjoint(line) else _split_with_quotes(line)
    if words and line.rstrip().endswith("\\") and words[-1].rstrip("\t ") in ("\\", ""):
        raise Refusal("a command cannot go on to another line.", "Write it all on one.")
    # A line that was pasted from a hint or from a shell starts with the program's name.
    if words and words[0].lower() in ("ledger", "campaign-ledger"):
        return words[1:]
    return words


def _split_with_quotes(line: str) -> list[str]:
    # Tokens that have no space between them are the pieces of one word.
    words: list[list[str]] = []
    starts_a_word = True
    for token in re.finditer(TOKEN, line):
        kind = token.lastgroup or ""
        text = token[kind]
        if kind == "unclosed":
            raise Refusal(
                f"the quote {text} is never closed.", "Close it, or put the text in double quotes."
            )
        if kind == "comment" and words and _asks_for_a_secret(text):
            raise stray_secret("after a #, which starts a comment")
        if kind in ("space", "comment"):
            starts_a_word = True
            continue
        if starts_a_word:
            words.append([])
        elif kind == "plain" and re.fullmatch(STRAY_SECRET, text):
            raise stray_secret("joined to the text")
        if kind == "double":
            text = re.sub(r'\\(["\\])', r"\1", text)
        words[-1].append(text)
        starts_a_word = False
    return ["".join(pieces) for pieces in words]


def _asks_for_a_secret(comment: str) -> bool:
    return bool(re.search(STRAY_SECRET, comment) or re.search(SECRET_AS_COMMENT, comment))
