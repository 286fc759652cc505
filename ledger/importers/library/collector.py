"""Tells what kind of file each is, and gathers the listings of them all."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import PurePosixPath
from typing import Any

from msgspec import Struct

from ledger.core.files import decoded
from ledger.core.refusals import Refusal
from ledger.core.text import shortened
from ledger.games.daggerheart.importers import homebrew_toml, json_search, values
from ledger.games.daggerheart.importers import warnings as gaps
from ledger.games.daggerheart.importers.library import listing
from ledger.importers import documents, file_kinds
from ledger.importers.library import csv_records
from ledger.importers.library.files import FILE_BYTES, SUFFIXES, UNREAD_FORMATS, File
from ledger.kit.importing.budget import Budget, OverBudget
from ledger.kit.importing.records import UNKNOWN_ENTRY, BadField, Record
from ledger.mechanics.library import MOST_LISTINGS, Listing
from ledger.mechanics.names import fold

FILE_VALUES = 750_000
UNKNOWN = "no adversaries, weapons, armor, classes or cards were found there"
UNKNOWN_JSON = (
    "it is JSON of another kind, or in another tool's layout: "
    "no adversaries, weapons, armor, classes or cards were found there"
)
# A broken file among others stops everything only if it seems to be meant for the library.
MEANT = re.compile(r"adversar|weapon|armou?r|classes|abilities|thresholds|evasion|recall", re.I)


class Remark(Struct):
    file: str
    name: str  # of the entry, or "" for a whole file
    reason: str

    def __post_init__(self) -> None:
        # These may quote a JSON key, which need not be valid Unicode.
        self.name = self.name.encode(errors="replace").decode()
        self.reason = self.reason.encode(errors="replace").decode()


class Haul:
    """What some files hold. Of two with one name, the later stands."""

    def __init__(self, encoding: str | None, skip_bad: bool) -> None:
        self._encoding, self._skip_bad, self._budget = encoding, skip_bad, Budget()
        self._warnings: dict[tuple[str, str], list[Remark]] = {}
        self.listings: dict[tuple[str, str], Listing[Any]] = {}
        self.skipped: list[Remark] = []

    @property
    def warnings(self) -> list[Remark]:
        """What the listings lack, or leave out of their entries."""
        return [warning for warnings in self._warnings.values() for warning in warnings]

    def read(self, file: File) -> int:
        """Return the number of its entries that are of a kind and a layout for the library."""
        # A path need not be valid Unicode.
        file = file._replace(name=file.name.encode(errors="replace").decode())
        try:
            records = self._records(file)
        except OverBudget as refusal:
            raise Refusal(f"{file.name}: {refusal.cause}", *refusal.advice) from None
        except Refusal as refusal:
            start = PurePosixPath(file.name).name + file.data[:2048].decode(errors="replace")
            if not file.among_others or (MEANT.search(start) and not self._skip_bad):
                raise self._refused(file.name, refusal, file.among_others) from None
            self.skipped.append(Remark(file.name, "", refusal.cause.removesuffix(".")))
            return 0
        for record in records:
            self._take(file.name, record, others=file.among_others or len(records) > 1)
        return sum(bool(record.kind) for record in records)

    def _records(self, file: File) -> list[Record]:
        if file.left_because:
            return self._leave(file, file.left_because)
        if len(file.data) > FILE_BYTES:
            raise Refusal(f"it is over the limit of {FILE_BYTES >> 20} MiB.")
        suffix = PurePosixPath(file.name).suffix.lower()
        if suffix in UNREAD_FORMATS and suffix not in file_kinds.MARKDOWN:
            return self._leave(file, _not_read(UNREAD_FORMATS[suffix]))
        if suffix not in SUFFIXES and b"\0\0\0" in file.data[:64]:
            return self._leave(file, UNKNOWN)
        text = decoded(file.data, "it", self._encoding).removeprefix("\ufeff")
        if suffix not in SUFFIXES and file_kinds.is_markdown_note(file.name, text):
            return self._leave(file, _not_read("Markdown"))
        try:
            records = self._parsed(file, suffix, text)
        except RecursionError:
            raise Refusal(documents.TOO_DEEP) from None
        if len(records) > MOST_LISTINGS:
            raise _too_many()
        self._budget.spend("features", sum(len(record.features) for record in records))
        self._budget.spend("characters of text", sum(map(_text_in, records)))
        return records

    def _parsed(self, file: File, suffix: str, text: str) -> list[Record]:
        if suffix == ".toml" or (suffix not in SUFFIXES and re.search(r"(?m)^\[\[\w+\]\]", text)):
            documents.require_small_toml(file.data)
            self._budget.spend("bytes of TOML", len(file.data))
            self._budget.spend("TOML values", documents.toml_values(file.data))
            records = self._counted(homebrew_toml.records(documents.parse_toml(text)))
        elif suffix == ".json" or re.match(r"\s*(\{|\[\s*\{)", text[:1024]):
            if (count := documents.json_values(file.data)) > FILE_VALUES:
                raise Refusal(f"it is over the limit of {FILE_VALUES:,} JSON values.")
            self._budget.spend("JSON values", count)
            records = json_search.records(documents.parse_json(text), self._budget)
            if all(record.unfit == UNKNOWN_ENTRY for record in records):
                return self._leave(file, UNKNOWN_JSON)
        else:
            records = self._rows(text, suffix)
        if not records and suffix in file_kinds.MARKDOWN:
            return self._leave(file, _not_read("Markdown"))
        return records or self._leave(file, UNKNOWN)

    def _rows(self, text: str, suffix: str) -> list[Record]:
        try:
            return self._counted(csv_records.records(text, self._budget))
        except Refusal as refusal:
            # Prose after a table makes Markdown a note, and no CSV that could be mended.
            if suffix in file_kinds.MARKDOWN and not isinstance(refusal, OverBudget):
                return []
            raise

    def _counted(self, records: Iterable[Record]) -> list[Record]:
        first = list(islice(records, MOST_LISTINGS + 1))
        self._budget.spend("entries", len(first))
        return first

    def _leave(self, file: File, reason: str) -> list[Record]:
        self.skipped.append(Remark(file.name, "", reason))
        return []

    def _take(self, file: str, record: Record, others: bool) -> None:
        name = ""
        with suppress(Refusal):
            name = record.get("name", values.name)
        if record.unfit:
            self.skipped.append(Remark(file, name or record.place, record.unfit))
            return
        try:
            found, warnings = listing(record, file[-200:])
        except BadField as fault:
            if not self._skip_bad:
                entry = f"{shortened(name)} ({record.place})" if name else record.place
                advice = _perhaps_another_layout(record)
                raise self._refused(f"{file}: {entry}", fault, others, advice) from None
            self.skipped.append(Remark(file, name or record.place, fault.cause.removesuffix(".")))
            return
        earlier = self.listings.get(key := (found.kind, fold(found.name)))
        if earlier and earlier.numbers != found.numbers:
            reason = f"the copy in {file} has other numbers, and is used instead"
            self.skipped.append(Remark(earlier.source, earlier.name, reason))
        self.listings[key] = found
        self._warnings[key] = [Remark(file, found.name, warning) for warning in warnings]
        if len(self.listings) > MOST_LISTINGS:
            raise _too_many()

    def _refused(self, where: str, refusal: Refusal, others: bool, advice: str = "") -> Refusal:
        mend = (
            "Mend it, or give --skip-bad to add the rest." if others else "Mend it and try again."
        )
        cause = f"{where}: {refusal.cause} Nothing was added."
        return Refusal(cause, *refusal.advice, mend, advice)


def _text_in(record: Record) -> int:
    texts = (*record.fields.values(), *(feature.text for feature in record.features))
    return sum(len(text) for text in texts if isinstance(text, str))


def _not_read(format: str) -> str:
    return f"it is a {format} file, which the library does not read"


def _perhaps_another_layout(record: Record) -> str:
    if not record.unread:
        return ""
    fields = gaps.field_names(record.unread)
    return f"It also has {fields}, so it may be in another tool's layout. {file_kinds.AS_HOMEBREW}"


def _too_many() -> Refusal:
    return Refusal(
        f"that is over {MOST_LISTINGS:,} entries, the most that a library holds.", "Add fewer."
    )
