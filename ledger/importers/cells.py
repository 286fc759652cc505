"""A spreadsheet's cells as text, from CSV, TSV or xlsx."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from ledger.core import limits
from ledger.core.refusals import Refusal
from ledger.importers.columns import HEADER_WITHIN, known_in
from ledger.importers.found import Options

DELIMITERS = ",;\t|"
MOST_COLUMNS = 256
MOST_ROWS = 2_000_000
MOST_UNPACKED = 4 * limits.FILE_BYTES

Row = tuple[int, list[str]]


class Sheet(NamedTuple):
    name: str
    rows: list[Row]  # with their line numbers; empty ones are left out


def from_text(file: str, text: str, options: Options) -> list[Sheet]:
    if text.count("\n") > MOST_ROWS:
        raise _too_many(file)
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
            if tidy := _tidy(cells):
                yield line, tidy
            line = reader.line_num + 1
    except csv.Error as error:
        raise Refusal(
            f"{file}:{line}: this is not sound CSV ({error}).",
            "Mend that line, or save it as .xlsx.",
        ) from None


def _closes(text: str, last_cell: str) -> bool:
    return "\n" not in last_cell or not text.endswith('"' + last_cell.replace('"', '""'))


def _tidy(cells: list[str]) -> list[str]:
    tidy = [" ".join(cell.split()) for cell in cells[:MOST_COLUMNS]]
    while tidy and not tidy[-1]:
        tidy.pop()
    return tidy


def from_workbook(file: str, data: bytes) -> list[Sheet]:
    import openpyxl

    sheets, room = [], MOST_ROWS
    try:
        if (
            sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
            > MOST_UNPACKED
        ):
            raise Refusal(
                f"{file} unpacks to over {MOST_UNPACKED >> 20} MiB.", "Split it into smaller files."
            )
        with warnings.catch_warnings(action="ignore"):
            for tab in openpyxl.load_workbook(
                io.BytesIO(data), read_only=True, data_only=True
            ).worksheets:
                # A workbook may claim any size; only the cells that are there count.
                tab.reset_dimensions()
                rows = []
                for line, values in enumerate(tab.iter_rows(values_only=True), 1):
                    if (room := room - 1) < 0:
                        raise _too_many(file)
                    if cells := _tidy([_text(value) for value in values[:MOST_COLUMNS]]):
                        rows.append((line, cells))
                sheets.append(Sheet(tab.title, rows))
    except Refusal:
        raise
    # openpyxl passes on whatever its zip and XML parsers raise.
    except Exception as error:  # noqa: BLE001
        raise Refusal(
            f"{file} is not a readable .xlsx workbook ({error}).", "Save it again as .xlsx or .csv."
        ) from None
    return [sheet for sheet in sheets if sheet.rows]


def _text(value: object) -> str:
    if isinstance(value, datetime.timedelta):
        return str(value).rjust(8, "0")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def _too_many(file: str) -> Refusal:
    return Refusal(f"{file} has over {MOST_ROWS:,} rows.", "Split it into smaller files.")
