"""Collects the listings of several files, with remarks on what was skipped or is incomplete.

An entry is one item of a file, such as a weapon. A `Record` is an entry before validation, and a
`Listing` is the validated item that the library stores.
"""

from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ledger.core.refusals import Refusal
from ledger.core.text import shortened
from ledger.importers.library.file_parser import FileParser, SkipFile, require_room_for
from ledger.importers.library.files import File
from ledger.kit.game import Game
from ledger.kit.importing import BadField, LibraryReader, Record, field_names, parsers
from ledger.kit.importing.budget import OverBudget
from ledger.mechanics.library import Listing
from ledger.mechanics.names import fold

LONGEST_SOURCE = 200

SKIP_BAD_HINT = "Fix it, or give --skip-bad to add the rest."


class Remark(Struct):
    file: str
    name: str  # the entry's name, or "" for a remark on a whole file
    reason: str

    def __post_init__(self) -> None:
        # These may quote a JSON key, which need not be valid Unicode.
        self.name = _valid_unicode(self.name)
        self.reason = _valid_unicode(self.reason)


def listing_key(listing: Listing[Any]) -> tuple[str, str]:
    """Return what identifies a listing: its kind, and its name in any letter case."""
    return listing.kind, fold(listing.name)


class Collector:
    """Reads files one by one. A later listing replaces an earlier one of the same kind and name."""

    def __init__(
        self,
        game: Game[Any],
        reader: LibraryReader[Any],
        *,
        encoding: str | None = None,
        skip_bad: bool = False,
    ) -> None:
        self.reader = reader
        self.parser = FileParser(game, reader, encoding)
        self.listings: dict[tuple[str, str], Listing[Any]] = {}
        self.skipped: list[Remark] = []
        self.met_other_layout = False
        self._keywords = reader.keywords or tuple(game.shelves)
        self._skip_bad = skip_bad
        self._warnings: dict[tuple[str, str], list[Remark]] = {}

    @property
    def warnings(self) -> list[Remark]:
        return [warning for warnings in self._warnings.values() for warning in warnings]

    def read(self, file: File) -> int:
        """Collect a file's listings, and return how many of its entries are of a known kind."""
        file = file._replace(name=_valid_unicode(file.name))
        try:
            records = [self.reader.in_file(each, file.name) for each in self.parser.records(file)]
        except SkipFile as skip:
            self.skipped.append(Remark(file.name, "", skip.reason))
            return 0
        except OverBudget as refusal:
            raise Refusal(f"{file.name}: {refusal.cause}", *refusal.advice) from None
        except Refusal as refusal:
            if not self._may_skip_broken(file):
                raise _nothing_added(file.name, refusal, can_skip=file.among_others) from None
            self.skipped.append(Remark(file.name, "", refusal.cause.removesuffix(".")))
            return 0
        for record in records:
            self._collect(file.name, record, can_skip=file.among_others or len(records) > 1)
        return sum(bool(record.kind) for record in records)

    def _may_skip_broken(self, file: File) -> bool:
        """Return whether to go on past a file that cannot be parsed.

        A downloaded folder or zip has many unrelated files. A broken file there is skipped if its
        name and first bytes have none of the game's keywords, or with --skip-bad.
        """
        if not file.among_others:
            return False
        start = PurePosixPath(file.name).name + file.data[:2048].decode(errors="replace")
        return self._skip_bad or not any(word in start.lower() for word in self._keywords)

    def _collect(self, file: str, record: Record, can_skip: bool) -> None:
        name = ""
        with suppress(Refusal):
            name = record.get("name", parsers.name)
        if record.skip_reason:
            self.skipped.append(Remark(file, name or record.place, record.skip_reason))
            self.met_other_layout |= record.other_layout
            return
        try:
            if record.fault:
                raise record.fault
            listing, warnings = self.reader.listing(record)
        except BadField as fault:
            if not self._skip_bad:
                entry = f"{shortened(name)} ({record.place})" if name else record.place
                hint = self._other_layout_hint(record)
                raise _nothing_added(f"{file}: {entry}", fault, can_skip, hint) from None
            self.skipped.append(Remark(file, name or record.place, fault.cause.removesuffix(".")))
            return
        key = listing_key(listing)
        earlier = self.listings.get(key)
        if earlier and earlier.numbers != listing.numbers:
            reason = f"the copy in {file} has other numbers, and is used instead"
            self.skipped.append(Remark(earlier.source, earlier.name, reason))
        self.listings[key] = replace(listing, source=file[-LONGEST_SOURCE:])
        self._warnings[key] = [Remark(file, listing.name, warning) for warning in warnings]
        require_room_for(len(self.listings))

    def _other_layout_hint(self, record: Record) -> str:
        if not record.unread:
            return ""
        hint = f"It also has {field_names(record.unread)}, so it may be in another tool's layout."
        return f"{hint} {self.reader.homebrew_hint}".rstrip()


def _nothing_added(where: str, refusal: Refusal, can_skip: bool, hint: str = "") -> Refusal:
    fix = SKIP_BAD_HINT if can_skip else "Fix it and try again."
    return Refusal(f"{where}: {refusal.cause} Nothing was added.", *refusal.advice, fix, hint)


def _valid_unicode(text: str) -> str:
    return text.encode(errors="replace").decode()
