"""The command, events and rule for rolls that are imported from a file.

An imported roll changes no track, and does not end a session that is open. An *episode* is a
session as the file names it. A roll is *struck* when a `strike` has removed it from play.
"""

from __future__ import annotations

from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from ledger.core import limits
from ledger.core.entry import Sides, Step
from ledger.core.text import counted, sentence
from ledger.core.vocabulary import Aside, Command, Count, Modifier, RollEvent, Text, Value, Word
from ledger.mechanics.sessions import Title
from ledger.mechanics.table import Table
from ledger.mechanics.turn import Events, Fix, Turn, decides

NOBODY = "Someone"  # who a roll is credited to if its file gives no name
MOST_FACES_TOLD = 12


class Face(Value, array_like=True):
    role: Word
    sides: Sides
    face: Sides


class ImportRoll(Command, tag="import"):
    """Record one roll from a file. `mark` is its unique id, so that it is imported only once."""

    file: Title
    line: int
    mark: Word
    session: Count
    episode: Title = ""
    opens: bool = False  # whether it is the first of a run of rolls from this episode
    who: Word = ""
    label: Title = ""
    faces: Annotated[tuple[Face, ...], Meta(max_length=limits.DICE)] = ()
    total: Modifier | None = None
    when: Word = ""
    remark: Text = ""
    secret: bool = False
    critical: bool = False  # a critical success, whatever its dice show
    # These three let a later version of the file be compared with this one.
    source: Word = ""  # the id of its file, if the mark does not include that
    place: Count | None = None  # its position in the file, if it was inserted above the last row
    replaces: Word = ""  # the mark of the struck roll that this one replaces
    untitled: bool = False  # hide the session's title, because all of its rolls are secret

    def roller(self, role: str) -> str:
        return self.who or NOBODY

    def public_part(self, table: Table) -> Command | None:
        return None if self.secret else self


class EpisodeOpened(Aside, tag="episode-opened"):
    milestone = True
    number: int
    title: str = ""
    resumed: bool = False

    def apply(self, table: Table) -> Table:
        return replace(table, last_session=max(self.number, table.last_session or 0))

    def tell(self) -> str:
        if self.resumed:
            return f"Session {self.number} goes on."
        return sentence(f"Session {self.number} begins", self.title)


class RollImported(RollEvent, tag="roll-imported"):
    rule = "An imported roll is kept as its file gave it, and changes no track."
    label: str = ""
    faces: tuple[Face, ...] = ()
    total: int | None = None
    remark: str = ""
    secret: bool = False
    critical: bool = False

    def is_secret(self, table: Table) -> bool:
        return self.secret

    def facts(self) -> dict[str, Any]:
        return {"total": self.total}

    def tallies(self) -> dict[str, str]:
        faces = {die.role: die.face for die in self.faces}
        if "Hope" not in faces or "Fear" not in faces:
            return {}
        is_critical = self.critical or faces["Hope"] == faces["Fear"]
        higher = "Hope" if faces["Hope"] > faces["Fear"] else "Fear"
        return {"Hope against Fear": "Critical" if is_critical else higher}

    def tell(self) -> str:
        result = f"{self.result()}, a sure critical" if self.critical else self.result()
        headline = f"{self.who or NOBODY} {self.action()}: {result}."
        if not self.remark:
            return headline
        # A remark that an importer added is in brackets. The file's own words are quoted.
        if self.remark.startswith("("):
            return f"{headline} {self.remark}".rstrip()
        return f'{headline} "{self.remark}"'

    def action(self) -> str:
        return f"rolls {self.label}" if self.label else "rolls"

    def result(self) -> str:
        """Describe the total and the faces, as far as they are known."""
        shown = self.faces[:MOST_FACES_TOLD]
        faces = ", ".join(f"{die.role} {die.face} on a d{die.sides}".lstrip() for die in shown)
        if more := len(self.faces) - len(shown):
            faces += f" and {counted(more, 'more die', 'more dice')}"
        if self.total is None or [die.face for die in self.faces] == [self.total]:
            return faces or "the result is not known"
        return f"{self.total} ({faces})" if faces else str(self.total)


@decides(ImportRoll)
def import_roll(turn: Turn[Table], roll: ImportRoll) -> Events:
    for die in roll.faces:
        turn.dice.report(die.role, die.sides, die.face)
    last_session = turn.table.last_session
    is_new_session = last_session is None or roll.session > last_session
    # If a session's first roll was struck, the next roll opens the session even without `opens`.
    if roll.opens or is_new_session:
        title = "" if roll.untitled else roll.episode
        yield EpisodeOpened(roll.session, title, resumed=not is_new_session)
    yield _event_for(roll)


def _event_for(roll: ImportRoll) -> RollImported:
    return RollImported(
        roll.who, roll.label, roll.faces, roll.total, roll.remark, roll.secret, roll.critical
    )


def _opened_nothing(table: Table, step: Step) -> bool:
    """Return whether a step imported a roll without opening a session for it."""
    roll = step.full_command
    return isinstance(roll, ImportRoll) and step.full_events == (_event_for(roll),)


KEEPS_ITS_SESSION = Fix(2, "a session outlasts its first imported roll", _opened_nothing)
