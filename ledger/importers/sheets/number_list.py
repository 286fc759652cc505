"""Reads a sheet that is only a list of numbers, with no header. Each number is one roll."""

import re
from collections.abc import Sequence

from ledger.importers.model import AmbiguousTable, Choice, Options
from ledger.importers.sheets import cell_values
from ledger.importers.sheets.columns import Column, likely_die
from ledger.importers.sheets.layout import Layout, ResultColumn
from ledger.importers.sheets.sheet import Row

# What --column calls the numbers of such a list, as in --column total=all.
ALL = "all"
ROWS_TO_GUESS_THE_DIE = 200
# In fewer rows than these, faces could look like row numbers, or like sums, by chance.
MIN_ROWS_FOR_ROW_NUMBERS = 3
MIN_ROWS_FOR_SUMS = 4


def is_allowed_by(options: Options) -> bool:
    """Return whether the sheet may be read as a list. It may not if --column names a column."""
    return options.columns in ((), (("face", ALL),), (("total", ALL),))


def is_number_list(rows: Sequence[Row]) -> bool:
    """Return whether at least half of the rows hold nothing but numbers."""
    numeric_rows = sum(
        all(cell_values.is_result(cell) for cell in row.cells if cell) for row in rows
    )
    return numeric_rows > 0 and numeric_rows >= len(rows) / 2


def as_table(file: str, rows: Sequence[Row], options: Options) -> tuple[Layout, list[Row]]:
    """Return the layout and the rows of a table with one column, and one number in each row."""
    field = options.columns[0][0] if options.columns else "face"
    if field == "face" and options.die is None:
        top_cells = (cell for row in rows[:ROWS_TO_GUESS_THE_DIE] for cell in row.cells)
        raise AmbiguousTable(
            f"{file} does not say whether its numbers are faces or totals, or of which die.",
            Choice(die=likely_die(top_cells)),
            Choice(columns=(("total", ALL),)),
        )
    notes = []
    if _starts_with_row_numbers(rows):
        rows = [Row(line, cells[1:]) for line, cells in rows]
        notes.append("The first column numbers the rows, so it was not read as faces.")
    if _ends_with_sums(rows):
        rows = [Row(line, cells[:-1]) for line, cells in rows]
        notes.append("The last column adds up the others, so it was not read as faces.")
    layout = Layout(
        headers=[ALL],
        details={},
        results=[ResultColumn(Column(0, ALL, []), field)],
        sides=options.die,
        is_guessed=True,
        faces_are_confirmed=bool(options.columns),
        notes=notes,
    )
    return layout, [
        Row(line, [number]) for line, cells in rows for number in _split(cells, options.die)
    ]


def _starts_with_row_numbers(rows: Sequence[Row]) -> bool:
    if len(rows) < MIN_ROWS_FOR_ROW_NUMBERS:
        return False
    first_number = _number(rows[0].cells[0])
    return all(
        len(row.cells) > 1 and _number(row.cells[0]) == expected
        for expected, row in enumerate(rows, first_number)
    )


def _ends_with_sums(rows: Sequence[Row]) -> bool:
    """Return whether every row ends with the sum of two or more numbers before it."""
    if len(rows) < MIN_ROWS_FOR_SUMS:
        return False
    return all(
        len(cells) > 2 and _number(cells[-1]) == sum(map(_number, cells[:-1])) for _, cells in rows
    )


def _number(cell: str) -> int:
    return cell_values.whole_number(cell) or 0


def _split(cells: list[str], sides: int | None) -> list[str]:
    """Return the text of each roll in a row. One cell may hold several, as in "3 14 20"."""
    # "17,0" is a number with a decimal comma, which was split in two. But a d10 does have a 0.
    if len(cells) == 2 and cells[1] in ("0", "00") and sides != 10:
        cells = cells[:1]
    rolls = []
    for cell in cells:
        if cell_values.LIST_OF_FACES.fullmatch(cell):
            rolls += re.findall(r"\d+", cell)
        elif cell:
            rolls.append(cell)
    return rolls
