"""Recognises the columns that say who may see a roll, such as Whispered or Visibility."""

import re
from typing import NamedTuple

from ledger.importers.sheets import cell_values
from ledger.importers.sheets.columns import Column

# "Yes" means secret under a SECRET_HEADER, and public under a PUBLIC_HEADER. Under an
# AUDIENCE_HEADER, each cell says who may see the roll.
SECRET_HEADER = re.compile(
    r"secret|hidden|private|whisper|blind|\b(?:gm|dm) (?:only|roll)\b|\bto gm\b"
)
PUBLIC_HEADER = re.compile(r"(?:is )?(?:public|visible|shown)(?: .*)?")
AUDIENCE_HEADER = re.compile(r"visibility|audience|privacy|secrecy|(?:roll|message) ?mode|seen by")
# Cells that mean "public" under any of those headers.
ALWAYS_PUBLIC = {
    "public",
    "publicroll",
    "public roll",
    "roll",
    "all",
    "everyone",
    "open",
    "visible",
}


class SecrecyColumn(NamedTuple):
    column: Column
    public_values: set[str]

    def hides(self, cell: str) -> bool:
        """Return whether a cell makes its roll secret. To be safe, any unknown word does."""
        return cell.lower() not in self.public_values


def as_secrecy_column(column: Column, *, is_chosen: bool) -> SecrecyColumn | None:
    """Return how to read a column that says who may see a roll, or None for any other column.

    `is_chosen` is whether the user named the column with --column secret=HEADER.
    """
    # A column such as "Private notes" holds notes, and does not make its rolls secret.
    if "note" in column.name and not is_chosen:
        return None
    if PUBLIC_HEADER.fullmatch(column.name):
        public_values = set(cell_values.YES)
        # An empty cell is public only if the column says "no" elsewhere. Otherwise the column has
        # only ticks, and an empty cell means "not public".
        if any(cell.lower() in cell_values.NO for cell in column.cells):
            public_values.add("")
    elif AUDIENCE_HEADER.fullmatch(column.name):
        public_values = {"", "players", "party", "table"}
    elif is_chosen or SECRET_HEADER.search(column.name):
        # "[]" is an empty list of the people who were whispered to.
        public_values = cell_values.NO | {"", "[]"}
    else:
        return None
    return SecrecyColumn(column, public_values | ALWAYS_PUBLIC)
