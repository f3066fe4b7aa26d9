"""Every table of a review, and CSV files in which users' text is never a formula."""

import io
import zipfile
from codecs import BOM_UTF8
from collections.abc import Mapping

import pandas as pd
import pyarrow as pa
from pandas.api.types import is_numeric_dtype
from pyarrow.csv import WriteOptions, write_csv

from speeddash.memo import remembered
from speeddash.report.contents import Report

_FORMULA = r"\s*[=+\-@]|[\t\r]"
_NUMBER = r"-\d+(?:\.\d+)?"


def estimates(report: Report) -> dict[str, pd.DataFrame]:
    """The tables that Python gives, under the same names. Only `persons` holds ids."""
    review = report.review
    return {"curve": review.curve, "items": review.items, "persons": review.persons}


@remembered
def csv_files(report: Report) -> dict[str, bytes]:
    """By file name: the estimates, the table of each finding, and what each finding says."""
    found = {one.name: one.finding for one in report.entries}
    said = pd.DataFrame({"Table": list(found), "Finding": [one.text for one in found.values()]})
    tables = estimates(report) | {name: one.table for name, one in found.items() if len(one.table)}
    tables |= {"findings": said}
    return {f"{name}.csv": csv_bytes(table) for name, table in tables.items()}


def csv_archive(report: Report) -> bytes:
    return zipped(csv_files(report))


def zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def csv_bytes(table: pd.DataFrame) -> bytes:
    """Text that a spreadsheet would take for a formula gets an apostrophe in front."""
    columns = [
        pa.array(column if is_numeric_dtype(column) else _defused(column))
        for _, column in table.items()
    ]
    names, buffer = _defused(table.columns.to_series()).tolist(), io.BytesIO()
    write_csv(pa.table(columns, names), buffer, WriteOptions(eol="\r\n"))
    # Excel needs the byte-order mark to read anything but ASCII, and scripts are better without.
    text = buffer.getvalue()
    return text if text.isascii() else BOM_UTF8 + text


def _defused(values: pd.Series) -> pd.Series:
    text = values.astype("string")
    risky = (text.str.match(_FORMULA) & ~text.str.fullmatch(_NUMBER)).fillna(False)
    return text.mask(risky, "'" + text) if risky.any() else text
