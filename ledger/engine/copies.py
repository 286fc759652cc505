"""Builds a campaign from the lines of another: to restore, back up, recover or check an export."""

import codecs
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, suppress
from itertools import chain
from pathlib import Path

from ledger import games
from ledger.core import limits
from ledger.core.envelope import encode, game_of, unwrap
from ledger.core.refusals import Damaged, Locked, Refusal
from ledger.core.streams import COMMITS, KEPT, Buffer, Row, Streams
from ledger.engine.log.journal import lines, newest_number
from ledger.engine.log.reader import LogReader
from ledger.engine.proof.custody import COPIED
from ledger.engine.proof.seals import SEEDS
from ledger.engine.verify.entry import Verifier
from ledger.engine.verify.results import Progress, Verified
from ledger.store import FileLocation, Location, Store, StoreLocation, is_database
from ledger.store.salvage import carve

BATCH = 2048


def rebuild(
    source: Iterable[bytes], store: Store, *, rules: bool = True, salvage: bool = False
) -> tuple[Verified, Refusal | None]:
    """Check each line and write it to an empty store. To salvage is to keep all before a fault."""
    source, buffer = iter(source), Buffer(store)
    buffer.pinned = 0
    verifier = fault = None
    try:
        first = next(source, None)
        if first is None:
            raise Damaged(1, "is missing: there are no entries at all")
        reader = LogReader(buffer, games.load(game_of(first)))
        verifier = Verifier(reader, rules=rules)
        for number, line in enumerate(chain([first], source), 1):
            envelope = unwrap(number, line)
            entry = reader.game.codec.entry(number, envelope)
            reader.shelve(buffer, entry, encode(envelope), verifier.check(entry))
            if not number % BATCH:
                store.append(buffer.take())
                buffer.pinned = number
    except Damaged as damage:
        if not (salvage and verifier and verifier.found.entries):
            raise Damaged(damage.entry, damage.fault, _hint(rules, salvage)) from None
        fault = damage
    store.append([*buffer.take(), (COMMITS, verifier.found.entries, b"")])
    return verifier.found, fault


def _hint(rules: bool, salvage: bool) -> str:
    if salvage:
        return "Nothing before it can be saved. Use a backup or an export."
    return "Ask for a whole, unedited export: ledger export FILE.jsonl" if rules else ""


def read_export(export: Location, progress: Progress | None = None) -> Iterator[bytes]:
    """The lines of a JSONL export. They split on "\\n" alone, since a note may hold U+2028."""
    path = Path(export)
    try:
        with path.open("rb") as file:
            size, count = path.stat().st_size, 0
            while line := file.readline(limits.ENTRY_BYTES):
                if line := line.removeprefix(codecs.BOM_UTF8).strip():
                    if not count and not line.startswith(b'{"'):
                        raise Refusal(
                            f"{path} is not a JSONL export in UTF-8: "
                            "it does not start with an entry.",
                            "Use the .jsonl file just as ledger export wrote it. "
                            "A backup needs no rebuilding: open it with -c.",
                        )
                    count += 1
                    yield line
                if progress and not count % BATCH:
                    progress(file.tell(), size)
    except OSError as error:
        raise Refusal(f"{path} cannot be read: {error.strerror}.", "Check the path.") from None


def back_up(
    source: Streams,
    last: int,
    kept: Mapping[str, bytes | None],
    target: StoreLocation,
    progress: Progress | None,
) -> int:
    def stored() -> Iterator[bytes]:
        for number, line in lines(source, 1, last):
            if progress and not number % BATCH:
                progress(number, last)
            yield line

    with target.create() as store:
        rebuild(stored(), store, rules=False)
        seeds = [(SEEDS, number, seed) for number, seed in source.read(SEEDS, upto=last)]
        beside = [(KEPT + name, 1, data) for name, data in kept.items() if data]
        store.append([*seeds, *beside, (COPIED, last, b"")])
    return last


def recover(damaged: StoreLocation, target: StoreLocation, kept: str) -> tuple[int, Refusal | None]:
    """What is `kept` beside the history comes too, if the database still gives it."""
    with target.create() as store:
        found, fault = rebuild(_surviving(damaged), store, salvage=True)
        rows: Iterable[Row] = ()
        with suppress(Refusal), closing(damaged.open()) as source:
            rows = source.read(KEPT + kept, newest=True, limit=1)
        for _, data in rows:
            store.append([(KEPT + kept, 1, data)])
    return found.entries, fault


def _surviving(damaged: StoreLocation) -> Iterator[bytes]:
    """Lines as the database gives them and, from where it fails, as a file's pages hold them."""
    if (
        isinstance(damaged, FileLocation)
        and damaged.path.suffix == ".jsonl"
        and not is_database(damaged.path)
    ):
        yield from read_export(damaged.path)
        return
    given, last, whole = 0, 0, False
    try:
        with closing(damaged.open()) as store:
            last = newest_number(store)
            for number, line in lines(store, 1, last):
                unwrap(number, line)
                yield line
                given = number
            whole = True
    except Refusal as refusal:
        if isinstance(refusal, Locked) or not isinstance(damaged, FileLocation):
            raise
    if whole or not isinstance(damaged, FileLocation):
        return
    for number, claims in enumerate(carve(damaged.path), 1):
        if number > given:
            yield next((line for line in claims if _is_whole(number, line)), b"")
            given = number
    if given < last or not last:
        raise Damaged(given + 1, "is missing, if there was one")


def _is_whole(number: int, line: bytes) -> bool:
    with suppress(Damaged):
        return bool(unwrap(number, line))
    return False
