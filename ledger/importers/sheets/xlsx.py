"""The tabs of an xlsx, with what their cells alone do not show: what is hidden or merged."""

import datetime
import io
import warnings
import zipfile
from bisect import bisect_right
from typing import IO, Any
from xml.etree.ElementTree import iterparse

import openpyxl
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

from ledger.core import limits
from ledger.core.refusals import Refusal
from ledger.importers.sheets.cells import MOST_ROWS, Sheet, tidy, too_many
from ledger.importers.sheets.headers import MOST_COLUMNS

MOST_UNPACKED = 4 * limits.FILE_BYTES
TRUE = ("1", "true")


def read(file: str, data: bytes) -> list[Sheet]:
    sheets, room = [], MOST_ROWS
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED:
            raise Refusal(
                f"{file} unpacks to over {MOST_UNPACKED >> 20} MiB.", "Split it into smaller files."
            )
        with warnings.catch_warnings(action="ignore"):
            book: Any = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            for tab in book.worksheets:
                # A workbook may claim any size; only the cells that are there count.
                tab.reset_dimensions()
                sheet = Sheet(tab.title, [], hidden=tab.sheet_state != "visible")
                for line, values in enumerate(tab.iter_rows(values_only=True), 1):
                    if (room := room - 1 - len(values) // MOST_COLUMNS * MOST_COLUMNS) < 0:
                        raise too_many(file)
                    if cells := tidy([_text(value) for value in values]):
                        sheet.rows.append((line, cells))
                _look_closer(sheet, archive.open(tab._worksheet_path))
                sheets.append(sheet)
    except Refusal:
        raise
    # openpyxl passes on whatever its zip and XML parsers raise.
    except Exception as error:  # noqa: BLE001
        raise Refusal(
            f"{file} is not a readable .xlsx workbook ({error}).", "Save it again as .xlsx or .csv."
        ) from None
    return [sheet for sheet in sheets if sheet.rows]


def _look_closer(sheet: Sheet, xml: IO[bytes]) -> None:
    """openpyxl tells these only if it holds a whole tab in memory, at whatever size it claims."""
    cells, lines, line = dict(sheet.rows), [line for line, _ in sheet.rows], 0
    for _, node in iterparse(xml):
        tag = node.tag.rpartition("}")[2]
        if tag == "c" and len(node) and node[0].tag.endswith("}f") and node.get("r"):
            if not node.findtext("{*}v") and node.get("t") != "str":
                row, column = coordinate_to_tuple(node.attrib["r"])
                sheet.unsaved.add((row, column - 1))
        elif tag == "row":
            line = int(node.get("r") or line + 1)
            if node.get("hidden") in TRUE:
                sheet.hidden_lines.add(line)
            node.clear()
        elif tag == "col" and node.get("hidden") in TRUE:
            last = min(MOST_COLUMNS, int(node.attrib["max"]))
            sheet.hidden_columns.update(range(int(node.attrib["min"]) - 1, last))
        elif tag == "mergeCell" and len(sheet.merged) < MOST_ROWS:
            left, top, _, bottom = (each or 0 for each in range_boundaries(node.attrib["ref"]))
            if text := "".join(cells.get(top, [])[left - 1 : left]):
                for below in lines[bisect_right(lines, top) : bisect_right(lines, bottom)]:
                    sheet.merged[below, left - 1] = text


def _text(value: object) -> str:
    if isinstance(value, datetime.timedelta):
        return str(value).rjust(8, "0")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)
