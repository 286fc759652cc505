"""Turns the rows of a table into rolls, once its layout is known.

This takes two passes. The first drafts each roll with its faces still as text. The second turns
that text into faces, because what a number means depends on the die's other numbers.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from typing import NamedTuple

from ledger.core.text import counted, shortened
from ledger.importers.model import AmbiguousTable, Episode, FileContents, Remark, Roll
from ledger.importers.sheets import cell_values, dates
from ledger.importers.sheets.cell_values import Formula
from ledger.importers.sheets.column_options import column_choice
from ledger.importers.sheets.die_faces import read_faces
from ledger.importers.sheets.layout import Layout, ResultColumn
from ledger.importers.sheets.sheet import MAX_ROWS, Row, Sheet, is_comment, too_many_rows
from ledger.mechanics.imported import Face

# The first cell of a row that sums up other rows.
SUMMARY_WORD = re.compile(r"(grand |sub)?(totals?|sum|average|avg|mean|count):?", re.IGNORECASE)
# These summary words could also be the name of a character.
POSSIBLE_NAMES = ("count", "mean")
# The role, sides and face of a die in the ledger's own export, as in "Hope d12: 9 / Fear d12: 4".
EXPORTED_DIE = re.compile(r"(.{0,100}?) ?d(\d{1,5}): (\d{1,5})(?: / |$)")
DUALITY_ROLES = {"hope": "Hope", "fear": "Fear"}
DUALITY_SIDES = 12
# A misfit is a number that is not a face of its die. The user is asked about a die that has at
# least MIN_MISFITS of them, if they are also at least 1 in MISFITS_ONE_IN of its numbers.
MIN_MISFITS = 3
MISFITS_ONE_IN = 10
MAX_CELL_LENGTH = 30

# field -> the row's cell, for fields other than results. Blank cells are left out.
Details = dict[str, str]
# The results of one roll, each with the text of its cell.
Results = list[tuple[ResultColumn, str]]


class TableDie(NamedTuple):
    """Identifies one die across the rows of a table, so that its numbers can be judged together."""

    column: int | None  # None for a die from the ledger's own export
    name: str  # the row's cell for the "die" field
    role: str
    sides: int | None


class Draft(NamedTuple):
    """A roll whose faces have not been read yet."""

    roll: Roll
    face_cells: list[tuple[TableDie, str]]
    is_described: bool  # the row says enough to count as a roll, even if it has no result
    times: int  # how many rolls the row stands for, which is 1 unless the table is a tally


def read_rolls(
    file: str, sheet: Sheet, layout: Layout, body: Sequence[Row], default_episode: Episode
) -> FileContents:
    """Read the rolls in `body`. Rows before the first episode or date get `default_episode`."""
    return _RowReader(file, sheet, layout).read(body, default_episode)


class _RowReader:
    def __init__(self, file: str, sheet: Sheet, layout: Layout) -> None:
        self._file = file
        self._sheet = sheet
        self._layout = layout
        result_fields = [result.field for result in layout.results]
        self._has_total_column = "total" in result_fields
        self._has_one_face_per_roll = layout.has_separate_rolls or result_fields.count("face") == 1
        self._contents = FileContents("spreadsheet", notes=list(layout.notes))
        self._lines_with_text_totals: list[int] = []

    def read(self, body: Sequence[Row], default_episode: Episode) -> FileContents:
        drafts = list(self._draft_rolls(body, default_episode))
        faces_by_die = self._read_dice(drafts)
        if sum(draft.times for draft in drafts) > MAX_ROWS:
            raise too_many_rows(self._file)
        for draft in drafts:
            self._add_roll(draft, faces_by_die)
        self._add_closing_notes()
        return self._contents

    # The first pass

    def _draft_rolls(self, body: Sequence[Row], episode: Episode) -> Iterator[Draft]:
        rows = list(self._data_rows(body))
        session_field = "episode" if "episode" in self._layout.details else "date"
        sessions = dates.sessions(
            (details[session_field] for _, details in rows if session_field in details),
            numbered=session_field == "episode",
        )
        for row, details in rows:
            # A row with no episode or date belongs to the same session as the row above.
            if session_field in details:
                episode = sessions[details[session_field]]
            is_secret = self._is_secret(row)
            for results in self._results_by_roll(row):
                yield self._draft(Roll(row.line, episode, secret=is_secret), details, results)

    def _data_rows(self, body: Sequence[Row]) -> Iterator[tuple[Row, Details]]:
        """Yield each row with its details. Skip comments, repeated headers and summaries."""
        for row in body:
            details = {}
            for field, column in self._layout.details.items():
                if value := column.value_in(row.cells) or self._merged_text(row, column.index):
                    details[field] = value
            filled_cells = [cell for cell in row.cells if cell]
            if len(row.cells) == 1 and is_comment(row.cells):
                self._skip(row.line, "it is a comment")
            elif filled_cells == self._layout.headers:
                self._skip(row.line, "it repeats the header")
            elif _is_summary(filled_cells[0], details):
                self._skip(row.line, "it sums up other rows")
            else:
                yield row, details

    def _merged_text(self, row: Row, column_index: int) -> str:
        return self._sheet.merged_text.get((row.line, column_index), "")

    def _is_secret(self, row: Row) -> bool:
        if self._sheet.hidden or row.line in self._sheet.hidden_lines:
            return True
        for secrecy in self._layout.secrecy:
            column = secrecy.column
            cell = column.value_in(row.cells) or self._merged_text(row, column.index)
            # A formula with no saved value might have said "secret".
            if secrecy.hides(cell) or (row.line, column.index) in self._sheet.uncalculated:
                return True
        return False

    def _results_by_roll(self, row: Row) -> list[Results]:
        """Group the results in a row into rolls. A row with no results gives one empty group."""
        results = []
        for result in self._layout.results:
            if cell := result.column.value_in(row.cells):
                results.append((result, cell))
        if results and self._layout.has_separate_rolls:
            return [[result_and_cell] for result_and_cell in results]
        return [results]

    def _draft(self, roll: Roll, details: Details, results: Results) -> Draft:
        has_name_or_label = "who" in details or "label" in details
        has_more_than_a_remark = bool(results or details.keys() - {"who", "note"})

        roll.who = details.get("who", "")
        roll.label = details.get("label", "")
        if results:
            first_result, _ = results[0]
            if first_result.roll_name and roll.who:
                roll.label = first_result.roll_name
            elif first_result.roll_name:
                roll.who = first_result.roll_name
        roll.when = cell_values.time_of_day(details.get("time") or details.get("date", ""))
        roll.remark = details.get("note", "")
        roll.receipt = details.get("receipt", "")
        face_cells = self._read_results(roll, details, results)

        times = 1
        if "times" in self._layout.details:
            times = max(0, cell_values.whole_number(details.get("times", "")) or 0)
        return Draft(roll, face_cells, has_name_or_label and has_more_than_a_remark, times)

    def _read_results(
        self, roll: Roll, details: Details, results: Results
    ) -> list[tuple[TableDie, str]]:
        """Set the roll's total, and return the cells that hold its faces, each with its die."""
        cell_by_field = {result.field: cell for result, cell in results}
        roll.total = cell_values.whole_number(cell_by_field.get("total", ""))
        formula = self._formula(details)
        face_cells = []
        for result, cell in results:
            index = result.column.index
            die = TableDie(index, details.get("die", ""), "", result.sides or formula.sides)
            if result.field in DUALITY_ROLES:
                die = TableDie(index, "", DUALITY_ROLES[result.field], DUALITY_SIDES)
                face_cells.append((die, cell))
            elif result.field == "face" and self._is_really_a_total(result, formula, cell):
                if roll.total is None:
                    roll.total = cell_values.whole_number(cell)
            elif result.field == "face":
                # If there is a column of totals, "Nat1" belongs there. In the column of faces it is
                # then a mistake, so it is left as text and reported.
                natural = None if self._has_total_column else cell_values.natural_face(cell)
                face_cells.append((die, str(natural or cell)))
            elif result.field == "total" and (natural := cell_values.natural_face(cell)):
                # A total of "Nat20" gives the face, which is a d20's unless the row says otherwise.
                if not die.sides and "die" not in details and "is-d20" not in details:
                    die = die._replace(sides=20)
                if "face" not in cell_by_field:
                    face_cells.append((die, str(natural)))
            elif result.field == "total" and roll.total is None:
                roll.remark = f"{roll.remark} (total: {cell})".lstrip()
                self._lines_with_text_totals.append(roll.line)

        # The ledger's own export lists every die in one cell, which overrides the other columns.
        if exported := EXPORTED_DIE.findall(cell_by_field.get("all-dice", "")):
            return [(TableDie(None, "", role, int(sides)), face) for role, sides, face in exported]
        return face_cells

    def _formula(self, details: Details) -> Formula:
        """Return the dice of a row. What the row says overrides the die of the whole table."""
        if "die" in details:
            return cell_values.parse_formula(details["die"]) or Formula(1, None)
        is_d20 = details.get("is-d20", "").lower()
        if is_d20 in cell_values.YES:
            return Formula(1, 20)
        if is_d20 in cell_values.NO and self._layout.sides == 20:
            return Formula(1, None)
        return Formula(1, self._layout.sides)

    def _is_really_a_total(self, result: ResultColumn, formula: Formula, cell: str) -> bool:
        """Return whether a cell in a column of faces holds a total instead.

        A single number for 2d6 is their sum, and the "Result" of d20+5 includes the 5.
        """
        if not self._has_one_face_per_roll or cell_values.whole_number(cell) is None:
            return False
        return formula.dice > 1 or (formula.modified and result.is_ambiguous)

    # The second pass

    def _read_dice(self, drafts: list[Draft]) -> dict[TableDie, dict[int, Face]]:
        """Return, for each die, the face that each of its numbers stands for."""
        counts_by_die: defaultdict[TableDie, Counter[int]] = defaultdict(Counter)
        for draft in drafts:
            for die, cell in draft.face_cells:
                counts_by_die[die].update(cell_values.numbers(cell))
        faces_by_die = {}
        for die, number_counts in counts_by_die.items():
            faces, notes = read_faces(die.role, die.sides, number_counts)
            self._require_numbers_to_fit(die, number_counts, faces)
            faces_by_die[die] = faces
            for note in notes:
                self._note(note)
        return faces_by_die

    def _require_numbers_to_fit(
        self, die: TableDie, number_counts: Counter[int], faces: dict[int, Face]
    ) -> None:
        """Ask whether the faces are really totals, if many of them do not fit their die.

        Keeping only those totals that happen to fit would make a fair die look uneven.
        """
        results = self._layout.results
        has_only_faces = all(result.field == "face" for result in results)
        if self._layout.faces_are_confirmed or not has_only_faces or not die.sides:
            return
        misfits = sum(count for number, count in number_counts.items() if number not in faces)
        if misfits >= max(MIN_MISFITS, number_counts.total() / MISFITS_ONE_IN):
            columns = [result.column for result in results]
            raise AmbiguousTable(
                f"{misfits:,} of {number_counts.total():,} faces in {self._file} do not fit a "
                f"d{die.sides}: they may all be totals, or the faces of another die.",
                column_choice("total", columns),
                column_choice("face", columns),
            )

    def _add_roll(self, draft: Draft, faces_by_die: dict[TableDie, dict[int, Face]]) -> None:
        """Give a draft its faces and add it to the rolls, or skip it if it holds no roll."""
        roll = draft.roll
        problems = []
        for die, cell in draft.face_cells:
            numbers = cell_values.numbers(cell)
            faces = faces_by_die[die]
            if numbers and all(number in faces for number in numbers):
                roll.faces += tuple(faces[number] for number in numbers)
            elif die.sides:
                excerpt = shortened(cell, MAX_CELL_LENGTH)
                problems.append(f"{excerpt!r} is not a face of a d{die.sides}")
            else:
                problems.append("the row does not say which die it was")
        if draft.times and (roll.faces or roll.total is not None or draft.is_described):
            self._contents.rolls.append(roll)
            self._contents.rolls += [copy(roll) for _ in range(draft.times - 1)]
            self._contents.faces_lost += [Remark(roll.line, problem) for problem in problems]
        else:
            self._skip(roll.line, problems[0] if problems else "it holds no roll")

    # The report

    def _add_closing_notes(self) -> None:
        sheet = self._sheet
        if lines := self._lines_with_text_totals:
            self._note(
                "A total that is not a whole number was kept as a note on its roll: "
                f"{counted(len(lines), 'total')}, first on line {lines[0]}."
            )
        indexes_read = {column.index for column, _ in self._layout.columns_read()}
        if lines := sorted(line for line, index in sheet.uncalculated if index in indexes_read):
            self._note(
                f"Left empty: {counted(len(lines), 'formula')} with no saved value, first on "
                f"line {lines[0]}. Save the file from a spreadsheet program to fill them in."
            )
        if sheet.hidden:
            self._note("The tab is hidden or has a name such as Secret, so its rolls are secrets.")
        elif any(roll.line in sheet.hidden_lines for roll in self._contents.rolls):
            self._note("Rolls in rows that are hidden or filtered out are secrets.")

    def _note(self, text: str) -> None:
        if text not in self._contents.notes:
            self._contents.notes.append(text)

    def _skip(self, line: int, reason: str) -> None:
        self._contents.skipped.append(Remark(line, reason))


def _is_summary(first_cell: str, details: Details) -> bool:
    """Return whether a row starts with a word such as "Total" that is not its label or roller."""
    if not SUMMARY_WORD.fullmatch(first_cell) or first_cell == details.get("label"):
        return False
    is_roller = first_cell == details.get("who") and first_cell.lower().startswith(POSSIBLE_NAMES)
    return not is_roller
