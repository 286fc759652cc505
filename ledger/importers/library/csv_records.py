"""Parses a CSV file for the library: finds the header, and turns each later row into a record.

A `Record` is one item, such as a weapon, before validation. The game's `LibraryReader` recognizes
the header and builds the records. `Budget.spend` counts the work done, and raises `OverBudget` when
the files take too much.
"""

import csv
import io
from collections.abc import Iterator
from typing import Any, NamedTuple

from ledger.core.refusals import Refusal
from ledger.kit.importing import BadField, Budget, LibraryReader, Record, key_of
from ledger.kit.importing.budget import OverBudget

DELIMITERS = ",;\t|"
HEADER_WITHIN = 8_000  # how many characters at the start are searched for the header
MOST_COLUMNS = 200


class Header(NamedTuple):
    kind: str
    delimiter: str
    line: int
    cells: list[str]


def records(text: str, reader: LibraryReader[Any], budget: Budget) -> Iterator[Record]:
    budget.spend("CSV files")
    header = _find_header(text[:HEADER_WITHIN], reader, budget)
    if header is None:
        return
    budget.spend("CSV cells", text.count(header.delimiter))
    labels = _distinct_labels(header.cells)
    for line, cells in _rows(text, header.delimiter, budget):
        if line <= header.line or cells == header.cells or key_of(cells[0]) == "total":
            continue
        # Padding a short row with empty cells takes time, so charge those to the budget too.
        budget.spend("CSV cells", max(0, len(labels) - len(cells)))
        row = dict.fromkeys(labels, "") | dict(zip(labels, cells, strict=False))
        # A first column with no header is assumed to hold row numbers, so drop it.
        row.pop("column 1", None)
        record = reader.from_csv(header.kind, f"line {line}", row)
        if any(cells[len(labels) :]):
            column = f"column {len(cells)}"
            record.fault = BadField(column, "it has no header.", "Quote any cell with commas.")
        yield record


def _find_header(start: str, reader: LibraryReader[Any], budget: Budget) -> Header | None:
    """Try each delimiter, and return the first row that the game recognizes as a header."""
    for delimiter in DELIMITERS:
        if delimiter not in start:
            continue
        try:
            for line, cells in _rows(start, delimiter, budget):
                budget.spend("CSV cells", len(cells))
                if len(cells) <= MOST_COLUMNS and (kind := reader.kind_of_header(cells)):
                    return Header(kind, delimiter, line, cells)
        except OverBudget:
            raise
        except Refusal:
            # A wrong delimiter can make valid quoting fail to parse, so try the next delimiter.
            continue
    return None


def _distinct_labels(header: list[str]) -> list[str]:
    """Return a unique key for each column. An empty or repeated header gets "column N" first."""
    labels = []
    for index, label in enumerate(header):
        if label and label not in header[:index]:
            labels.append(label)
        else:
            labels.append(f"column {index + 1} {label}".strip())
    return labels


def _rows(text: str, delimiter: str, budget: Budget) -> Iterator[tuple[int, list[str]]]:
    """Yield the line number and the cells of each row that is not blank or a comment."""
    rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in rows:
            budget.spend("objects, lists and rows")
            if "".join(cells).strip() and not _is_comment(cells):
                yield line, [cell.strip() for cell in cells]
            line = rows.line_num + 1
    except csv.Error as error:
        raise Refusal(f"line {line} is not valid CSV ({error}).") from None


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith(("#", "```")) and not any(cells[1:])
