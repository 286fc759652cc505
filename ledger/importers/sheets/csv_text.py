"""Splits the text of a CSV or TSV file into cells, working out which delimiter it uses."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from ledger.core.refusals import Refusal
from ledger.importers.model import Options
from ledger.importers.sheets.headers import ROWS_TO_SEARCH, count_known_headers
from ledger.importers.sheets.sheet import MAX_ROWS, Row, Sheet, clean_cells, too_many_rows

# In order of preference.
DELIMITERS = ",;\t|"
# Excel's way to name the delimiter, on a first line of its own: sep=;
DELIMITER_LINE = re.compile(r'"?sep=(.)"?.*', re.IGNORECASE)


def from_text(file: str, text: str, options: Options) -> list[Sheet]:
    """Return the file's cells as a single sheet with no name."""
    if text.count("\n") > MAX_ROWS:
        raise too_many_rows(file)
    if delimiter_line := DELIMITER_LINE.match(text):
        delimiter = delimiter_line[1]
        text = text[delimiter_line.end() :]
    else:
        delimiter = max(DELIMITERS, key=lambda candidate: _score(file, text, candidate, options))
    return [Sheet("", list(_split_rows(file, text, delimiter)))]


def _score(file: str, text: str, delimiter: str, options: Options) -> tuple[int, int]:
    """Rate a delimiter by the known headers that it reveals, and then by the rows it splits."""
    top_rows: list[list[str]] = []
    # Invalid CSV is reported later, when the file is read with the delimiter that was chosen.
    with suppress(Refusal):
        for _, cells in islice(_split_rows(file, text, delimiter), ROWS_TO_SEARCH):
            is_comment = len(cells) == 1 and cells[0].startswith("#")
            if not is_comment:
                top_rows.append(cells)
    known_headers = max((count_known_headers(cells, options) for cells in top_rows), default=0)
    rows_split = sum(len(cells) > 1 for cells in top_rows)
    return known_headers, rows_split


def _split_rows(file: str, text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            # The csv module lets an unclosed quote swallow the rest of the file, with no error.
            spans_lines = reader.line_num > line
            if spans_lines and _has_unclosed_quote(text, cells[-1]):
                raise csv.Error("a quote is never closed")
            if cleaned := clean_cells(cells):
                yield Row(line, cleaned)
            line = reader.line_num + 1
    except csv.Error as error:
        raise Refusal(
            f"{file}:{line}: this line is not valid CSV ({error}).",
            "Fix that line, or save the file as .xlsx.",
        ) from None


def _has_unclosed_quote(text: str, cell: str) -> bool:
    """Return whether a cell of several lines runs from an opening quote to the end of the file."""
    return "\n" in cell and text.endswith('"' + cell.replace('"', '""'))
