"""Workbooks to tables, a table for each sheet. calamine reads the cells."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import python_calamine as calamine

from speeddash.reading.files import limits
from speeddash.reading.files.table import Column, Table, from_rows, join
from speeddash.reading.files.xlsx import Survey, surveyed

BATCH_CELLS = 500_000
CONTENTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
"""A zip with one of these is xlsx, xlsb or ods."""
_ODS_GAP = re.compile(
    rb' table:number-(?:columns-repeated="\d{4,}"(?=[^>]*/>)'
    rb'|rows-repeated="\d{4,}"(?=[^>]*>(?:<[^>]*/>)*</table:table-row>))'
)
_ODS_ZEROS = re.compile(rb'office:value-type="float" office:value="\d+"(?=[^>]*><text:p>0\d+<)')


def is_workbook(path: Path) -> bool:
    with zipfile.ZipFile(path) as archive:
        return not CONTENTS.isdisjoint(archive.namelist())


def read_workbook(path: Path) -> list[Table]:
    contents, surveys = _prepared(path)
    with calamine.CalamineWorkbook.from_filelike(contents) as book:
        sheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
        tables = [_sheet(book, s.name, surveys.get(s.name, Survey())) for s in sheets]
    tables = [table for table in tables if len(table)]
    return [replace(tables[0], name=path.name)] if len(tables) == 1 else tables


def _prepared(path: Path) -> tuple[BytesIO, dict[str, Survey]]:
    """The workbook as calamine should get it, and what is known about its sheets."""
    contents = path.read_bytes()
    if not contents.startswith(b"PK"):
        return BytesIO(contents), {}
    with zipfile.ZipFile(path) as archive:
        limits.check_whole(path.name, sum(entry.file_size for entry in archive.infolist()))
        parts = archive.namelist()
        surveys, changed = surveyed(archive) if "xl/workbook.xml" in parts else ({}, {})
        if "content.xml" in parts:
            changed = {"content.xml": _as_shown(archive.read("content.xml"))}
        if not changed:
            return BytesIO(contents), surveys
        with zipfile.ZipFile(copy := BytesIO(), "w") as rewritten:
            for part in parts:
                rewritten.writestr(part, changed.get(part) or archive.read(part))
    return BytesIO(copy.getvalue()), surveys


def _as_shown(ods: bytes) -> bytes:
    """With vast runs of empty rows and cells closed up, and with `00001` as text."""
    return _ODS_ZEROS.sub(b'office:value-type="string"', _ODS_GAP.sub(b"", ods))


def _sheet(book: calamine.CalamineWorkbook, name: str, survey: Survey) -> Table:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except calamine.MergedCellsNotSupported:
        sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), []
    if sheet.start is None:
        return from_rows(name, [])
    limits.check_shape(name, sheet.height, sheet.width)
    top, left = sheet.start
    # The rows come from the top of the sheet, and the columns from the first that is in use.
    rows: Iterator[list[Any]] = islice(sheet.iter_rows(preserve_errors=True), top, None)
    batches = []
    while batch := list(islice(rows, max(BATCH_CELLS // sheet.width, 1))):
        batches.append(from_rows(name, list(map(_shown, batch))).columns)
    columns = list(map(join, zip(*batches, strict=True)))
    # A group's name is often merged down the rows of its examinees.
    for (first, index), (last, _) in merged:
        if top <= first < top + sheet.height and left <= index < left + sheet.width:
            codes = columns[index - left].codes
            codes[first - top : last - top + 1] = codes[first - top]
    columns = [_padded(c, survey.digits.get(left + n, 0)) for n, c in enumerate(columns)]
    numbers = np.arange(top, top + sheet.height)
    return Table(name, columns, numbers + 1 if survey.rows is None else survey.rows[numbers])


def _shown(row: list[Any]) -> list[Any]:
    """An error, such as `#REF!`, as the text that a CSV file would hold."""
    if calamine.CellError not in set(map(type, row)):
        return row
    return [cell.value if isinstance(cell, calamine.CellError) else cell for cell in row]


def _padded(column: Column, digits: int) -> Column:
    return column.rewritten(lambda t: t.zfill(digits) if t.isdigit() else t) if digits else column
