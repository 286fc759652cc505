"""Rolls that were made elsewhere. They change no track, and leave an open session open."""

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

# Whose a roll is if its file gives no name.
NOBODY = "Someone"


class Face(Value, array_like=True):
    role: Word
    sides: Sides
    face: Sides


class ImportRoll(Command, tag="import"):
    """One roll from a file. `mark` tells it from every other, so that it comes in only once."""

    file: Title
    line: int
    mark: Word
    session: Count
    episode: Title = ""
    opens: bool = False  # the first of a run of rolls from this episode
    who: Word = ""
    label: Title = ""
    faces: Annotated[tuple[Face, ...], Meta(max_length=limits.DICE)] = ()
    total: Modifier | None = None
    when: Word = ""
    remark: Text = ""
    secret: bool = False
    critical: bool = False  # whatever its dice show
    # These three let a later version of the file be compared with this one.
    source: Word = ""  # which file it is a row of, where the mark does not say
    place: Count | None = None  # among that file's rows, if it went in above the last
    replaces: Word = ""  # the mark of its own struck self
    untitled: bool = False  # its session has only secrets, so the session's title is one too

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
        faces = ", ".join(f"{d.role} {d.face} on a d{d.sides}".lstrip() for d in self.faces[:12])
        if len(self.faces) > 12:
            faces += f" and {counted(len(self.faces) - 12, 'more die', 'more dice')}"
        if self.total is None or [die.face for die in self.faces] == [self.total]:
            result = faces or "the result is not known"
        else:
            result = f"{self.total} ({faces})" if faces else str(self.total)
        result += ", a sure critical" * self.critical
        told = f"{self.who or NOBODY} rolls{' ' if self.label else ''}{self.label}: {result}."
        # The file's own words are quoted. What an importer adds to them starts with a bracket.
        remark = f'"{self.remark}"' if self.remark[:1] not in ("", "(") else self.remark
        return f"{told} {remark}".rstrip()


@decides(ImportRoll)
def import_roll(turn: Turn[Table], roll: ImportRoll) -> Events:
    for die in roll.faces:
        turn.dice.report(die.role, die.sides, die.face)
    last = turn.table.last_session
    # The roll that opened the session may have been struck.
    if roll.opens or last is None or roll.session > last:
        title = "" if roll.untitled else roll.episode
        yield EpisodeOpened(roll.session, title, last is not None and roll.session <= last)
    yield _told(roll)


def _told(roll: ImportRoll) -> RollImported:
    return RollImported(
        roll.who, roll.label, roll.faces, roll.total, roll.remark, roll.secret, roll.critical
    )


def _opened_nothing(table: Table, step: Step) -> bool:
    if not isinstance(roll := step.full_command, ImportRoll):
        return False
    return step.full_events == (_told(roll),)


KEEPS_ITS_SESSION = Fix(2, "a session outlasts its first imported roll", _opened_nothing)
