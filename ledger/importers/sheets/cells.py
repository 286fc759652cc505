"""A spreadsheet's cells as text, and those of a CSV or TSV file."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from msgspec import Struct

from ledger.core.refusals import Refusal
from ledger.importers.model import Options
from ledger.importers.sheets.headers import HEADER_WITHIN, known_in

DELIMITERS = ",;\t|"
MOST_ROWS = 2_000_000

Row = tuple[int, list[str]]


class Sheet(Struct):
    name: str
    rows: list[Row]  # with their line numbers; empty ones are left out
    hidden: bool = False
    hidden_lines: set[int] = set()
    hidden_columns: set[int] = set()
    merged: dict[tuple[int, int], str] = {}  # by line and column, the text that reaches down to it
    unsaved: set[tuple[int, int]] = set()  # formulas that were never worked out


def from_text(file: str, text: str, options: Options) -> list[Sheet]:
    if text.count("\n") > MOST_ROWS:
        raise too_many(file)
    # Excel's own hint, on a line of its own.
    if hint := re.match(r'"?sep=(.)"?.*', text, re.IGNORECASE):
        return [Sheet("", list(_rows(file, text[hint.end() :], hint[1])))]

    def fit(delimiter: str) -> tuple[int, int]:
        start: list[list[str]] = []
        # A fault further down is reported once the delimiter is chosen.
        with suppress(Refusal):
            for _, cells in islice(_rows(file, text, delimiter), HEADER_WITHIN):
                if cells[0][:1] != "#" or len(cells) > 1:
                    start.append(cells)
        return max((known_in(cells, options) for cells in start), default=0), sum(
            len(cells) > 1 for cells in start
        )

    return [Sheet("", list(_rows(file, text, max(DELIMITERS, key=fit))))]


def _rows(file: str, text: str, delimiter: str) -> Iterator[Row]:
    reader, line = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True), 1
    try:
        for cells in reader:
            # A quote that is never closed would swallow the rest of the file without a word.
            if reader.line_num > line and not _closes(text, cells[-1]):
                raise csv.Error("a quote is never closed")
            if filled := tidy(cells):
                yield line, filled
            line = reader.line_num + 1
    except csv.Error as error:
        raise Refusal(
            f"{file}:{line}: this is not sound CSV ({error}).",
            "Mend that line, or save it as .xlsx.",
        ) from None


def _closes(text: str, last_cell: str) -> bool:
    return "\n" not in last_cell or not text.endswith('"' + last_cell.replace('"', '""'))


def tidy(cells: list[str]) -> list[str]:
    filled = [" ".join(cell.split()) for cell in cells]
    while filled and not filled[-1]:
        filled.pop()
    return filled


def is_comment(cells: Sequence[str]) -> bool:
    """A lone # heads a column of row numbers, and #N/A or #REF! is a spreadsheet's error."""
    first = cells[0]
    return first.startswith("#") and not (
        re.fullmatch(r"#N/A|#[A-Z/0]+[!?]", first) or (cells[1:] and re.fullmatch(r"#\d*", first))
    )


def too_many(file: str) -> Refusal:
    return Refusal(f"{file} has over {MOST_ROWS:,} rows.", "Split it into smaller files.")
