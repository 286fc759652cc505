"""Rolls from the rows of a table whose columns are known."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from typing import NamedTuple

from ledger.core import limits
from ledger.core.text import counted, shortened
from ledger.dice.sources import SIZES_WITH_A_ZERO
from ledger.importers.model import Episode, FileContents, Remark, Roll, Unsettled
from ledger.importers.sheets import cell_values, dates
from ledger.importers.sheets.cells import MOST_ROWS, Row, Sheet, is_comment, too_many
from ledger.importers.sheets.columns import Columns, Result
from ledger.mechanics.imported import Face

SUMMARY = re.compile(r"(grand |sub)?(totals?|sum|average|avg|mean|count):?", re.IGNORECASE)
LISTED_DIE = re.compile(r"(.{0,100}?) ?d(\d{1,5}): (\d{1,5})(?: / |$)")
DUALITY = {"hope": "Hope", "fear": "Fear"}
# So many multiples of ten and nothing else are no d100's doing.
SURELY_TENS = 4


class Die(NamedTuple):
    """One die of a table. All of its faces together show how it is printed."""

    column: int
    called: str
    role: str
    sides: int | None


class Draft(NamedTuple):
    roll: Roll
    cells: list[tuple[Die, str]]
    is_named: bool  # it is a roll even if it has no result
    times: int


class Rows:
    def __init__(self, file: str, sheet: Sheet, found: Columns, body: Sequence[Row]) -> None:
        self._file, self._sheet, self._found, self._body = file, sheet, found, body
        self._haul = FileContents("spreadsheet", notes=list(found.notes))
        self._drafts: list[Draft] = []
        self._worded: list[int] = []

    def read(self, episode: Episode) -> FileContents:
        found, merged = self._found, self._sheet.merged
        dated = "episode" if "episode" in found.at else "date"
        rows = list(self._rows())
        sessions = dates.sessions(
            (row[dated] for _, _, row in rows if dated in row), numbered=dated == "episode"
        )
        for line, cells, row in rows:
            # An empty cell means "as above".
            episode = sessions.get(row.get(dated, ""), episode)
            secret = self._sheet.hidden or line in self._sheet.hidden_lines
            for column, public in found.secrecy:
                cell = _cell(cells, column) or merged.get((line, column), "")
                secret |= cell.lower() not in public or (line, column) in self._sheet.unsaved
            given = [(each, cell) for each in found.results if (cell := _cell(cells, each.column))]
            for results in [[each] for each in given] if found.apart and given else [given]:
                self._draft(Roll(line, episode, secret=secret), row, results)
        self._finish()
        return self._haul

    def _rows(self) -> Iterator[tuple[int, list[str], dict[str, str]]]:
        at, merged = self._found.at.items(), self._sheet.merged
        headers = [each for each in self._found.headers if each]
        for line, cells in self._body:
            row = {
                field: cell
                for field, column in at
                if (cell := _cell(cells, column) or merged.get((line, column)))
            }
            filled = [each for each in cells if each]
            if len(cells) == 1 and is_comment(cells):
                self._skip(line, "it is a comment")
            elif filled == headers:
                self._skip(line, "it repeats the header")
            elif (
                SUMMARY.fullmatch(first := filled[0])
                and first != row.get("label")
                and (first != row.get("who") or first.lower()[:3] not in ("cou", "mea"))
            ):
                self._skip(line, "it sums up other rows")
            else:
                yield line, cells, row

    def _draft(self, roll: Roll, row: dict[str, str], results: list[tuple[Result, str]]) -> None:
        is_named = bool(row.keys() & {"who", "label"} and (results or row.keys() - {"who", "note"}))
        if results and results[0][0].name:
            row = row | {"label" if "who" in row else "who": results[0][0].name}
        roll.who, roll.label = row.get("who", ""), row.get("label", "")
        roll.when = cell_values.clock(row.get("time") or row.get("date", ""))
        roll.remark, roll.receipt = row.get("note", ""), row.get("receipt", "")
        cells: list[tuple[Die, str]] = []
        said = {result.field: cell for result, cell in results}
        roll.total = cell_values.whole(said.get("total", ""))
        formula = self._formula(row)
        for result, cell in results:
            die = Die(result.column, row.get("die", ""), "", result.sides or formula.sides)
            if result.field in DUALITY:
                cells.append((Die(result.column, "", DUALITY[result.field], 12), cell))
            elif result.field == "face" and self._is_a_sum(result, formula, cell):
                roll.total = cell_values.whole(cell) if roll.total is None else roll.total
            elif result.field == "face":
                # Beside a column of totals, a face is digits: "Nat1" there has strayed.
                beside = any(each.field == "total" for each in self._found.results)
                cells.append((die, cell if beside else str(cell_values.natural(cell) or cell)))
            elif result.field == "total" and (face := cell_values.natural(cell)):
                sides = die.sides or (None if row.keys() & {"die", "is-d20"} else 20)
                cells += [(die._replace(sides=sides), str(face))] * ("face" not in said)
            elif result.field == "total" and roll.total is None:
                roll.remark = f"{roll.remark} (total: {cell})".lstrip()
                self._worded.append(roll.line)
        if listed := LISTED_DIE.findall(said.get("all-dice", "")):
            cells = [(Die(-1, "", role, int(sides)), face) for role, sides, face in listed]
        times = cell_values.whole(row.get("times", "")) or 0 if "times" in self._found.at else 1
        self._drafts.append(Draft(roll, cells, is_named, max(0, times)))

    def _formula(self, row: dict[str, str]) -> cell_values.Formula:
        """What the row says of its die comes before what was said of the file."""
        if "die" in row:
            return cell_values.formula(row["die"]) or cell_values.Formula(1, None)
        flag, sides = row.get("is-d20", "").lower(), self._found.sides
        is_another = flag in cell_values.NO and sides == 20
        return cell_values.Formula(
            1, 20 if flag in cell_values.YES else None if is_another else sides
        )

    def _is_a_sum(self, result: Result, formula: cell_values.Formula, cell: str) -> bool:
        """One number for several dice is their sum, and the result of d20+5 is no face."""
        is_alone = self._found.apart or sum(e.field == "face" for e in self._found.results) == 1
        is_more = formula.dice > 1 or (formula.modified and result.vague)
        return is_more and is_alone and cell_values.whole(cell) is not None

    def _finish(self) -> None:
        haul, seen = self._haul, defaultdict[Die, Counter[int]](Counter)
        for draft in self._drafts:
            for die, cell in draft.cells:
                seen[die].update(cell_values.numbers(cell))
        printed = {die: self._faces_of(die, shown) for die, shown in seen.items()}
        self._require_likely(seen, printed)
        if sum(draft.times for draft in self._drafts) > MOST_ROWS:
            raise too_many(self._file)
        for roll, cells, is_named, times in self._drafts:
            lost = []
            for die, cell in cells:
                numbers, faces = cell_values.numbers(cell), printed[die]
                if numbers and all(number in faces for number in numbers):
                    roll.faces += tuple(faces[number] for number in numbers)
                elif die.sides:
                    lost.append(f"{shortened(cell, 30)!r} is not a face of a d{die.sides}")
                else:
                    lost.append("the row does not say which die it was")
            if times and (roll.faces or roll.total is not None or is_named):
                haul.rolls += [roll, *(copy(roll) for _ in range(times - 1))]
                haul.faces_lost += (Remark(roll.line, reason) for reason in lost)
            else:
                self._skip(roll.line, lost[0] if lost else "it holds no roll")
        self._account()

    def _faces_of(self, die: Die, shown: Counter[int]) -> dict[int, Face]:
        """The face that each number stands for."""
        sides = die.sides if die.sides and die.sides <= limits.SIDES else 0
        is_tens = shown.keys() <= set(range(0, 101, 10)) and len(shown) > 2
        if sides in SIZES_WITH_A_ZERO and is_tens and shown.total() >= SURELY_TENS:
            self._note("Faces that go up in tens were read as a tens die: a d10, with 00 as 10.")
            return {number: Face("tens", 10, number // 10 or 10) for number in shown}
        faces = {number: Face(die.role, sides, number) for number in shown if 1 <= number <= sides}
        if sides in SIZES_WITH_A_ZERO and 0 in shown and sides not in shown:
            self._note(f"A d{sides}'s 0 was read as {sides}.")
            faces[0] = Face(die.role, sides, sides)
        low, high = (end((each.face for each in faces.values()), default=0) for end in (min, max))
        if faces and ((high - low + 1) / sides) ** min(shown.total(), 10_000) < 1e-9:
            self._note(
                f"The d{sides}'s faces run only from {low} to {high}. If they are totals, or "
                "another die's, stats will wrongly call it uneven."
            )
        return faces

    def _require_likely(
        self, seen: dict[Die, Counter[int]], printed: dict[Die, dict[int, Face]]
    ) -> None:
        """Totals that are cut down to a die's faces would make a fair die look uneven."""
        found = self._found
        if found.settled or any(each.field != "face" for each in found.results):
            return
        for die, shown in seen.items():
            wrong = sum(times for number, times in shown.items() if number not in printed[die])
            if die.sides and wrong >= max(3, shown.total() / 10):
                columns = [each.column for each in found.results]
                raise Unsettled(
                    f"{wrong:,} of {shown.total():,} faces in {self._file} do not fit a "
                    f"d{die.sides}: they may all be totals, or another die's.",
                    found.choice("total", *columns),
                    found.choice("face", *columns),
                )

    def _account(self) -> None:
        found, sheet = self._found, self._sheet
        if self._worded:
            self._note(
                f"Kept as words, not as numbers: {counted(len(self._worded), 'total')}, "
                f"first on line {self._worded[0]}."
            )
        read = {*found.at.values(), *(each.column for each in found.results)}
        read |= {each.column for each in found.secrecy}
        if unsaved := sorted(line for line, column in sheet.unsaved if column in read):
            self._note(
                f"Left empty: {counted(len(unsaved), 'formula')} with no saved value, first on "
                f"line {unsaved[0]}. Save the file from a spreadsheet program to fill them in."
            )
        if sheet.hidden:
            self._note("It is hidden, or named as secret, so its rolls are secrets.")
        elif any(roll.line in sheet.hidden_lines for roll in self._haul.rolls):
            self._note("Rolls in rows that are hidden or filtered out are secrets.")

    def _note(self, text: str) -> None:
        if text not in self._haul.notes:
            self._haul.notes.append(text)

    def _skip(self, line: int, reason: str) -> None:
        self._haul.skipped.append(Remark(line, reason))


def _cell(cells: Sequence[str], column: int) -> str:
    return cells[column] if column < len(cells) and not cell_values.is_blank(cells[column]) else ""
