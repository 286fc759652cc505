"""Finds the table in a sheet, and reads its rolls.

The table may be under a header, or have no header, or be only a list of numbers.
"""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ledger.core.refusals import Refusal
from ledger.core.text import quoted
from ledger.importers import file_kinds
from ledger.importers.model import AmbiguousTable, Choice, Episode, FileContents, Options, Roll
from ledger.importers.sheets import cell_values, headers, number_list
from ledger.importers.sheets.guess_layout import guess_layout
from ledger.importers.sheets.layout import Layout
from ledger.importers.sheets.rows import read_rolls
from ledger.importers.sheets.sheet import Row, Sheet, is_comment

# A preview shows this many rolls, and reads only this many rows to find them.
ROLLS_IN_PREVIEW = 3
ROWS_IN_PREVIEW = 4 * headers.ROWS_TO_SEARCH


class Table(NamedTuple):
    layout: Layout
    contents: FileContents


def read(file: str, sheet: Sheet, default_episode: Episode, options: Options) -> Table:
    """Read a sheet. If it can be read in several ways, refuse with a preview of each of them."""
    try:
        return _read_table(file, sheet, default_episode, options)
    except AmbiguousTable as question:
        top = replace(sheet, rows=sheet.rows[:ROWS_IN_PREVIEW])
        hints = [_hint_for_choice(top, options, choice) for choice in question.choices]
        raise Refusal(question.cause, *hints) from None


def preview(rolls: Sequence[Roll]) -> str:
    """Describe the first few rolls, for use in a message."""
    return "; ".join(roll.summary() for roll in rolls[:ROLLS_IN_PREVIEW])


def _hint_for_choice(sheet: Sheet, options: Options, choice: Choice) -> str:
    """Return the options to type for a choice, with the first rolls that they would give."""
    arguments = [f"--column {quoted(f'{field}={column}')}" for field, column in choice.columns]
    if choice.die:
        arguments.append(f"--die d{choice.die}")
    options_with_choice = options._replace(
        die=choice.die or options.die, columns=options.columns + choice.columns
    )
    try:
        table = _read_table("", sheet, Episode(), options_with_choice)
    except Refusal:
        return f"Try {' '.join(arguments)}."
    return f"With {' '.join(arguments)}: {preview(table.contents.rolls)}."


def _read_table(file: str, sheet: Sheet, default_episode: Episode, options: Options) -> Table:
    layout, body = _find_layout_and_body(file, sheet, options)
    return Table(layout, read_rolls(file, sheet, layout, body, default_episode))


def _find_layout_and_body(file: str, sheet: Sheet, options: Options) -> tuple[Layout, list[Row]]:
    rows = [row for row in sheet.rows if not is_comment(row.cells)]
    if not rows:
        return Layout(headers=[], details={}, results=[]), []

    header_index = _find_header(file, rows, options)
    if header_index is None:
        if number_list.is_number_list(rows) and number_list.is_allowed_by(options):
            return number_list.as_table(file, rows, options)
        return guess_layout(file, [], rows, options, set()), sheet.rows

    header = rows[header_index]
    # The body keeps its comments, so that the report can list them as skipped.
    body = [row for row in sheet.rows if row.line > header.line]
    layout = guess_layout(file, header.cells, body, options, sheet.hidden_columns)
    if header_index > 0:
        note = f"The header is on line {header.line}. Nothing above it was read."
        layout = layout._replace(notes=[*layout.notes, note])
    return layout, body


def _find_header(file: str, rows: Sequence[Row], options: Options) -> int | None:
    """Return the index of the header row, or None if the table has no header.

    The header is the row with the most known words, or else the row just above the first numbers.
    """
    top_rows = [row.cells for row in rows[: headers.ROWS_TO_SEARCH]]
    known_counts = [headers.count_known_headers(cells, options) for cells in top_rows]
    if any(known_counts):
        best = known_counts.index(max(known_counts))
        return best + 1 if _is_heading_over_header(top_rows, best) else best

    numeric = [index for index, cells in enumerate(top_rows) if _has_result(cells)]
    if numeric and len(numeric) >= (len(top_rows) - numeric[0]) / 2:
        return _find_header_above_numbers(top_rows, numeric, options)

    # There are few numbers, if any. It is still a table if most rows are as wide as the first.
    width = len(top_rows[0])
    if width > 1 and sum(len(cells) == width for cells in top_rows) > len(top_rows) / 2:
        return 0
    raise file_kinds.unsupported_file(
        file, "text with no table of rolls in it", file_kinds.SEE_IMPORT_HELP
    )


def _is_heading_over_header(rows: list[list[str]], index: int) -> bool:
    """Return whether a row is a lone word, such as "Results", above a wider row of words."""
    if len(rows[index]) > 1 or index + 1 == len(rows):
        return False
    row_below = rows[index + 1]
    return len(row_below) > 1 and not _has_result(row_below)


def _find_header_above_numbers(
    rows: list[list[str]], numeric: list[int], options: Options
) -> int | None:
    """Return the index of the header above the first of the `numeric` rows, if it has one."""
    above = numeric[0] - 1
    while above > 0 and all(map(cell_values.is_blank, rows[above])):
        above -= 1
    if above < 0:
        return None
    if not number_list.is_allowed_by(options):
        return above
    # A list of numbers may have a title, and a comma splits a title into cells. The row counts as
    # a header only if it is about as wide as the numbers.
    width = max(len(rows[index]) for index in numeric)
    return above if max(1, width / 2) < len(rows[above]) <= width else None


def _has_result(cells: list[str]) -> bool:
    return any(map(cell_values.is_result, cells))
