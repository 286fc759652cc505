"""Tells what kind of file each is, and gathers the listings of them all."""

import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

from msgspec import Struct

from ledger.core.files import decoded
from ledger.core.refusals import Refusal
from ledger.core.text import shortened
from ledger.importers.library import daggerforge, flat, foundry, homebrew, values
from ledger.importers.library.files import FILE_BYTES, File
from ledger.importers.library.listings import listing
from ledger.importers.library.records import BadField, Record
from ledger.mechanics.library import MOST_LISTINGS, Listing
from ledger.mechanics.names import fold

UNKNOWN = "no adversaries, weapons, armor, classes or cards were found there"
FORMATS = (
    "The library reads the community SRD's JSON and CSV, Foundry's adversaries, weapons and armor, "
    "DaggerForge's data.json, and its own TOML, in which each starts with a line like [[weapon]]."
)
# A broken file among others stops everything only if it seems to be meant for the library.
MEANT = re.compile(r"adversar|weapon|armou?r|classes|abilities|thresholds|evasion|recall", re.I)


class Skipped(Struct):
    file: str
    name: str  # of the entry, or "" for a whole file
    reason: str


class Haul:
    """What some files hold. Of two with one name, the later stands."""

    def __init__(self, encoding: str | None, skip_bad: bool) -> None:
        self._encoding, self._skip_bad = encoding, skip_bad
        self.listings: dict[tuple[str, str], Listing[Any]] = {}
        self.skipped: list[Skipped] = []

    def read(self, file: File) -> int:
        """Returns the number of entries in it."""
        # A path need not be valid Unicode.
        file = file._replace(name=file.name.encode(errors="replace").decode())
        try:
            records = _within_limit(_records(file, self._encoding))
        except Refusal as refusal:
            start = PurePosixPath(file.name).name + file.data[:2048].decode(errors="replace")
            if not file.among_others or (MEANT.search(start) and not self._skip_bad):
                raise self._refused(file.name, refusal, file.among_others) from None
            self.skipped.append(Skipped(file.name, "", refusal.cause.removesuffix(".")))
            return 0
        if not records:
            self.skipped.append(Skipped(file.name, "", UNKNOWN))
        for record in records:
            self._take(file.name, record, others=file.among_others or len(records) > 1)
        return len(records)

    def _take(self, file: str, record: Record, others: bool) -> None:
        name = ""
        with suppress(Refusal):
            name = record.get("name", values.name)
        if record.unfit:
            self.skipped.append(Skipped(file, name or record.place, record.unfit))
            return
        try:
            found = listing(record, file[-200:])
        except BadField as fault:
            if not self._skip_bad:
                entry = f"{shortened(name)} ({record.place})" if name else record.place
                raise self._refused(f"{file}: {entry}", fault, others) from None
            self.skipped.append(Skipped(file, name or record.place, fault.cause.removesuffix(".")))
            return
        earlier = self.listings.get(key := (found.kind, fold(found.name)))
        if earlier and earlier.numbers != found.numbers:
            reason = f"the copy in {file} has other numbers, and is used instead"
            self.skipped.append(Skipped(earlier.source, earlier.name, reason))
        self.listings[key] = found
        if len(self.listings) > MOST_LISTINGS:
            raise _too_many()

    def _refused(self, where: str, refusal: Refusal, others: bool) -> Refusal:
        mend = (
            "Mend it, or give --skip-bad to add the rest." if others else "Mend it and try again."
        )
        return Refusal(f"{where}: {refusal.cause} Nothing was added.", *refusal.advice, mend)


def _too_many() -> Refusal:
    return Refusal(
        f"that is over {MOST_LISTINGS:,} entries, the most that a library holds.", "Add fewer."
    )


def _within_limit(records: Iterator[Record]) -> list[Record]:
    found: list[Record] = []
    for record in records:
        found.append(record)
        if len(found) > MOST_LISTINGS:
            raise _too_many()
    return found


def _records(file: File, encoding: str | None) -> Iterator[Record]:
    if len(file.data) > FILE_BYTES:
        raise Refusal(f"it is over the limit of {FILE_BYTES >> 20} MiB.")
    suffix = PurePosixPath(file.name).suffix.lower()
    if b"\0\0\0" in file.data[:64] and suffix not in (".json", ".csv", ".tsv", ".toml"):
        return iter(())
    text = decoded(file.data, "it", encoding).removeprefix("\ufeff")
    if suffix == ".toml" or (suffix != ".json" and re.search(r"(?m)^\[\[\w+\]\]", text)):
        return homebrew.records(_parsed(tomllib.loads, text, "TOML"))
    if suffix == ".json" or re.match(r"\s*(\{|\[\s*\{)", text):
        return _from_json(_parsed(json.loads, text, "JSON"))
    return flat.from_csv(text)


def _parsed(parse: Any, text: str, format: str) -> Any:
    try:
        document = parse(text)
        # So that any part can be shown in an error. TOML has numbers too long for that.
        repr(document)
    except ValueError as error:
        raise Refusal(f"it is not sound {format}: {shortened(str(error), 120)}.") from None
    except RecursionError:
        raise Refusal("it is nested too deeply.") from None
    return document


def _from_json(document: Any) -> Iterator[Record]:
    if isinstance(document, dict) and daggerforge.is_one(document):
        yield from daggerforge.records(document)
        return
    entries = document if isinstance(document, list) else [document]
    if not any(map(foundry.is_one, entries)):
        yield from flat.from_json(entries)
    for number, entry in enumerate(entries, 1):
        if foundry.is_one(entry) and (record := foundry.record(entry, f"entry {number}")):
            yield record
