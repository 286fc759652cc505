"""Rebuilds the rows of the files that were imported before, in the order that those files had.

A "struck" row is one whose entry was cancelled by a strike. A roll's "mark" is its stored id, in
the form "source:hash".
"""

from collections import defaultdict
from typing import NamedTuple

from msgspec import Struct

from ledger.campaign import History
from ledger.importers.model import Roll
from ledger.importers.sheets import dates
from ledger.mechanics.imported import Face, ImportRoll
from ledger.mechanics.names import fold


class RowKey(NamedTuple):
    """The values by which rows are compared, in a form that ignores how they are spelled."""

    session: str
    who: str
    label: str
    faces: tuple[Face, ...]
    total: int | None
    when: str

    @property
    def is_timed(self) -> bool:
        """Whether the row has a session, a roller and a time, which identify it in any file."""
        return bool(self.session and self.who and self.when)


class PreviousRow(Struct, eq=False):
    """A row as it was last imported. A struck row is kept, so that it is not imported again."""

    entry: int  # the number of its entry
    roll: ImportRoll
    struck: bool = False


def row_key(roll: Roll | ImportRoll, session_title: str) -> RowKey:
    session = dates.comparison_key(session_title)
    return RowKey(session, fold(roll.who), fold(roll.label), roll.faces, roll.total, roll.when)


class PreviousImports:
    """Every imported row in a campaign, grouped by its source.

    A source is the id of a file. It stays the same through all the versions of the file, even if
    they have different names.
    """

    def __init__(self, history: History) -> None:
        self.rows_by_source: defaultdict[str, list[PreviousRow]] = defaultdict(list)
        self._file_names: set[str] = set()
        self._latest_source_by_file: dict[str, str] = {}
        self._row_by_entry: dict[int, PreviousRow] = {}
        self._struck_rows_by_mark: defaultdict[str, list[PreviousRow]] = defaultdict(list)
        for entry in history.entries_on_path():
            for number in entry.struck:
                if row := self._row_by_entry.get(number):
                    row.struck = True
                    self._struck_rows_by_mark[row.roll.mark].append(row)
            for step in entry.revised:
                if step.n in self._row_by_entry and isinstance(step.full_command, ImportRoll):
                    self._row_by_entry[step.n].roll = step.full_command
            if isinstance(entry.full_command, ImportRoll):
                self._add(entry.n, entry.full_command)

    def key(self, row: PreviousRow) -> RowKey:
        # A roll whose file gave it no session is in a session that is named after the file.
        has_session = row.roll.episode not in self._file_names
        return row_key(row.roll, row.roll.episode if has_session else "")

    def _add(self, entry_number: int, roll: ImportRoll) -> None:
        self._file_names.add(roll.file)
        if replaced_rows := self._struck_rows_by_mark.get(roll.replaces):
            # The roll is the edited form of a row that was struck, and takes that row's place.
            row = replaced_rows.pop()
            row.entry = entry_number
            row.roll = roll
            row.struck = False
        else:
            row = PreviousRow(entry_number, roll)
            source = self._source_of(roll)
            self._latest_source_by_file[roll.file] = source
            rows = self.rows_by_source[source]
            rows.insert(len(rows) if roll.place is None else roll.place, row)
        self._row_by_entry[entry_number] = row

    def _source_of(self, roll: ImportRoll) -> str:
        """Return the source that a roll records, either in a field or at the start of its mark.

        Some rolls record no source: those with an id, and timed rolls from release 0.1.0. Such a
        roll joins the latest source with the same file name. If there is none, the file name
        becomes the source of this roll and of the file's later rolls.
        """
        if roll.source:
            return roll.source
        latest_source = self._latest_source_by_file.get(roll.file)
        if latest_source == roll.file:
            return roll.file
        if source_in_mark := roll.mark.partition(":")[0]:
            return source_in_mark
        return roll.file if latest_source is None else latest_source
