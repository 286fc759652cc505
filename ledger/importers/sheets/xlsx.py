"""Reads the tabs of an xlsx workbook: their cells, and what is hidden, merged or uncalculated."""

import datetime
import io
import warnings
import zipfile
from bisect import bisect_right
from typing import IO, Any
from xml.etree.ElementTree import Element, iterparse

import openpyxl
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

from ledger.core import limits
from ledger.core.refusals import Refusal
from ledger.importers.sheets.sheet import (
    MAX_COLUMNS,
    MAX_ROWS,
    Row,
    Sheet,
    clean_cells,
    too_many_rows,
)

MAX_UNPACKED_BYTES = 4 * limits.FILE_BYTES
MEBIBYTE = 2**20
XML_TRUE = ("1", "true")


def read(file: str, data: bytes) -> list[Sheet]:
    """Return a sheet for each tab that is not empty."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise Refusal(
                f"{file} unpacks to over {MAX_UNPACKED_BYTES // MEBIBYTE} MiB.",
                "Split it into smaller files.",
            )
        with warnings.catch_warnings(action="ignore"):
            sheets = _read_tabs(file, data, archive)
    except Refusal:
        raise
    # openpyxl passes on whatever its zip and XML parsers raise.
    except Exception as error:  # noqa: BLE001
        raise Refusal(
            f"{file} is not a readable .xlsx workbook ({error}).", "Save it again as .xlsx or .csv."
        ) from None
    return [sheet for sheet in sheets if sheet.rows]


def _read_tabs(file: str, data: bytes, archive: zipfile.ZipFile) -> list[Sheet]:
    workbook: Any = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    sheets = []
    rows_left = MAX_ROWS
    for tab in workbook.worksheets:
        # A tab can claim any size, so ignore the claim and read only the cells that exist.
        tab.reset_dimensions()
        sheet = Sheet(tab.title, [], hidden=tab.sheet_state != "visible")
        for line, values in enumerate(tab.iter_rows(values_only=True), 1):
            # A very wide row takes as much work as many rows, so its width counts as well.
            rows_left -= 1 + len(values) // MAX_COLUMNS * MAX_COLUMNS
            if rows_left < 0:
                raise too_many_rows(file)
            if cells := clean_cells([_as_text(value) for value in values]):
                sheet.rows.append(Row(line, cells))
        _add_details_from_xml(sheet, archive.open(tab._worksheet_path))
        sheets.append(sheet)
    return sheets


def _add_details_from_xml(sheet: Sheet, xml: IO[bytes]) -> None:
    """Record a tab's hidden rows and columns, its merged cells and its uncalculated formulas.

    openpyxl reports these only if it loads the whole tab into memory, at whatever size the tab
    claims to be. So the XML is streamed here instead.
    """
    cells_by_line = {row.line: row.cells for row in sheet.rows}
    filled_lines = [row.line for row in sheet.rows]
    line = 0
    for _, node in iterparse(xml):
        tag = node.tag.rpartition("}")[2]  # without its namespace
        if tag == "c" and _is_uncalculated_formula(node):
            cell_line, column_number = coordinate_to_tuple(node.attrib["r"])
            sheet.uncalculated.add((cell_line, column_number - 1))
        elif tag == "row":
            line = int(node.get("r") or line + 1)
            if node.get("hidden") in XML_TRUE:
                sheet.hidden_lines.add(line)
            node.clear()  # to free the memory of its cells
        elif tag == "col" and node.get("hidden") in XML_TRUE:
            last_number = min(MAX_COLUMNS, int(node.attrib["max"]))
            sheet.hidden_columns.update(range(int(node.attrib["min"]) - 1, last_number))
        elif tag == "mergeCell" and len(sheet.merged_text) < MAX_ROWS:
            left, top, _, bottom = (edge or 0 for edge in range_boundaries(node.attrib["ref"]))
            column = left - 1
            top_cells = cells_by_line.get(top, [])
            if 0 <= column < len(top_cells) and top_cells[column]:
                start, end = bisect_right(filled_lines, top), bisect_right(filled_lines, bottom)
                for covered_line in filled_lines[start:end]:
                    sheet.merged_text[covered_line, column] = top_cells[column]


def _is_uncalculated_formula(cell: Element) -> bool:
    """Return whether a cell has an address (r) and a formula (f), but no saved value (v)."""
    has_formula = len(cell) > 0 and cell[0].tag.endswith("}f")
    if not has_formula or not cell.get("r"):
        return False
    # A formula whose type (t) is text may have been calculated as "".
    return not cell.findtext("{*}v") and cell.get("t") != "str"


def _as_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, datetime.timedelta):
        return str(value).rjust(len("HH:MM:SS"), "0")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)
