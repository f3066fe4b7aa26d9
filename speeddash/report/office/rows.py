"""The rows of a workbook's sheets, made a column at a time.

XlsxWriter takes a call for each cell, and so eight seconds for 100,000 examinees. It writes all
the rest. Text goes in as text, so it is never a formula or a link.
"""

import io
import re
import zipfile
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from speeddash.report.tables import zipped

LONGEST_TEXT = 32_767
"""That a cell can hold."""
ESCAPES = {
    "&": "&amp;",
    "<": "&lt;",
    ">": "&gt;",
    r"[\x00-\x08\x0b-\x1f\x{fffe}\x{ffff}]": " ",
    "_(x[0-9A-Fa-f]{4}_)": r"_x005F_\1",
}
"""Patterns, and what stands for them. Excel would read `_x0041_` as the letter A."""


def with_rows(book: bytes, tables: Sequence[pd.DataFrame]) -> bytes:
    """The workbook with each table's rows under its sheet's headings, in its columns' formats."""
    with zipfile.ZipFile(io.BytesIO(book)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    for number, table in enumerate(tables, 1):
        if not table.empty:
            name = f"xl/worksheets/sheet{number}.xml"
            parts[name] = _filled(parts[name].decode(), table).encode()
    return zipped(parts)


def _filled(sheet: str, table: pd.DataFrame) -> str:
    spans = re.findall(r'<col min="(\d+)" max="(\d+)"[^>]* style="(\d+)"', sheet)
    styles = [style for first, last, style in spans for _ in range(int(first), int(last) + 1)]
    cells = (
        _cells(column, style) for (_, column), style in zip(table.items(), styles, strict=True)
    )
    rows = _joined('<row r="', pa.array(np.arange(len(table)) + 2), '">', *cells, "</row>")
    sheet = re.sub(r'(<dimension ref=")(?:A1:)?([A-Z]+)1"', rf'\1A1:\g<2>{len(table) + 1}"', sheet)
    return sheet.replace("</sheetData>", "".join([*rows.to_pylist(), "</sheetData>"]))


def _cells(column: pd.Series, style: str) -> pa.Array:
    """A value that is missing or infinite leaves its cell empty."""
    start = f'<c s="{style}"'
    if is_bool_dtype(column):
        cells = _joined(f'{start} t="b"><v>', pa.array(column).cast(pa.int8()), "</v></c>")
    elif is_numeric_dtype(column):
        cells = _joined(f"{start}><v>", pa.array(column.mask(np.isinf(column))), "</v></c>")
    else:
        text = pc.utf8_slice_codeunits(pa.array(column.astype("string")), 0, LONGEST_TEXT)
        for pattern, escape in ESCAPES.items():
            text = pc.replace_substring_regex(text, pattern, escape)
        cells = _joined(
            f'{start} t="inlineStr"><is><t xml:space="preserve">', text, "</t></is></c>"
        )
    return cells.fill_null("<c/>")


def _joined(*parts: str | pa.Array) -> pa.Array:
    texts = (part if isinstance(part, str) else part.cast(pa.string()) for part in parts)
    return pc.binary_join_element_wise(*texts, "")
