"""The options that the readers of rolls and characters take, and the data that they return."""

from typing import NamedTuple

from msgspec import Struct

from ledger.core.refusals import Refusal
from ledger.kit.importing import Newcomer
from ledger.mechanics.imported import NOBODY, Face, RollImported

__all__ = [
    "DROPPED",
    "AmbiguousTable",
    "Choice",
    "Episode",
    "FileContents",
    "Newcomer",
    "Options",
    "Remark",
    "Roll",
]  # fmt: skip

# The role of a die that was rolled but does not count toward the total.
DROPPED = "dropped"


class Options(NamedTuple):
    die: int | None = None  # the die's number of sides, for a file that does not give it
    columns: tuple[tuple[str, str], ...] = ()  # pairs of a field and the header of its column
    answers: tuple[tuple[str, int], ...] = ()  # a character's numbers, as given with `--set`
    encoding: str | None = None
    by: str = ""
    note: str = ""
    tabs: tuple[str, ...] = ()  # the workbook's tabs to read; by default, all that hold rolls
    update: bool | None = None  # whether the file is a new version of an earlier one, if known
    secret: bool | None = None  # True hides every roll; False, only those that the file marks
    under_new_rules: bool = False  # replace edited rows even if a rule has since been fixed


class Choice(NamedTuple):
    """Options that would select one reading of an ambiguous spreadsheet."""

    die: int | None = None
    columns: tuple[tuple[str, str], ...] = ()


class AmbiguousTable(Refusal):
    """Refuses a spreadsheet that can be read in more than one way."""

    def __init__(self, cause: str, *choices: Choice) -> None:
        super().__init__(cause)
        self.choices = choices


class Episode(NamedTuple):
    """A session as a file gives it."""

    key: str = ""  # rolls with the same key go into the same session
    title: str = ""
    number: int | None = None  # used as the session's number if no other session has it


class Roll(Struct, gc=False):
    line: int
    episode: Episode = Episode()
    who: str = ""
    label: str = ""
    faces: tuple[Face, ...] = ()
    total: int | None = None
    when: str = ""
    remark: str = ""
    secret: bool = False
    identity: str = ""  # the id that the other tool gave the roll
    receipt: str = ""  # "number:hash" of the entry that the roll was exported from, if any
    critical: bool = False  # a critical success, whatever its dice show

    def summary(self) -> str:
        """Describe the roll in a few words, for a message."""
        event = RollImported(self.who, self.label, self.faces, self.total)
        if self.who or self.label:
            return f"{self.who or NOBODY} {event.action()}: {event.result()}"
        return event.result()


class Remark(Struct, gc=False):
    """Why a line of a file was skipped, or was read only in part."""

    line: int
    reason: str


class FileContents(Struct):
    kind: str  # what the report calls the file, as in "spreadsheet"
    rolls: list[Roll] = []
    characters: list[Newcomer] = []
    skipped: list[Remark] = []
    faces_lost: list[Remark] = []
    notes: list[str] = []
    unit: str = "line"  # what `Roll.line` and `Remark.line` count, such as "line" or "message"
    takes_answers: bool = False  # whether its reader uses `Options.answers`
    guesses_secrets: bool = False  # whether its reader has to guess which rolls are secret
