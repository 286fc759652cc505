"""Parses a library file as TOML, JSON or CSV, and has the game's reader find its records."""

import re
from collections.abc import Iterable
from itertools import islice
from pathlib import PurePosixPath
from typing import Any

from ledger.core.files import decoded
from ledger.core.refusals import Refusal
from ledger.core.text import listed
from ledger.importers import documents, file_kinds
from ledger.importers.library import csv_records
from ledger.importers.library.files import FILE_BYTES, SUFFIXES, UNREAD_FORMATS, File
from ledger.kit.game import Game
from ledger.kit.importing import UNRECOGNIZED, Budget, LibraryReader, Record
from ledger.kit.importing.budget import OverBudget
from ledger.mechanics.library import MOST_LISTINGS, plural_of

MOST_KINDS_NAMED = 5
MOST_JSON_VALUES = 750_000
TOML_TABLE = re.compile(r"^\[\[\w+\]\]", re.MULTILINE)
JSON_START = re.compile(r"\s*(\{|\[\s*\{)")


class SkipFile(Exception):
    """A file that has no error in it, but has nothing for the library."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


class FileParser:
    """Parses the files of one `library add`. They share a `Budget`, which limits total work."""

    def __init__(self, game: Game[Any], reader: LibraryReader[Any], encoding: str | None) -> None:
        self._game = game
        self._reader = reader
        self._encoding = encoding
        self._budget = Budget()
        plurals = [plural_of(game.shelves, kind) for kind in game.shelves]
        if len(plurals) > MOST_KINDS_NAMED:
            plurals[MOST_KINDS_NAMED - 1 :] = ["the like"]
        kinds = listed(plurals, "or")
        self.nothing_found = f"no {kinds} were found there"
        self.unknown_json = (
            f"it is JSON of another kind, or in another tool's layout: {self.nothing_found}"
        )

    def records(self, file: File) -> list[Record]:
        """Return a file's records. Raise `SkipFile` if it has none, or refuse a broken file."""
        suffix = PurePosixPath(file.name).suffix.lower()
        text = self._text(file, suffix)
        try:
            records = self._parse(file, suffix, text)
        except RecursionError:
            raise Refusal(documents.TOO_DEEP) from None
        if not records and suffix in file_kinds.MARKDOWN:
            raise _unread_format("Markdown")
        if not records:
            raise SkipFile(self.nothing_found)
        require_room_for(len(records))
        self._budget.spend("features", sum(len(record.feature_texts()) for record in records))
        self._budget.spend("characters of text", sum(map(_text_length, records)))
        return records

    def _text(self, file: File, suffix: str) -> str:
        if file.skip_reason:
            raise SkipFile(file.skip_reason)
        if len(file.data) > FILE_BYTES:
            raise Refusal(f"it is over the limit of {FILE_BYTES >> 20} MiB.")
        # Markdown gets a chance, since a table in it can be read as CSV.
        if suffix in UNREAD_FORMATS and suffix not in file_kinds.MARKDOWN:
            raise _unread_format(UNREAD_FORMATS[suffix])
        if suffix not in SUFFIXES and b"\0\0\0" in file.data[:64]:
            raise SkipFile(self.nothing_found)
        text = decoded(file.data, "it", self._encoding).removeprefix("\ufeff")
        if suffix not in SUFFIXES and file_kinds.is_markdown_note(file.name, text, self._game):
            raise _unread_format("Markdown")
        return text

    def _parse(self, file: File, suffix: str, text: str) -> list[Record]:
        if suffix == ".toml" or (suffix not in SUFFIXES and TOML_TABLE.search(text)):
            return self._parse_toml(file.data, text)
        if suffix == ".json" or JSON_START.match(text[:1024]):
            return self._parse_json(file.data, text)
        try:
            return self._collect_records(csv_records.records(text, self._reader, self._budget))
        except OverBudget:
            raise
        except Refusal:
            # Prose after a table makes a Markdown file a note. It is not CSV that needs fixing.
            if suffix in file_kinds.MARKDOWN:
                return []
            raise

    def _parse_toml(self, data: bytes, text: str) -> list[Record]:
        documents.require_small_toml(data)
        self._budget.spend("bytes of TOML", len(data))
        self._budget.spend("TOML values", documents.count_toml_values(data))
        return self._collect_records(self._reader.from_toml(documents.parse_toml(text)))

    def _parse_json(self, data: bytes, text: str) -> list[Record]:
        count = documents.count_json_values(data)
        if count > MOST_JSON_VALUES:
            raise Refusal(f"it is over the limit of {MOST_JSON_VALUES:,} JSON values.")
        self._budget.spend("JSON values", count)
        records = list(self._reader.from_json(documents.parse_json(text), self._budget))
        if all(record.skip_reason == UNRECOGNIZED for record in records):
            raise SkipFile(self.unknown_json)
        return records

    def _collect_records(self, records: Iterable[Record]) -> list[Record]:
        """Collect up to `MOST_LISTINGS` + 1 records, and charge them to the budget."""
        taken = list(islice(records, MOST_LISTINGS + 1))
        self._budget.spend("entries", len(taken))
        return taken


def require_room_for(entries: int) -> None:
    if entries > MOST_LISTINGS:
        raise Refusal(
            f"that is over {MOST_LISTINGS:,} entries, the most that a library holds.", "Add fewer."
        )


def _unread_format(format: str) -> SkipFile:
    return SkipFile(f"it is a {format} file, which the library does not read")


def _text_length(record: Record) -> int:
    values = (*record.fields.values(), *record.feature_texts())
    return sum(len(value) for value in values if isinstance(value, str))
