"""A table's layout while it is being guessed: which columns have a field so far."""

from collections.abc import Sequence

from ledger.core.refusals import Refusal
from ledger.core.text import listed, shortened
from ledger.importers.model import Options
from ledger.importers.sheets import cell_values, headers
from ledger.importers.sheets.column_options import chosen_columns
from ledger.importers.sheets.columns import Column
from ledger.importers.sheets.headers import RESULT_FIELDS
from ledger.importers.sheets.layout import ResultColumn
from ledger.importers.sheets.sheet import Row

# Limits on how much of the table a refusal quotes.
MAX_CELLS_QUOTED = 12
MAX_CELL_LENGTH = 30


class DraftLayout:
    """The state that the steps in `guess_layout` and `guess_results` share."""

    def __init__(
        self, file: str, columns: list[Column], rows: Sequence[Row], options: Options
    ) -> None:
        self.file = file
        self.columns = columns
        self.rows = rows
        # field -> the columns that the user chose for it with --column
        self.chosen = chosen_columns(file, columns, options)
        self.unassigned = set(columns).difference(*self.chosen.values())
        # Columns that hold results, but are not yet known to be faces or totals.
        self.ambiguous: list[Column] = []
        # These four become the fields of the same names in the finished `Layout`.
        self.details: dict[str, Column] = {}
        self.results: list[ResultColumn] = []
        self.sides = options.die
        self.notes: list[str] = []

    def assign(self, column: Column, field: str, *, is_ambiguous: bool = False) -> None:
        """Assign a field to a column. Only a result field can have more than one column."""
        self.unassigned.discard(column)
        if field in RESULT_FIELDS:
            sides = headers.die_size(column.header) if field == "face" else None
            self.results.append(ResultColumn(column, field, sides, is_ambiguous))
        else:
            self.details.setdefault(field, column)

    def unassigned_columns(self) -> list[Column]:
        return [column for column in self.columns if column in self.unassigned]

    def unassigned_numeric_columns(self) -> list[Column]:
        columns = self.unassigned_columns()
        return [column for column in columns if column.mostly(cell_values.is_result)]

    def unassigned_text_columns(self) -> list[Column]:
        columns = [column for column in self.unassigned_columns() if column.cells]
        return [column for column in columns if not column.mostly(cell_values.is_result)]

    def has_result(self, *fields: str) -> bool:
        return any(result.field in fields for result in self.results)

    def knows_die(self) -> bool:
        """Return whether --die or a column says which die was rolled."""
        return bool(self.sides) or "die" in self.details or "is-d20" in self.details

    def no_results_refusal(self) -> Refusal:
        top_row = [column.header for column in self.columns]
        if self.rows and not any(top_row):
            top_row = self.rows[0].cells
        quoted_cells = listed(
            shortened(cell, MAX_CELL_LENGTH) for cell in top_row[:MAX_CELLS_QUOTED] if cell
        )
        return Refusal(
            f"{self.file} has no column that is clearly the results. Its top row is: "
            f"{quoted_cells}.",
            "Name its columns by header or number, as in --column who=1 --column total=2, "
            "or --column face=2 --die d20.",
        )
