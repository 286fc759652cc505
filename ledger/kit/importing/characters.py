"""The base class for a game's reader of characters that another tool has exported as JSON."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from typing import NamedTuple

from ledger.core.refusals import Refusal
from ledger.core.vocabulary import Command
from ledger.kit.importing.records import Json


class Newcomer(NamedTuple):
    """A character in a file, as the commands that add them to a campaign."""

    name: str
    commands: list[Command]
    derived: list[str]  # lines for the report: how each number was derived, and what was left out


class Missing(Refusal):
    """A number that the file does not give. A terminal asks for it, and imports the file again."""

    def __init__(self, field: str, cause: str) -> None:
        super().__init__(cause, f"Give it with --set {field}=N.")
        self.field = field


class CharacterReader(ABC):
    file_kind = "character export"  # what the report calls the file
    settable: Collection[str] = ()  # the fields that `import --set FIELD=N` may give

    @abstractmethod
    def recognizes(self, document: Json) -> bool:
        """Return whether a JSON object is one that `read` should be given."""

    @abstractmethod
    def read(self, file: str, document: Json, answers: Mapping[str, int]) -> Newcomer:
        """Read one character. `answers` has the numbers that were given with `--set`.

        The errors that a missing key or a value of the wrong type causes are turned into a refusal.
        """
