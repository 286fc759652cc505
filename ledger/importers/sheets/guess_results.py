"""Decides whether columns of numbers are faces or totals, where their headers do not say.

These are the later steps of `guess_layout`. Where two readings would give different rolls, a step
raises `AmbiguousTable`, with the options that would choose each reading.
"""

from ledger.core.refusals import Refusal
from ledger.core.text import listed
from ledger.importers.model import AmbiguousTable, Choice
from ledger.importers.sheets import cell_values, headers
from ledger.importers.sheets.column_options import column_choice
from ledger.importers.sheets.columns import SAMPLE_SIZE, Column, likely_die
from ledger.importers.sheets.draft_layout import DraftLayout

# Columns are the dice of a roll if they add up to its total in more than this share of the rows.
ADDING_UP_SHARE = 0.9
MAX_COLUMNS_QUOTED = 6


def assign_a_column_per_die(draft: DraftLayout) -> None:
    """Find columns that each hold the faces of one die.

    Their headers give a size (Red d6), or are numbered (Die 1) or repeated (Roll, Roll), or
    else their cells add up to the total.
    """
    numeric = draft.unassigned_numeric_columns()
    sized = [
        column
        for column in draft.unassigned_columns()
        if headers.die_size(column.header) and (column in numeric or not column.cells)
    ]
    unsized = [column for column in numeric if headers.NUMBERED_DIE.fullmatch(column.name)]
    has_repeated_header = len({column.name for column in draft.ambiguous}) < len(draft.ambiguous)
    if has_repeated_header:
        unsized += draft.ambiguous
        draft.ambiguous = []
    if not sized and not unsized:
        others = [column for column in numeric if not headers.NOT_A_ROLL.search(column.name)]
        if _add_up_to_total(draft, others):
            unsized = others

    if sized or draft.sides or "die" in draft.details:
        for column in sized or unsized:
            draft.assign(column, "face")
    elif unsized and (draft.has_result("total") or draft.ambiguous):
        _note_possible_faces(draft, unsized)
    elif unsized:
        raise _faces_or_totals_question(draft, unsized)


def _add_up_to_total(draft: DraftLayout, columns: list[Column]) -> bool:
    """Return whether these are two or more columns whose sum is the total in most rows."""
    totals = [result.column for result in draft.results if result.field == "total"]
    if not totals or len(columns) < 2:
        return False
    last_index = max(column.index for column in (*columns, *totals))
    full_rows = [row.cells for row in draft.rows[:SAMPLE_SIZE] if len(row.cells) > last_index]
    rows_that_add_up = 0
    for cells in full_rows:
        parts = (cell_values.whole_number(cells[column.index]) or 0 for column in columns)
        if sum(parts) == cell_values.whole_number(cells[totals[0].index]):
            rows_that_add_up += 1
    return rows_that_add_up > ADDING_UP_SHARE * len(full_rows)


def assign_ambiguous_results(draft: DraftLayout) -> None:
    """Read each ambiguous column as faces or as totals, whichever the table still lacks.

    A column that can be neither goes back among the unassigned ones, and is reported as not read.
    """
    for column in draft.ambiguous:
        has_faces = draft.has_result("face", "hope")
        has_total = draft.has_result("total")
        if has_faces and has_total:
            draft.unassigned.add(column)
        elif has_faces:
            draft.assign(column, "total")
        elif draft.knows_die():
            if len(draft.ambiguous) == 1 and not has_total:
                _require_no_modifier_column(draft, column)
            draft.assign(column, "face", is_ambiguous=True)
        elif has_total:
            draft.unassigned.add(column)
            if "total" not in draft.chosen:
                _note_possible_faces(draft, [column])
        else:
            raise _faces_or_totals_question(draft, [column])


def _require_no_modifier_column(draft: DraftLayout, result: Column) -> None:
    """Ask whether a Result column includes the Modifier column. A Roll column never does."""
    if "roll" in result.name:
        return
    for column in draft.unassigned_numeric_columns():
        has_nonzero_cell = any(map(cell_values.whole_number, column.cells))
        if has_nonzero_cell and headers.MODIFIER.search(column.name):
            raise AmbiguousTable(
                f"{draft.file} does not say whether {result.title} has {column.title} added to it.",
                column_choice("total", [result]),
                column_choice("face", [result]),
            )


def assign_a_column_per_roller(draft: DraftLayout) -> None:
    """As a last resort, read each column of numbers as the rolls of the person in its header."""
    numeric = draft.unassigned_numeric_columns()
    rollers = []
    for column in numeric:
        numbers_the_rows = column.index == 0 and len(numeric) > 1 and column.holds_row_numbers()
        if column.header and not numbers_the_rows and not headers.NOT_A_ROLL.search(column.name):
            rollers.append(column)
    # Text beside a single column of numbers is probably names, under an unknown header.
    has_names = "who" in draft.details or (len(rollers) == 1 and draft.unassigned_text_columns())
    if not rollers or has_names:
        raise draft.no_results_refusal()
    if not draft.sides and not draft.details:
        raise _faces_or_totals_question(draft, rollers)
    field = "face" if draft.sides or "die" in draft.details else "total"
    for column in rollers:
        draft.assign(column, field)


def require_no_tally(draft: DraftLayout) -> None:
    """Ask about a table that may have one row for each result, with how often it came up."""
    numeric = draft.unassigned_numeric_columns()
    counts = next((column for column in numeric if headers.TALLY.fullmatch(column.name)), None)
    if counts is None or "times" in draft.details or counts.holds_row_numbers():
        return
    assigned = [*draft.details.values(), *(result.column for result in draft.results)]
    distinct_rows = {tuple(column.cell_in(row.cells) for column in assigned) for row in draft.rows}
    if len(draft.rows) > 1 and len(distinct_rows) == len(draft.rows):
        raise AmbiguousTable(
            f"{draft.file} may be a tally, in which {counts.header} says how often each result "
            "came up.",
            column_choice("times", [counts]),
            column_choice("skip", [counts]),
        )


def require_known_die(draft: DraftLayout) -> None:
    """Refuse faces of an unknown die, except in a column called Natural, which is a d20's."""
    unsized = [
        result.column for result in draft.results if result.field == "face" and not result.sides
    ]
    if not unsized or draft.knows_die():
        return
    column = unsized[0]
    if not column.name.startswith("nat"):
        raise Refusal(
            f"{draft.file} lists faces, but not which die they are from.",
            f"Name the die, as in --die d{_likely_die_of([column])}.",
        )
    draft.sides = 20
    draft.notes.append(f"{column.header} was read as a d20's face. --die names another die.")


def _note_possible_faces(draft: DraftLayout, columns: list[Column]) -> None:
    titles = listed(column.title for column in columns)
    draft.notes.append(
        f"{titles} may hold faces, but the file does not say of which die. "
        f"To keep them, undo and import again with --die d{_likely_die_of(columns)}."
    )


def _faces_or_totals_question(draft: DraftLayout, columns: list[Column]) -> AmbiguousTable:
    titles = listed(column.title for column in columns[:MAX_COLUMNS_QUOTED])
    return AmbiguousTable(
        f"{draft.file} does not say whether the numbers in {titles} are faces or totals, "
        "or of which die.",
        Choice(die=_likely_die_of(columns)),
        column_choice("total", columns),
    )


def _likely_die_of(columns: list[Column]) -> int:
    return likely_die(cell for column in columns for cell in column.sample)
