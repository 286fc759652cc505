"""Finds the header of a CSV file, and reads each row under it as an entry."""

import csv
import io
from collections.abc import Iterator

from ledger.core.refusals import Refusal
from ledger.games.daggerheart.importers import srd_and_daggerforge
from ledger.kit.importing.budget import Budget, OverBudget
from ledger.kit.importing.records import BadField, Record, key_of

DELIMITERS = ",;\t|"
HEADER_WITHIN = 8_000  # characters

Row = tuple[int, list[str]]


def records(text: str, budget: Budget) -> Iterator[Record]:
    budget.spend("CSV files")
    start = text[:HEADER_WITHIN]
    for delimiter in filter(start.__contains__, DELIMITERS):
        top, header = _header(start, delimiter, budget)
        if kind := srd_and_daggerforge.kind_of(header):
            budget.spend("CSV cells", text.count(delimiter))
            labels = _distinct(header)
            for line, cells in _rows(text, delimiter, budget):
                if line > top and cells != header and key_of(cells[0]) != "total":
                    budget.spend("CSV cells", max(0, len(labels) - len(cells)))
                    yield _record(kind, line, labels, cells)
            return


def _header(start: str, delimiter: str, budget: Budget) -> Row:
    try:
        for line, cells in _rows(start, delimiter, budget):
            budget.spend("CSV cells", len(cells))
            if len(cells) <= srd_and_daggerforge.MOST_FIELDS and srd_and_daggerforge.kind_of(cells):
                return line, cells
    except OverBudget:
        raise
    except Refusal:
        # With the wrong delimiter, quotes seem to be in the wrong places.
        pass
    return 0, []


def _distinct(header: list[str]) -> list[str]:
    """Number each column whose header is empty or repeated, so that it hides no other."""
    return [
        label if label and label not in header[:at] else f"column {at + 1} {label}".strip()
        for at, label in enumerate(header)
    ]


def _rows(text: str, delimiter: str, budget: Budget) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            budget.spend("objects, lists and rows")
            if "".join(cells).strip() and not (
                cells[0].startswith(("#", "```")) and not any(cells[1:])
            ):
                yield line, [cell.strip() for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        raise Refusal(f"line {line} is not sound CSV ({error}).") from None


def _record(kind: str, line: int, labels: list[str], cells: list[str]) -> Record:
    entry = dict.fromkeys(labels, "") | dict(zip(labels, cells, strict=False))
    # A first column without a header numbers the rows.
    entry.pop("column 1", None)
    record = srd_and_daggerforge.record(kind, f"line {line}", entry)
    if any(cells[len(labels) :]):
        fault = BadField(f"column {len(cells)}", "it has no header.", "Quote any cell with commas.")
        return record._replace(fault=fault)
    return record
