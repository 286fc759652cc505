"""The base class for a game's reader of library files."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Generic, TypeVar, cast

from ledger.kit.importing.budget import Budget
from ledger.kit.importing.records import Json, Record, key_of
from ledger.mechanics.library import Library, Listing

R = TypeVar("R", bound=Record)


class LibraryReader(ABC, Generic[R]):
    """Finds the records in a parsed file, and turns each record into a listing.

    Write `listing`, and override the methods for the formats that the game reads.
    """

    # Hints for a file that cannot be read: what can be read, and how to write entries by hand.
    formats_hint = ""
    homebrew_hint = ""
    # A broken file in a folder or a zip is skipped, unless its name or opening text has one of
    # these lower-case words. Then it stops `library add`. The default is the names of the kinds.
    keywords: Sequence[str] = ()
    # A Markdown file with one of these labels before a colon is a note, even if it has a grid.
    stat_block_labels: Sequence[str] = ()

    @abstractmethod
    def listing(self, record: R) -> tuple[Listing[Any], list[str]]:
        """Return a record's listing, and a warning for each thing that it lacks or leaves out.

        Raise `BadField` if the record cannot be used, as `Record.get` does.
        """

    def from_toml(self, document: Json) -> Iterable[R]:
        """Return the records in a TOML file."""
        return ()

    def from_json(self, document: Any, budget: Budget) -> Iterable[R]:
        """Return the records in a JSON file. A long search should call `budget.spend`."""
        return ()

    def kind_of_header(self, cells: Sequence[str]) -> str | None:
        """Return the kind of thing that a CSV file lists, if these cells are its header."""
        return None

    def from_csv(self, kind: str, place: str, row: Json) -> R:
        """Return the record for a row of CSV. By default, a column's key is `key_of` its header."""
        fields = {key_of(label): cell for label, cell in row.items()}
        labels = {key_of(label): label for label in row}
        return cast(R, Record(kind, place, fields, labels))

    def in_file(self, record: R, file: str) -> R:
        """Return a record with anything that only the name of its file can tell."""
        return record

    def gaps(self, library: Library, added: Mapping[str, int]) -> Iterable[str]:
        """Return a sentence for each thing that the library still lacks after an `add`.

        `added` has how many of each kind the files gave.
        """
        return ()

    def sample(self) -> bytes | None:
        """Return the TOML or JSON that `library add --sample` adds."""
        return None
