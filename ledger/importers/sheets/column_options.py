"""Parses the user's --column FIELD=HEADER options, and builds such options for hints."""

from collections.abc import Iterable, Sequence

from ledger.core.refusals import Refusal
from ledger.core.text import listed
from ledger.importers.model import Choice, Options
from ledger.importers.sheets.columns import Column
from ledger.importers.sheets.headers import HEADERS, KNOWN_HEADERS, normalize
from ledger.mechanics.names import match

MAX_COLUMNS_LISTED = 30
# The most digits in a column's number. Python refuses to convert a very long string of digits.
MAX_DIGITS = 9


def chosen_columns(
    file: str, columns: Sequence[Column], options: Options
) -> dict[str, list[Column]]:
    """Return the columns that the user chose for each field."""
    chosen: dict[str, list[Column]] = {}
    for typed_field, typed_column in options.columns:
        field = _find_field(typed_field)
        chosen.setdefault(field, []).append(_find_column(file, columns, typed_column))
    return chosen


def column_choice(field: str, columns: Iterable[Column]) -> Choice:
    """Return the options that would choose these columns for a field."""
    return Choice(columns=tuple((field, column.option_value) for column in columns))


def _find_field(typed: str) -> str:
    """Find a field by one of its usual headers, by its name, or by a prefix of its name."""
    name = normalize(typed)
    if name == "roll":
        return "face"
    if name in KNOWN_HEADERS:
        return KNOWN_HEADERS[name].field
    return match(typed, HEADERS, "field")


def _find_column(file: str, columns: Sequence[Column], typed: str) -> Column:
    """Find a column by its header, or else by its number."""
    name = normalize(typed)
    for column in columns:
        if name and column.name == name:
            return column
    is_number = typed.isdecimal() and len(typed) <= MAX_DIGITS
    if is_number and 1 <= int(typed) <= len(columns):
        return columns[int(typed) - 1]
    titles = (column.title for column in columns[:MAX_COLUMNS_LISTED])
    raise Refusal(f"{file} has no column called {typed!r}.", f"Its columns are {listed(titles)}.")
