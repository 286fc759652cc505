"""Splits a line of a script, or of the shell, into words."""

import re

from ledger.core import limits
from ledger.core.refusals import Refusal
from ledger.kit.secret_flag import COMMENTED, STRAY, stray_secret

SPECIAL = re.compile("[\"'“”‘#\\\\]")
# As in a POSIX shell, except where that would trip someone at the table: an apostrophe within a
# word and a Windows path's backslash are plain, #41 is no comment, and curly quotes work.
PIECE = r"""(?x)
    (?P<space>\s+)
  | (?<!\S)(?P<comment>\#(?!\d).*)
  | "(?P<double>(?:[^"\\]|\\.)*)"
  | [“”](?P<curly>[^“”]*)[“”]
  | (?<![^\s="'])'(?P<single>[^']*)'
  | (?<![^\s=])‘(?P<curly_single>.*?)’(?!\w)
  | \\(?P<escaped>[\s"'\#])
  | (?P<open>["“”]|(?<![^\s=])')
  | (?P<plain>[^\s"'“”\\=]+|.)
    """


def split(line: str) -> list[str]:
    if len(line) > limits.SCRIPT_LINE:
        raise Refusal(f"a line is at most {limits.SCRIPT_LINE:,} characters long.", "Shorten it.")
    line = line.rstrip("\r\n")
    words = _pieces(line) if SPECIAL.search(line) else line.split()
    if words and words[-1].rstrip("\t ") in ("\\", "") and line.rstrip().endswith("\\"):
        raise Refusal("a command cannot go on to another line.", "Write it all on one.")
    # A line pasted from a hint, or from a shell, starts with the program's name.
    return words[1:] if words and words[0].lower() in ("ledger", "campaign-ledger") else words


def _pieces(line: str) -> list[str]:
    words: list[list[str]] = []
    fresh = True
    for piece in re.finditer(PIECE, line):
        kind = piece.lastgroup or ""
        if kind == "open":
            raise Refusal(
                f"the quote {piece[0]} is never closed.",
                "Close it, or put the text in double quotes.",
            )
        if (
            kind == "comment"
            and words
            and any(re.search(each, piece[0]) for each in (STRAY, COMMENTED))
        ):
            raise stray_secret("after a #, which starts a comment")
        if kind in ("space", "comment"):
            fresh = True
            continue
        if fresh:
            words.append([])
        elif re.fullmatch(STRAY, piece[0]) and kind == "plain":
            raise stray_secret("joined to the text")
        words[-1].append(
            re.sub(r'\\(["\\])', r"\1", piece[kind]) if kind == "double" else piece[kind]
        )
        fresh = False
    return ["".join(word) for word in words]
