"""Builds a campaign from another's entries: to back up, restore, recover or verify an export.

A *line* is one entry's stored JSON. The *seeds* are the secrets behind the sealed dice.
"""

import codecs
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import chain
from pathlib import Path

from ledger import games
from ledger.core import limits
from ledger.core.envelope import encode, game_of, unwrap
from ledger.core.refusals import Damaged, Locked, Refusal, file_advice
from ledger.core.streams import COMMITS, KEPT, Buffer, NewRow, Row
from ledger.engine.log.journal import lines, newest_number
from ledger.engine.log.reader import LogReader
from ledger.engine.proof.copy_detection import COPIED
from ledger.engine.proof.sealed_draws import SEEDS
from ledger.engine.verify.entry import Verifier
from ledger.engine.verify.results import Progress, Verified
from ledger.engine.write.transaction import Transaction
from ledger.mechanics.library import LIBRARY
from ledger.store import FileLocation, Location, Store, StoreLocation, is_database
from ledger.store.salvage import scan_pages

# How many entries are written in one commit, and between two reports of progress.
BATCH = 2048


def back_up(source: Transaction, target: StoreLocation, progress: Progress | None) -> int:
    """Copy the entries, the seeds and the library to a new campaign. Return the entries' count."""
    last = source.reader.journal.entry(source.newest()).n
    library = source.kept(LIBRARY)

    def source_lines() -> Iterator[bytes]:
        for number, line in lines(source.buffer, 1, last):
            if progress and number % BATCH == 0:
                progress(number, last)
            yield line

    with target.create() as store:
        rebuild(source_lines(), store, rules=False)
        seeds = source.buffer.read(SEEDS, upto=last)
        rows: list[NewRow] = [(SEEDS, number, seed) for number, seed in seeds]
        if library:
            rows.append((KEPT + LIBRARY, 1, library))
        rows.append((COPIED, last, b""))
        store.append(rows)
    return last


def restore(export: Location, target: StoreLocation, progress: Progress | None) -> Verified:
    """Verify a whole `.jsonl` export, and make a new campaign from it."""
    with target.create() as store:
        verified, _ = rebuild(read_export(export, progress), store)
    return verified


def recover(damaged: StoreLocation, target: StoreLocation) -> tuple[int, Refusal | None]:
    """Save every entry before the first bad one, and the library if it can still be read.

    Return how many entries were saved, and the fault that ended them, if there was one.
    """
    with target.create() as store:
        verified, fault = rebuild(_surviving_lines(damaged), store, salvage=True)
        library_rows: Sequence[Row] = ()
        with suppress(Refusal), closing(damaged.open()) as source:
            library_rows = source.read(KEPT + LIBRARY, newest=True, limit=1)
        for _, library in library_rows:
            store.append([(KEPT + LIBRARY, 1, library)])
    return verified.entries, fault


def rebuild(
    source: Iterable[bytes], store: Store, *, rules: bool = True, salvage: bool = False
) -> tuple[Verified, Refusal | None]:
    """Verify each line, and write it to an empty store with its index rows and snapshots.

    With `rules`, each command is also decided again. With `salvage`, the entries before a damaged
    one are kept, and the fault is returned instead of raised.
    """
    source = iter(source)
    buffer = Buffer(store)
    buffer.pinned = 0
    verifier = None
    fault = None
    try:
        first_line = next(source, None)
        if first_line is None:
            raise Damaged(1, "is missing: there are no entries at all")
        reader = LogReader(buffer, games.load(game_of(first_line)))
        verifier = Verifier(reader, rules=rules)
        for number, line in enumerate(chain([first_line], source), 1):
            envelope = unwrap(number, line)
            entry = reader.game.codec.entry(number, envelope)
            reader.add_to_buffer(buffer, entry, encode(envelope), verifier.check(entry))
            if number % BATCH == 0:
                store.append(buffer.take())
                buffer.pinned = number
    except Damaged as damage:
        if not (salvage and verifier and verifier.found.entries):
            raise Damaged(damage.entry, damage.fault, _damage_hint(rules, salvage)) from None
        fault = damage
    store.append([*buffer.take(), (COMMITS, verifier.found.entries, b"")])
    return verifier.found, fault


def _damage_hint(rules: bool, salvage: bool) -> str:
    if salvage:
        return "Nothing before it can be saved. Use a backup or an export."
    if rules:
        return "Ask for a whole, unedited export: ledger export FILE.jsonl"
    return ""


def read_export(export: Location, progress: Progress | None = None) -> Iterator[bytes]:
    """Yield the lines of a JSONL export. Only "\\n" ends a line, since a note may hold U+2028."""
    path = Path(export)
    try:
        with path.open("rb") as file:
            size = path.stat().st_size
            count = 0
            while raw_line := file.readline(limits.ENTRY_BYTES):
                line = raw_line.removeprefix(codecs.BOM_UTF8).strip()
                if line:
                    if count == 0 and not line.startswith(b'{"'):
                        raise _not_an_export(path)
                    count += 1
                    yield line
                if progress and count % BATCH == 0:
                    progress(file.tell(), size)
    except OSError as error:
        raise Refusal(
            f"{path} cannot be read: {error.strerror}.", file_advice(error, "Check the path.")
        ) from None


def _not_an_export(path: Path) -> Refusal:
    return Refusal(
        f"{path} is not a JSONL export in UTF-8: it does not start with an entry.",
        "Use the .jsonl file just as ledger export wrote it. "
        "A backup needs no rebuilding: open it with -c.",
    )


def _surviving_lines(damaged: StoreLocation) -> Iterator[bytes]:
    """Yield entries from the database until it fails, and then from the file's raw pages."""
    path = damaged.path if isinstance(damaged, FileLocation) else None
    if path and path.suffix == ".jsonl" and not is_database(path):
        yield from read_export(path)
        return
    last_yielded = 0
    newest = 0
    try:
        with closing(damaged.open()) as store:
            newest = newest_number(store)
            for number, line in lines(store, 1, newest):
                unwrap(number, line)
                yield line
                last_yielded = number
        return
    except Refusal as refusal:
        if path is None or isinstance(refusal, Locked):
            raise
    for number, candidates in enumerate(scan_pages(path), 1):
        if number > last_yielded:
            # If none is intact, an empty line makes the caller report this entry as damaged.
            yield next((line for line in candidates if _matches_its_hash(number, line)), b"")
            last_yielded = number
    if last_yielded < newest or not newest:
        raise Damaged(last_yielded + 1, "is missing, if there was one")


def _matches_its_hash(number: int, line: bytes) -> bool:
    try:
        unwrap(number, line)
    except Damaged:
        return False
    return True
