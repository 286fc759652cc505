"""Splits a table into columns, and answers questions about the cells of a column."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from ledger.core.refusals import Refusal
from ledger.importers.sheets import cell_values
from ledger.importers.sheets.headers import normalize
from ledger.importers.sheets.sheet import MAX_COLUMNS, Row

# A column is judged by at most this many of its cells.
SAMPLE_SIZE = 2_000
# A column numbers the rows if at least this share of its cells are one more than the cell above.
ROW_NUMBER_SHARE = 0.8
# It takes at least this many low numbers to suggest a die smaller than a d20.
NUMBERS_TO_SUGGEST_A_SMALL_DIE = 4


class Column:
    def __init__(self, index: int, header: str, cells: list[str], *, is_unique: bool = True):
        self.index = index  # counted from 0
        self.header = header  # as it is in the file, or "" if there is none
        self.name = normalize(header)
        self.cells = cells  # without the blank ones
        # What to call the column in a message, and what to type for it after --column.
        self.title = header or f"column {index + 1}"
        self.option_value = header if self.name and is_unique else str(index + 1)

    @property
    def sample(self) -> list[str]:
        return self.cells[:SAMPLE_SIZE]

    def mostly(self, test: Callable[[str], bool]) -> bool:
        """Return whether there are cells, and at least half of them pass the test."""
        sample = self.sample
        return bool(sample) and sum(map(test, sample)) >= len(sample) / 2

    def holds_row_numbers(self) -> bool:
        """Return whether the cells count upwards, as in 1, 2, 3."""
        numbers = [cell_values.whole_number(cell) or 0 for cell in self.sample]
        steps_of_one = sum(below - above == 1 for above, below in pairwise(numbers))
        return steps_of_one >= max(2, ROW_NUMBER_SHARE * (len(numbers) - 1))

    def cell_in(self, cells: Sequence[str]) -> str:
        """Return this column's cell from a row, or "" if the row is too short to have one."""
        return cells[self.index] if self.index < len(cells) else ""

    def value_in(self, cells: Sequence[str]) -> str:
        """Return this column's cell from a row, or "" if it is a blank such as "n/a"."""
        cell = self.cell_in(cells)
        return "" if cell_values.is_blank(cell) else cell


def split_into_columns(file: str, headers: Sequence[str], rows: Sequence[Row]) -> list[Column]:
    """Return a column for each header, and for any cells that lie beyond the last header."""
    width = max([len(headers), *(len(row.cells) for row in rows)])
    if width > MAX_COLUMNS:
        raise Refusal(
            f"{file} has over {MAX_COLUMNS} columns.", "Put each roll in a row of its own."
        )
    columns = []
    for index in range(width):
        header = headers[index] if index < len(headers) else ""
        cells = (row.cells[index] for row in rows if index < len(row.cells))
        values = [cell for cell in cells if not cell_values.is_blank(cell)]
        columns.append(Column(index, header, values, is_unique=headers.count(header) == 1))
    return columns


def likely_die(cells: Iterable[str]) -> int:
    """Guess which die these cells are the faces of. The guess is only ever used in a hint."""
    numbers = [number for cell in cells for number in cell_values.numbers(cell)]
    highest = max(numbers, default=0)
    # Most logs are of a d20.
    has_enough = len(numbers) >= NUMBERS_TO_SUGGEST_A_SMALL_DIE
    sizes = (6, 8, 10, 12, 20, 100) if has_enough else (20, 100)
    return next((sides for sides in sizes if highest <= sides), 20)
