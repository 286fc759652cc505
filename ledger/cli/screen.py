"""The one way out to the terminal, so that no one's text can reach it raw."""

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
from ledger.reports.json_text import json_pieces

WIDTH = 80
# JSON is written this many pieces at a time.
JSON_BATCH = 256
STYLES = {
    "bold": "1",
    "dim": "2",
    "red": "31",
    "green": "32",
    "yellow": "33",
    "magenta": "35",
    "cyan": "36",
}
# For a console or a pipe whose encoding lacks them.
PLAIN = {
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
}
PLAIN |= dict(zip("▁▂▃▄▅▆▇", "_.:-=+*", strict=True))

Cell = tuple[str, str]  # text and style


class OutputError(Exception):
    """The output could not be written."""

    def __init__(self, error: OSError) -> None:
        super().__init__(error.strerror)
        # The reader, such as `head`, has had enough. Windows calls that an invalid argument.
        self.unwanted = error.errno in (errno.EPIPE, errno.EINVAL)


def prepare_streams() -> None:
    """They may be closed, or in an encoding that lacks some of the text."""

    def spelled(error: UnicodeError) -> tuple[str, int]:
        assert isinstance(error, UnicodeEncodeError)
        text = error.object[error.start : error.end]
        return "".join(PLAIN.get(c) or c.encode("unicode_escape").decode() for c in text), error.end

    codecs.register_error("ledger", spelled)
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode, encoding="utf-8"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="ledger")


def display_width(text: str) -> int:
    if text.isascii():  # as nearly all of a long log is, where counting would be most of the time
        return len(text)
    return sum(
        0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF")
        for c in text
    )


def padded(text: str, width: int) -> str:
    return text + " " * (width - display_width(visible(text)))


class Screen:
    def __init__(self, stream: TextIO) -> None:
        self.stream = stream
        self.is_terminal = stream.isatty()
        capable = (
            "WT_SESSION" in os.environ if os.name == "nt" else os.environ.get("TERM") != "dumb"
        )
        self._colour = self.is_terminal and capable and not os.environ.get("NO_COLOR")

    @property
    def width(self) -> int:
        # Windows says that NUL is a terminal, but gives it no size.
        with suppress(OSError):
            if self.is_terminal:
                return min(os.get_terminal_size(self.stream.fileno()).columns or WIDTH, 100)
        return WIDTH

    def write(self, text: str = "", *, flush: bool = False) -> None:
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
        """Print text after an entry's number and a lead, if they are given.

        If the text wraps, its later lines start at the column `hang`, or else beneath its start.
        """
        entry, label = f"#{number} " if number else "", visible(lead[0])
        start = " " * indent + self._styled(entry, "cyan") + self._styled(label, lead[1])
        used = indent + len(entry) + display_width(label)
        hang = used if hang is None else hang
        for line in (
            _wrapped(visible(text), self.width - used, self.width - hang)
            if wrap
            else (visible(text),)
        ):
            self.write((start + self._styled(line, style)).rstrip(" ") + "\n")
            start = " " * hang

    def flow(
        self, cells: Iterable[Cell], *, indent: int = 0, hang: int | None = None, gap: int = 2
    ) -> None:
        """Print cells side by side, going on to another line when one does not fit."""
        line, used, fresh, width = " " * indent, indent, True, self.width
        for text, style in cells:
            text = visible(text)
            if not fresh and used + gap + display_width(text.rstrip()) > width:
                self.write(line.rstrip() + "\n")
                used = indent if hang is None else hang
                line, fresh = " " * used, True
            space = 0 if fresh else gap
            line += " " * space + self._styled(text, style)
            used, fresh = used + space + display_width(text), False
        if not fresh:
            self.write(line.rstrip() + "\n")

    def json(self, value: Any) -> None:
        pieces = json_pieces(value)
        while batch := "".join(islice(pieces, JSON_BATCH)):
            self.write(batch)

    def _styled(self, text: str, style: str) -> str:
        if not (self._colour and style and text):
            return text
        return f"\x1b[{';'.join(STYLES[name] for name in style.split())}m{text}\x1b[0m"


def _wrapped(text: str, width: int, later_width: int) -> Iterator[str]:
    """Break at spaces only, counting wide letters as two columns."""
    if display_width(text) <= width:
        yield text
        return
    line: list[str] = []
    used = -1
    for word in text.split(" "):
        if line and used + 1 + display_width(word) > width:
            yield " ".join(line)
            line, used, width = [], -1, later_width
        line.append(word)
        used += 1 + display_width(word)
    yield " ".join(line)
