"""Prints text on the terminal: wrapped, coloured, and with control characters made visible.

All output goes through a `Screen`, so that no user's text can send escape codes to the terminal.
"""

import codecs
import errno
import io
import os
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from ledger.core.text import visible

DEFAULT_WIDTH = 80
GREATEST_WIDTH = 100
# JSON is written this many pieces at a time, so that a long answer is never all in memory.
JSON_BATCH = 256
ANSI_CODES = {
    "bold": "1",
    "dim": "2",
    "red": "31",
    "green": "32",
    "yellow": "33",
    "magenta": "35",
    "cyan": "36",
}
# What to print in place of a symbol that a terminal's encoding lacks.
ASCII_FALLBACKS = {
    "→": "->",
    "■": "#",
    "□": ".",
    "×": "x",
    "█": "#",
    "·": "-",
    "…": "...",
    "•": "-",
    "♠": "s",
    "♥": "h",
    "♦": "d",
    "♣": "c",
    "▁": "_",
    "▂": ".",
    "▃": ":",
    "▄": "-",
    "▅": "=",
    "▆": "+",
    "▇": "*",
}

# A piece of text and its style. A style is names from `ANSI_CODES`, as in "bold red".
Cell = tuple[str, str]


class OutputError(Exception):
    """The output could not be written."""

    def __init__(self, error: OSError) -> None:
        super().__init__(error.strerror)
        # A reader such as `head` has closed the pipe. Windows reports that as an invalid argument.
        self.is_closed_pipe = error.errno in (errno.EPIPE, errno.EINVAL)


def prepare_streams() -> None:
    """Make the standard streams safe to use even if they are closed, or cannot encode all text.

    A pipe or a file always carries UTF-8, whatever the system's code page. A terminal keeps its own
    encoding, which on Windows is Unicode too.
    """
    codecs.register_error("ledger", _replace_unencodable)
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode, encoding="utf-8"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="ledger")


def _replace_unencodable(error: UnicodeError) -> tuple[str, int]:
    """Return ASCII for the characters that could not be encoded, and the position to resume at."""
    assert isinstance(error, UnicodeEncodeError)
    replacements = [
        ASCII_FALLBACKS.get(character) or character.encode("unicode_escape").decode()
        for character in error.object[error.start : error.end]
    ]
    return "".join(replacements), error.end


def with_own_name(hint: str) -> str:
    """Return a hint whose commands can be pasted. The built program is not called `ledger`."""
    if not getattr(sys, "frozen", False):
        return hint
    from ledger.cli.program_name import renamed

    return renamed(hint)


def display_width(text: str) -> int:
    """Return how many columns text takes up. A wide letter takes two, and an accent none."""
    # Nearly all of a long log is ASCII, and measuring each character would take most of the time.
    if text.isascii():
        return len(text)
    width = 0
    for character in text:
        if not unicodedata.combining(character):
            is_wide = unicodedata.east_asian_width(character) in ("W", "F")
            width += 2 if is_wide else 1
    return width


def padded(text: str, width: int) -> str:
    """Return text with spaces after it, so that it takes up at least `width` columns."""
    return text + " " * (width - display_width(visible(text)))


class Screen:
    def __init__(self, stream: TextIO) -> None:
        self.stream = stream
        self.is_terminal = stream.isatty()
        self._uses_colour = self.is_terminal and _is_colour_wanted()

    @property
    def width(self) -> int:
        # Windows says that NUL is a terminal, but fails when asked for its size.
        with suppress(OSError):
            if self.is_terminal:
                columns = os.get_terminal_size(self.stream.fileno()).columns
                return min(columns or DEFAULT_WIDTH, GREATEST_WIDTH)
        return DEFAULT_WIDTH

    def write(self, text: str = "", *, flush: bool = False) -> None:
        """Write text exactly as it is. The caller must have made it safe."""
        try:
            self.stream.write(text)
            if flush:
                self.stream.flush()
        except OSError as error:
            raise OutputError(error) from None

    def say(
        self,
        text: str = "",
        style: str = "",
        *,
        number: int | None = None,
        lead: Cell = ("", ""),
        indent: int = 0,
        hang: int | None = None,
        wrap: bool = True,
    ) -> None:
        """Print a paragraph, after an entry's `number` and a `lead` label if they are given.

        If the text wraps, its later lines start at the column `hang`, or else beneath its start.
        """
        entry = f"#{number} " if number else ""
        label, label_style = lead
        label = visible(label)
        prefix = " " * indent + self._styled(entry, "cyan") + self._styled(label, label_style)
        prefix_width = indent + len(entry) + display_width(label)
        if hang is None:
            hang = prefix_width
        lines: Iterable[str] = [visible(text)]
        if wrap:
            lines = _wrapped(visible(text), self.width - prefix_width, self.width - hang)
        for line in lines:
            self.write((prefix + self._styled(line, style)).rstrip(" ") + "\n")
            prefix = " " * hang

    def flow(
        self, cells: Iterable[Cell], *, indent: int = 0, hang: int | None = None, gap: int = 2
    ) -> None:
        """Print cells side by side, `gap` columns apart.

        A cell that does not fit starts another line, at the column `hang` or else at `indent`.
        """
        width = self.width
        line = " " * indent
        line_width = indent
        is_empty = True
        for text, style in cells:
            text = visible(text)
            if not is_empty and line_width + gap + display_width(text.rstrip()) > width:
                self.write(line.rstrip() + "\n")
                line_width = indent if hang is None else hang
                line = " " * line_width
                is_empty = True
            spaces = 0 if is_empty else gap
            line += " " * spaces + self._styled(text, style)
            line_width += spaces + display_width(text)
            is_empty = False
        if not is_empty:
            self.write(line.rstrip() + "\n")

    def json(self, value: Any) -> None:
        """Print a value as JSON. An iterator inside a dict is printed as it is read."""
        from ledger.reports.json_text import json_pieces

        pieces = json_pieces(value)
        while batch := "".join(islice(pieces, JSON_BATCH)):
            self.write(batch)

    def _styled(self, text: str, style: str) -> str:
        if not (self._uses_colour and style and text):
            return text
        codes = ";".join(ANSI_CODES[name] for name in style.split())
        return f"\x1b[{codes}m{text}\x1b[0m"


def _is_colour_wanted() -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    if os.name == "nt":
        # Windows Terminal sets this variable. The older console would print the codes as text.
        return "WT_SESSION" in os.environ
    return os.environ.get("TERM") != "dumb"


def _wrapped(text: str, first_width: int, later_width: int) -> Iterator[str]:
    """Split text into lines, breaking only at spaces and allowing for wide letters."""
    if display_width(text) <= first_width:
        yield text
        return
    room = first_width
    words: list[str] = []
    next_column = 0  # where another word would start on this line
    for word in text.split(" "):
        word_width = display_width(word)
        if words and next_column + word_width > room:
            yield " ".join(words)
            room = later_width
            words = []
            next_column = 0
        words.append(word)
        next_column += word_width + 1
    yield " ".join(words)
