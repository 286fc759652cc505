"""Works out what each column of a table holds: from --column, or its header, or else its cells."""

from collections.abc import Sequence

from ledger.core.refusals import Refusal
from ledger.importers.model import Options
from ledger.importers.sheets import cell_values, dates, guess_results, headers
from ledger.importers.sheets.columns import Column, split_into_columns
from ledger.importers.sheets.draft_layout import DraftLayout
from ledger.importers.sheets.headers import RESULT_FIELDS
from ledger.importers.sheets.layout import Layout, ResultColumn
from ledger.importers.sheets.secrecy import SecrecyColumn, as_secrecy_column
from ledger.importers.sheets.sheet import Row

USUAL_DIE_SIZES = {2, 3, 4, 6, 8, 10, 12, 20, 30, 100}
# A column of numbers holds the sizes of dice if at least this share of them are usual sizes.
DIE_SIZE_SHARE = 0.75


def guess_layout(
    file: str,
    header_row: Sequence[str],
    rows: Sequence[Row],
    options: Options,
    hidden_columns: set[int],
) -> Layout:
    """Return the layout of a table. `header_row` is empty if the table has no header.

    The steps go from the most certain evidence to the least, so their order matters.
    """
    columns = split_into_columns(file, header_row, rows)
    draft = DraftLayout(file, columns, rows, options)

    secrecy = _take_secrecy_columns(draft)
    _assign_chosen_columns(draft)
    _assign_known_headers(draft, hidden_columns)
    if not any(header_row):
        _assign_without_headers(draft)
    _sort_out_ambiguous_headers(draft)
    _check_die_column(draft)

    if not draft.has_result("face"):
        guess_results.assign_a_column_per_die(draft)
    guess_results.assign_ambiguous_results(draft)
    is_guessed = not draft.results
    if is_guessed:
        guess_results.assign_a_column_per_roller(draft)
    guess_results.require_no_tally(draft)
    guess_results.require_known_die(draft)

    has_separate_rolls = is_guessed or _has_separate_rolls(draft)
    layout = Layout(
        headers=[header for header in header_row if header],
        details=draft.details,
        results=_named_results(draft) if has_separate_rolls else draft.results,
        secrecy=secrecy,
        sides=draft.sides,
        has_separate_rolls=has_separate_rolls,
        is_guessed=is_guessed,
        faces_are_confirmed="face" in draft.chosen,
    )
    unread = draft.unassigned.union(draft.chosen.get("skip", ()))
    notes = layout.describe([column for column in columns if column in unread])
    return layout._replace(notes=notes + draft.notes)


def _take_secrecy_columns(draft: DraftLayout) -> list[SecrecyColumn]:
    chosen = draft.chosen.pop("secret", [])
    secrecy_columns = []
    for column in draft.columns:
        if column not in chosen and column not in draft.unassigned:
            continue
        if secrecy := as_secrecy_column(column, is_chosen=column in chosen):
            secrecy_columns.append(secrecy)
            draft.unassigned.discard(column)
    return secrecy_columns


def _assign_chosen_columns(draft: DraftLayout) -> None:
    for field, columns in draft.chosen.items():
        if field != "skip":
            for column in columns:
                draft.assign(column, field)


def _assign_known_headers(draft: DraftLayout, hidden_columns: set[int]) -> None:
    """For each field not set by --column, assign the column whose header ranks highest."""
    candidates = []
    for column in draft.unassigned_columns():
        if known := headers.look_up(column.header):
            candidates.append((known.rank, column.index, known.field))
    assigned: dict[str, Column] = {}
    for _, index, field in sorted(candidates):
        column = draft.columns[index]
        # Notes that the GM hid must not reach the players.
        if field in draft.chosen or (field == "note" and index in hidden_columns):
            continue
        if field not in assigned:
            assigned[field] = column
            draft.assign(column, field)
        elif field in (*RESULT_FIELDS, "who") and assigned[field].name == column.name:
            raise Refusal(
                f"{draft.file} has two columns called {column.header}.",
                f"Choose one by its number: --column {field}={index + 1}",
            )


def _assign_without_headers(draft: DraftLayout) -> None:
    """Recognise dates, dice, one column of names and one of results by their cells alone."""
    for column in draft.unassigned_columns():
        if column.mostly(dates.is_date):
            draft.assign(column, "date")
        elif column.mostly(cell_values.mentions_dice):
            draft.assign(column, "die")
    text_columns = draft.unassigned_text_columns()
    if len(text_columns) == 1 and "who" not in draft.details:
        draft.assign(text_columns[0], "who")
    if draft.results:
        return
    numeric = draft.unassigned_numeric_columns()
    candidates = [column for column in numeric if not column.holds_row_numbers()] or numeric
    if len(candidates) != 1:
        raise draft.no_results_refusal()
    # The later steps decide between faces and totals, as they do for a column called Roll.
    candidates[0].name = "roll"


def _sort_out_ambiguous_headers(draft: DraftLayout) -> None:
    """Decide by its cells what a column called Roll, Result or d20 holds.

    If it holds results, it is set aside until there is evidence for faces or for totals.
    """
    ambiguous = []
    for column in draft.unassigned_columns():
        if _says_whether_d20(column):
            draft.assign(column, "is-d20")
        elif not headers.AMBIGUOUS.fullmatch(column.name):
            continue
        elif column.mostly(cell_values.is_result):
            ambiguous.append(column)
        else:
            field = _field_of_ambiguous_text(column)
            if field not in draft.details:
                draft.assign(column, field)
    # Beside other numbers, a Roll column that goes 1, 2, 3 only numbers the rolls.
    if len(draft.unassigned_numeric_columns()) + len(draft.results) > 1:
        ambiguous = [column for column in ambiguous if not column.holds_row_numbers()]
    draft.unassigned.difference_update(ambiguous)
    draft.ambiguous = ambiguous


def _says_whether_d20(column: Column) -> bool:
    """Return whether a column called d20 holds yes or no, rather than the faces of a d20."""
    if column.name != "d20":
        return False
    return "?" in column.header or column.mostly(cell_values.is_yes_or_no)


def _field_of_ambiguous_text(column: Column) -> str:
    """Return the field of a column called Roll, Result or the like that does not hold numbers."""
    if column.mostly(cell_values.is_formula):
        return "die"
    return "label" if column.name.startswith("roll") else "note"


def _check_die_column(draft: DraftLayout) -> None:
    """Correct the "die" field, where the cells contradict the headers.

    A column called Type may hold formulas. A column called Die or Dice may hold faces, or the
    names of dice, such as Red and Blue.
    """
    column = draft.details.get("die")
    if column is None:
        label_column = draft.details.get("label")
        if label_column and label_column.mostly(cell_values.is_formula):
            draft.details["die"] = label_column
        return
    if "die" in draft.chosen or column.name not in ("die", "dice") or _holds_die_sizes(column):
        return
    has_other_faces = draft.ambiguous or draft.has_result("face")
    if column.mostly(cell_values.is_result) and not has_other_faces:
        del draft.details["die"]
        draft.ambiguous.append(column)
    elif draft.sides:
        del draft.details["die"]
        if "who" not in draft.details:
            draft.assign(column, "who")
        elif "label" not in draft.details:
            draft.assign(column, "label")
        else:
            draft.unassigned.add(column)


def _holds_die_sizes(column: Column) -> bool:
    """Return whether the cells say which die was rolled, as "d20" or as a plain "20"."""
    usual_sizes = sum(cell_values.whole_number(cell) in USUAL_DIE_SIZES for cell in column.cells)
    if usual_sizes >= DIE_SIZE_SHARE * len(column.cells):
        return True
    return column.mostly(cell_values.mentions_dice)


def _has_separate_rolls(draft: DraftLayout) -> bool:
    """Return whether each result in a row is a roll of its own.

    The results are one roll if the row has a single total for them, or has Hope and Fear dice.
    """
    if len(draft.results) < 2 or draft.has_result("hope", "fear", "all-dice"):
        return False
    return sum(result.field == "total" for result in draft.results) != 1


def _named_results(draft: DraftLayout) -> list[ResultColumn]:
    """Name the rolls of each column after its header, unless that is only a formula."""
    named = []
    for result in draft.results:
        header = result.column.header
        roll_name = "" if cell_values.is_formula(header) else header
        named.append(result._replace(roll_name=roll_name))
    return named
