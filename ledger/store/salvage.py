"""Finds entries in the pages of a SQLite file that SQLite itself can no longer walk.

A file that was cut short has often lost the index pages that lead to entries which are still
there. Nothing found here is trusted: the caller checks each line's hash and chain.
The layout is that of sqlite.org/fileformat.html, "B-tree Pages".
"""

import mmap
import struct
from collections.abc import Iterator
from pathlib import Path

from ledger.core.refusals import Refusal
from ledger.core.streams import ENTRIES
from ledger.store.base import TOPIC

PAGE = 4096
FILE_HEADER = 100
INDEX_LEAF, INDEX_INTERIOR = 10, 2
MOST_LOCAL = (PAGE - 12) * 64 // 255 - 23
LEAST_LOCAL = (PAGE - 12) * 32 // 255 - 23
INTEGER_BYTES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8, 9: 0}
UNSOUND = (IndexError, KeyError, ValueError, struct.error)


def carve(path: Path) -> Iterator[list[bytes]]:
    """For each entry number from 1 until one has none, every line that claims to be it."""
    try:
        with path.open("rb") as file:
            data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except (OSError, ValueError) as error:
        raise Refusal(f"{path} cannot be read: {error}.", "Check the path.") from None
    with data:
        cells: dict[int, list[int]] = {}
        for page in range(0, len(data), PAGE):
            for cell in _cells(data, page):
                try:
                    cells.setdefault(_entry(_payload(data, cell, whole=False))[0], []).append(cell)
                except UNSOUND:
                    continue
        number = 1
        while found := cells.pop(number, None):
            yield list(_lines(data, found))
            number += 1


def _lines(data: mmap.mmap, cells: list[int]) -> Iterator[bytes]:
    for cell in cells:
        try:
            yield _entry(_payload(data, cell, whole=True))[1]
        except UNSOUND:
            continue


def _cells(data: mmap.mmap, page: int) -> Iterator[int]:
    header = page or FILE_HEADER
    if data[header : header + 1] not in (bytes([INDEX_LEAF]), bytes([INDEX_INTERIOR])):
        return
    interior = data[header] == INDEX_INTERIOR
    count = min(int.from_bytes(data[header + 3 : header + 5]), PAGE // 8)
    pointers = header + (12 if interior else 8)
    for at in range(pointers, pointers + 2 * count, 2):
        yield page + int.from_bytes(data[at : at + 2]) + (4 if interior else 0)


def _varint(data: mmap.mmap | bytes, at: int) -> tuple[int, int]:
    value = 0
    for index in range(at, at + 8):
        value = value << 7 | data[index] & 127
        if data[index] < 128:
            return value, index + 1
    raise ValueError("too long")


def _payload(data: mmap.mmap, cell: int, *, whole: bool) -> bytes:
    size, at = _varint(data, cell)
    local = size
    if size > MOST_LOCAL:
        local = LEAST_LOCAL + (size - LEAST_LOCAL) % (PAGE - 4)
        local = local if local <= MOST_LOCAL else LEAST_LOCAL
    pieces, left = [data[at : at + local]], min(size - local, len(data)) if whole else 0
    at += local
    while left > 0:
        at = (struct.unpack_from(">I", data, at)[0] - 1) * PAGE
        pieces.append(data[at + 4 : at + 4 + min(left, PAGE - 4)])
        left -= PAGE - 4
    return b"".join(pieces)


def _entry(record: bytes) -> tuple[int, bytes]:
    """The version and the line in a record of (stream, version, topic, line)."""
    body, at = _varint(record, 0)
    width = INTEGER_BYTES[record[at + 1]]
    version = body + len(ENTRIES)
    if record[body:version] != ENTRIES.encode():
        raise ValueError("another stream")
    number = int.from_bytes(record[version : version + width]) if width else 1
    return number, record[version + width + len(TOPIC) :]
