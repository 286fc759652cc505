"""Finds entries in the raw pages of a SQLite file that SQLite itself can no longer read.

A file that was cut short has often lost the index pages that lead to entries which are still
there. Nothing that is found here is trusted: the caller checks each line's hash and the chain.
The layout is that of sqlite.org/fileformat.html, "B-tree Pages".
"""

import mmap
import struct
from collections.abc import Iterator
from pathlib import Path

from ledger.core.refusals import Refusal
from ledger.core.streams import ENTRIES
from ledger.store.base import TOPIC

PAGE_BYTES = 4096
FILE_HEADER_BYTES = 100
PAGE_NUMBER_BYTES = 4
# The table has no row ids, so SQLite keeps its rows in index pages, of these two types.
INDEX_LEAF = 10
INDEX_INTERIOR = 2
# How much of a record stays in its cell. The rest goes to a chain of overflow pages.
MAX_LOCAL_BYTES = (PAGE_BYTES - 12) * 64 // 255 - 23
MIN_LOCAL_BYTES = (PAGE_BYTES - 12) * 32 // 255 - 23
OVERFLOW_BYTES = PAGE_BYTES - PAGE_NUMBER_BYTES
# The width of an integer column, by its serial type. Type 9 is the constant 1.
INTEGER_BYTES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8, 9: 0}
# What parsing raises for a cell that is damaged, or that holds no entry.
PARSE_ERRORS = (IndexError, KeyError, ValueError, struct.error)


def scan_pages(path: Path) -> Iterator[list[bytes]]:
    """Yield the candidate lines for entry 1, then entry 2 and so on, until an entry has none."""
    try:
        with path.open("rb") as file:
            data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except (OSError, ValueError) as error:
        raise Refusal(f"{path} cannot be read: {error}.", "Check the path.") from None
    with data:
        cells_by_entry = _find_entry_cells(data)
        number = 1
        while number in cells_by_entry:
            yield list(_read_lines(data, cells_by_entry.pop(number)))
            number += 1


def _find_entry_cells(data: mmap.mmap) -> dict[int, list[int]]:
    """Return the offsets of the cells that claim to hold each entry, by the entry's number."""
    cells_by_entry: dict[int, list[int]] = {}
    for page in range(0, len(data), PAGE_BYTES):
        for cell in _cell_offsets(data, page):
            try:
                number, _ = _parse_record(_read_record(data, cell, with_overflow=False))
            except PARSE_ERRORS:
                continue
            cells_by_entry.setdefault(number, []).append(cell)
    return cells_by_entry


def _read_lines(data: mmap.mmap, cells: list[int]) -> Iterator[bytes]:
    for cell in cells:
        try:
            _, line = _parse_record(_read_record(data, cell, with_overflow=True))
        except PARSE_ERRORS:
            continue
        yield line


def _cell_offsets(data: mmap.mmap, page: int) -> Iterator[int]:
    """Yield the offset in the file of each cell's record size, for the page at offset `page`."""
    header = FILE_HEADER_BYTES if page == 0 else page
    if data[header : header + 1] not in (bytes([INDEX_LEAF]), bytes([INDEX_INTERIOR])):
        return
    is_interior = data[header] == INDEX_INTERIOR
    count = min(int.from_bytes(data[header + 3 : header + 5]), PAGE_BYTES // 8)
    pointers = header + (12 if is_interior else 8)
    # A cell of an interior page starts with the number of its child page.
    skipped = PAGE_NUMBER_BYTES if is_interior else 0
    for pointer in range(pointers, pointers + 2 * count, 2):
        yield page + int.from_bytes(data[pointer : pointer + 2]) + skipped


def _read_varint(data: mmap.mmap | bytes, offset: int) -> tuple[int, int]:
    """Return the variable-length integer at an offset, and the offset that follows it."""
    value = 0
    for index in range(offset, offset + 8):
        value = (value << 7) | (data[index] & 127)
        if data[index] < 128:
            return value, index + 1
    raise ValueError("the integer is too long")


def _read_record(data: mmap.mmap, cell: int, *, with_overflow: bool) -> bytes:
    size, offset = _read_varint(data, cell)
    local_size = size
    if size > MAX_LOCAL_BYTES:
        local_size = MIN_LOCAL_BYTES + (size - MIN_LOCAL_BYTES) % OVERFLOW_BYTES
        if local_size > MAX_LOCAL_BYTES:
            local_size = MIN_LOCAL_BYTES
    pieces = [data[offset : offset + local_size]]
    offset += local_size
    remaining = min(size - local_size, len(data)) if with_overflow else 0
    while remaining > 0:
        # The cell ends with the next page's number, and each overflow page starts with one.
        (page_number,) = struct.unpack_from(">I", data, offset)
        offset = (page_number - 1) * PAGE_BYTES
        start = offset + PAGE_NUMBER_BYTES
        pieces.append(data[start : start + min(remaining, OVERFLOW_BYTES)])
        remaining -= OVERFLOW_BYTES
    return b"".join(pieces)


def _parse_record(record: bytes) -> tuple[int, bytes]:
    """Return the entry's number and its line, from a record of (stream, version, topic, line)."""
    stream_start, column_types = _read_varint(record, 0)
    version_bytes = INTEGER_BYTES[record[column_types + 1]]
    version_start = stream_start + len(ENTRIES)
    if record[stream_start:version_start] != ENTRIES.encode():
        raise ValueError("the record belongs to another stream")
    version_end = version_start + version_bytes
    number = int.from_bytes(record[version_start:version_end]) if version_bytes else 1
    return number, record[version_end + len(TOPIC) :]
