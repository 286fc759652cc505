"""What a reader is told, and what it finds."""

from typing import NamedTuple

from msgspec import Struct

from ledger.core.refusals import Refusal
from ledger.core.vocabulary import Command
from ledger.mechanics.imported import NOBODY, Face, RollImported

DROPPED = "dropped"


class Options(NamedTuple):
    die: int | None = None  # its sides, where the file does not say
    columns: tuple[tuple[str, str], ...] = ()  # (field, header)
    answers: tuple[tuple[str, int], ...] = ()  # for what cannot be derived of a character
    encoding: str | None = None
    by: str = ""
    note: str = ""
    tabs: tuple[str, ...] = ()  # those of a workbook to read, if not all that hold rolls
    update: bool | None = None  # whether it is a version of an earlier file, if that is known
    secret: bool | None = None  # True hides all. False hides only what the file marks as secret
    under_new_rules: bool = False  # as for the corrections that edited rows make


class Choice(NamedTuple):
    """Options that would settle how a table is read."""

    die: int | None = None
    columns: tuple[tuple[str, str], ...] = ()


class Unsettled(Refusal):
    """A table that can be read in more ways than one."""

    def __init__(self, cause: str, *choices: Choice) -> None:
        super().__init__(cause)
        self.choices = choices


class Missing(Refusal):
    """A number that the file does not give, and that the caller can ask for."""

    def __init__(self, field: str, cause: str) -> None:
        super().__init__(cause, f"Give it with --set {field}=N.")
        self.field = field


class Episode(NamedTuple):
    """Rolls with the same `key` share a session. It takes `number` if that is still free."""

    key: str = ""
    title: str = ""
    number: int | None = None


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
    identity: str = ""  # an id that the other tool gave it
    receipt: str = ""  # of the entry that it was exported from
    critical: bool = False  # whatever its dice show

    def gist(self) -> str:
        told = RollImported(self.who, self.label, self.faces, self.total).tell()
        return told.removeprefix(f"{NOBODY} rolls: ").removesuffix(".")


class Remark(Struct, gc=False):
    line: int
    reason: str


class Newcomer(NamedTuple):
    name: str
    commands: list[Command]
    derived: list[str]


class FileContents(Struct):
    kind: str
    rolls: list[Roll] = []
    characters: list[Newcomer] = []
    skipped: list[Remark] = []
    faces_lost: list[Remark] = []
    notes: list[str] = []
    unit: str = "line"  # what a roll's `line` counts
