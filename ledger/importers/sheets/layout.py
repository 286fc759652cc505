"""The layout of a table of rolls: which column holds what."""

from collections.abc import Sequence
from typing import NamedTuple

from ledger.core.text import listed
from ledger.importers.sheets.columns import Column
from ledger.importers.sheets.secrecy import SecrecyColumn


class ResultColumn(NamedTuple):
    """A column of faces or totals."""

    column: Column
    field: str  # one of `RESULT_FIELDS`
    sides: int | None = None  # the size of the die, if the header gives it
    # True if the header is a vague word such as "Result". The cell is then read as a total in any
    # row whose formula has a modifier, such as d20+5.
    is_ambiguous: bool = False
    # If each column holds separate rolls, this is the roller or the label that the header gives.
    roll_name: str = ""


class Layout(NamedTuple):
    headers: list[str]  # without the empty ones
    details: dict[str, Column]  # field -> its column, for fields other than results, such as "who"
    results: list[ResultColumn]
    secrecy: Sequence[SecrecyColumn] = ()
    sides: int | None = None  # the size of the die, where neither a header nor a row gives it
    has_separate_rolls: bool = False  # each result in a row is a roll of its own
    is_guessed: bool = False  # the results were taken for rolls only because they are numbers
    faces_are_confirmed: bool = False  # the user chose the columns of faces with --column
    notes: Sequence[str] = ()  # for the report of the import

    def columns_read(self) -> list[tuple[Column, str]]:
        """Return each column that is read, with its field, from left to right."""
        pairs = [(column, field) for field, column in self.details.items()]
        pairs += [(result.column, result.field) for result in self.results]
        pairs += [(secrecy.column, "secret") for secrecy in self.secrecy]
        return sorted(pairs, key=lambda pair: (pair[0].index, pair[1]))

    def describe(self, unread: Sequence[Column]) -> list[str]:
        """Return the notes that tell the user how the columns were read, and which were not."""
        assignments = ", ".join(f"{field}={column.title}" for column, field in self.columns_read())
        notes = [f"Columns: {assignments}."]
        if any(result.roll_name for result in self.results):
            field = self.results[0].field
            note = f"Each column of {field}s was read as separate rolls, named after its header."
            if self.is_guessed and field == "total":
                note += " If they are faces, add --die."
            notes.append(note)
        if titles := [column.title for column in unread if column.header or column.cells]:
            notes.append(f"Not read: {listed(titles)}.")
        return notes
