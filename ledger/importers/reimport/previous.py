"""What has been imported before, put back in the order that its files had."""

from collections import defaultdict
from typing import NamedTuple

from msgspec import Struct

from ledger.campaign import History
from ledger.importers.model import Roll
from ledger.importers.sheets import dates
from ledger.mechanics.imported import Face, ImportRoll
from ledger.mechanics.names import fold


class Facts(NamedTuple):
    """What makes two rows the same roll."""

    night: str
    who: str
    label: str
    faces: tuple[Face, ...]
    total: int | None
    when: str

    @property
    def is_timed(self) -> bool:
        """Whether these are enough to know it again in any file."""
        return bool(self.night and self.who and self.when)


class Earlier(Struct, eq=False):
    """A row as it was last imported. One that was struck is kept, so that it does not come back."""

    entry: int
    roll: ImportRoll
    struck: bool = False


def facts(roll: Roll | ImportRoll, title: str) -> Facts:
    night = dates.comparison_key(title)
    return Facts(night, fold(roll.who), fold(roll.label), roll.faces, roll.total, roll.when)


class Imports:
    """`sources` has the rows of each file, through all of its versions."""

    def __init__(self, history: History) -> None:
        self.sources: defaultdict[str, list[Earlier]] = defaultdict(list)
        self._files: set[str] = set()
        by_entry: dict[int, Earlier] = {}
        struck: defaultdict[str, list[Earlier]] = defaultdict(list)
        # Release 0.1.0 named no source for a roll with a time.
        by_file: dict[str, str] = {}
        for entry in history.entries_on_path():
            for row in filter(None, map(by_entry.get, entry.struck)):
                row.struck = True
                struck[row.roll.mark].append(row)
            for step in entry.revised:
                if step.n in by_entry and isinstance(step.full_command, ImportRoll):
                    by_entry[step.n].roll = step.full_command
            if not isinstance(roll := entry.full_command, ImportRoll):
                continue
            self._files.add(roll.file)
            if struck.get(roll.replaces):
                row = by_entry[entry.n] = struck[roll.replaces].pop()
                row.entry, row.roll, row.struck = entry.n, roll, False
                continue
            source = roll.source or roll.mark.partition(":")[0]
            if not source or (not roll.source and by_file.get(roll.file) == roll.file):
                source = by_file.get(roll.file, roll.file)
            by_file[roll.file] = source
            rows, by_entry[entry.n] = self.sources[source], Earlier(entry.n, roll)
            rows.insert(len(rows) if roll.place is None else roll.place, by_entry[entry.n])

    def facts(self, row: Earlier) -> Facts:
        # Rolls with no night of their own are in a session that is titled with a file's name.
        return facts(row.roll, "" if row.roll.episode in self._files else row.roll.episode)
