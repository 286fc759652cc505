"""The cells of a CSV file, or of one tab of a workbook, as text."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from ledger.core.refusals import Refusal

MAX_ROWS = 2_000_000
MAX_COLUMNS = 256

# What a spreadsheet shows when a formula fails, such as #N/A, #REF! or #DIV/0!.
ERROR_VALUE = re.compile(r"#N/A|#[A-Z/0]+[!?]")
# A cell in a column of row numbers, such as #12, or that column's header, which is a lone #.
ROW_NUMBER = re.compile(r"#\d*")


class Row(NamedTuple):
    line: int  # counted from 1, as the user sees it
    cells: list[str]


class Sheet(Struct):
    """A sheet's rows, without the empty ones. Only a workbook fills in the fields after `rows`.

    Lines are counted from 1, and columns from 0.
    """

    name: str
    rows: list[Row]
    hidden: bool = False
    hidden_lines: set[int] = set()
    hidden_columns: set[int] = set()
    # (line, column) -> the text of a merged cell that starts higher up and covers this cell
    merged_text: dict[tuple[int, int], str] = {}
    # The (line, column) of each formula that was saved without its value.
    uncalculated: set[tuple[int, int]] = set()


def clean_cells(cells: list[str]) -> list[str]:
    """Collapse the white space in each cell, and remove the empty cells at the end of the row."""
    cleaned = [" ".join(cell.split()) for cell in cells]
    while cleaned and not cleaned[-1]:
        cleaned.pop()
    return cleaned


def is_comment(cells: Sequence[str]) -> bool:
    """Return whether a row starts with a # that is not part of an error value or a row number."""
    first = cells[0]
    if not first.startswith("#") or ERROR_VALUE.fullmatch(first):
        return False
    return not (len(cells) > 1 and ROW_NUMBER.fullmatch(first))


def too_many_rows(file: str) -> Refusal:
    return Refusal(f"{file} has over {MAX_ROWS:,} rows.", "Split it into smaller files.")
