"""Finds the table in one tab or file: under a header, with none, or as a bare list of faces."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from ledger.core.refusals import Refusal
from ledger.core.text import quoted
from ledger.importers import file_kinds
from ledger.importers.model import Choice, Episode, FileContents, Options, Unsettled
from ledger.importers.sheets import cell_values, columns, headers
from ledger.importers.sheets.cells import Row, Sheet, is_comment
from ledger.importers.sheets.columns import Columns, Result
from ledger.importers.sheets.rows import Rows

SHOWN = 3
# What --column calls the numbers of a bare list.
ALL = "all"
# A preview needs only the top of a table.
PREVIEWED = 4 * headers.HEADER_WITHIN


class Table(NamedTuple):
    columns: Columns
    haul: FileContents


def read(file: str, sheet: Sheet, episode: Episode, options: Options) -> Table:
    try:
        return _read(file, sheet, episode, options)
    except Unsettled as unsettled:
        top = replace(sheet, rows=sheet.rows[:PREVIEWED])
        readings = (_reading(top, options, choice) for choice in unsettled.choices)
        raise Refusal(unsettled.cause, *readings) from None


def _reading(sheet: Sheet, options: Options, choice: Choice) -> str:
    typed = [f"--column {quoted('='.join(pair))}" for pair in choice.columns]
    typed += [f"--die d{choice.die}"] * bool(choice.die)
    chosen = options._replace(
        die=choice.die or options.die, columns=options.columns + choice.columns
    )
    with suppress(Refusal):
        rolls = _read("", sheet, Episode(), chosen).haul.rolls
        return f"With {' '.join(typed)}: {'; '.join(roll.gist() for roll in rolls[:SHOWN])}."
    return f"Try {' '.join(typed)}."


def _read(file: str, sheet: Sheet, episode: Episode, options: Options) -> Table:
    rows = [row for row in sheet.rows if not is_comment(row[1])]
    start = _header(file, rows, options) if rows else None
    if start is not None:
        line, top = rows[start]
        body = [row for row in sheet.rows if row[0] > line]
        found = columns.find(file, top, body, options, sheet.hidden_columns)
        if start:
            above = f"The header is on line {line}. Nothing above it was read."
            found = found._replace(notes=[*found.notes, above])
    elif not rows:
        found, body = Columns([], {}, []), []
    elif not (_is_bare(rows) and _is_for_all(options)):
        found, body = columns.find(file, [], rows, options, set()), sheet.rows
    else:
        found, body = _bare(file, rows, options)
    return Table(found, Rows(file, sheet, found, body).read(episode))


def _header(file: str, rows: Sequence[Row], options: Options) -> int | None:
    """The row with the most known words, or else the one just above the first numbers."""
    top = [cells for _, cells in rows[: headers.HEADER_WITHIN]]
    known = [headers.known_in(cells, options) for cells in top]
    if max(known):
        at = known.index(max(known))
        # A lone word over a wider row of words heads a group of columns.
        below = top[at + 1] if top[at + 1 :] and not top[at][1:] else []
        return at + (len(below) > 1 and not any(map(cell_values.is_result, below)))
    numeric = [at for at, cells in enumerate(top) if any(map(cell_values.is_result, cells))]
    if 2 * len(numeric) < len(top) - (numeric[0] if numeric else 0):
        if len(top[0]) > 1 and 2 * sum(len(cells) == len(top[0]) for cells in top) > len(top):
            return 0
        raise file_kinds.foreign(file, "text with no table of rolls in it", file_kinds.READS)
    above, width = numeric[0] - 1, max(len(top[at]) for at in numeric)
    while above > 0 and all(map(cell_values.is_blank, top[above])):
        above -= 1
    if above < 0 or not _is_for_all(options):
        return above if above >= 0 else None
    # Over a list of faces, a title with a comma in it is still a title.
    return above if max(1, width / 2) < len(top[above]) <= width else None


def _is_for_all(options: Options) -> bool:
    """Whether no single column has been named."""
    return options.columns in ((), (("face", ALL),), (("total", ALL),))


def _is_bare(rows: Sequence[Row]) -> bool:
    bare = sum(all(map(cell_values.is_result, filter(None, cells))) for _, cells in rows)
    return bool(bare) and 2 * bare >= len(rows)


def _bare(file: str, rows: Sequence[Row], options: Options) -> tuple[Columns, list[Row]]:
    """Every number is one roll, but for a count of the rows and a sum of each."""
    field = options.columns[0][0] if options.columns else "face"
    if field == "face" and options.die is None:
        raise Unsettled(
            f"{file} lists numbers, but not whether they are faces or totals, or of which die.",
            Choice(columns.likely_die(cell for _, cells in rows[:PREVIEWED] for cell in cells)),
            Choice(columns=(("total", ALL),)),
        )
    notes = []
    numbers = [[cell_values.whole(cell) or 0 for cell in cells] for _, cells in rows]
    counts = all(row[0] == numbers[0][0] + at and row[1:] for at, row in enumerate(numbers))
    if counts and rows[2:]:
        rows, numbers = [(n, cells[1:]) for n, cells in rows], [row[1:] for row in numbers]
        notes.append("The first column counts the rows, so it was not read as faces.")
    if rows[3:] and all(row[2:] and row[-1] == sum(row[:-1]) for row in numbers):
        rows = [(line, cells[:-1]) for line, cells in rows]
        notes.append("The last column adds up the others, so it was not read as faces.")
    body = []
    for line, cells in rows:
        # "17,0" in a lone column is a decimal comma.
        is_decimal = len(cells) == 2 and re.fullmatch("00?", cells[1]) and options.die != 10
        for cell in filter(None, cells[:1] if is_decimal else cells):
            faces = re.findall(r"\d+", cell) if cell_values.FACES.fullmatch(cell) else [cell]
            body += [(line, [face]) for face in faces]
    found = Columns([ALL], {}, [Result(0, field)], sides=options.die, notes=notes, guessed=True)
    return found._replace(settled=bool(options.columns)), body
