"""Any container to tables. What a file begins with says more than its extension."""

import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import python_calamine as calamine

from speeddash.errors import InputError
from speeddash.reading import cells
from speeddash.reading.files import limits
from speeddash.reading.files.table import Column, Table, as_text, encode, from_rows
from speeddash.reading.files.text import read_text

Source: TypeAlias = Path | pd.DataFrame

ZIP, OLD_EXCEL, SPSS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", (b"$FL2", b"$FL3")
LONG_COLUMNS = 30
"""A file with more columns has a row for each examinee, not for each answer."""
PACKAGES = {".por": "read_por", ".dta": "read_dta", ".sas7bdat": "read_sas7bdat"}
PACKAGES |= {".xpt": "read_xport"}


def load(source: Source, encoding: str | None = None, most: int | None = None) -> list[Table]:
    """A table for each sheet that is not empty: all of it, or the first `most` rows of a text."""
    if isinstance(source, pd.DataFrame):
        name, tables = "the table", [from_frame("the table", source)]
    else:
        name = source.name
        try:
            tables = _open(source, encoding, most)
        except (InputError, KeyboardInterrupt, SystemExit):
            raise
        except OSError as error:
            reason = error.strerror or "it is damaged"
            raise InputError(f"'{source}' cannot be opened: {reason}. Check the file.") from error
        # The parsers raise many types on a damaged file, and Rust's panics are not Exceptions.
        except BaseException as error:
            raise InputError(
                f"'{name}' cannot be read: it is damaged, cut short or protected by a password "
                f"({str(error).strip()[:100]}). Save it again as CSV or Excel."
            ) from error
    if filled := [table for table in tables if len(table) and table.columns]:
        return filled
    raise InputError(f"There is nothing in '{name}': it is empty. Choose the file of responses.")


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(4)


def is_text(path: Path) -> bool:
    return _start(path) not in (ZIP, OLD_EXCEL, *SPSS) and path.suffix.lower() not in PACKAGES


def _open(path: Path, encoding: str | None, most: int | None) -> list[Table]:
    limits.check_bytes(path.name, path.stat().st_size)
    start = _start(path)
    if start == ZIP:
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(entry.file_size for entry in archive.infolist())
        limits.check_bytes(path.name, unpacked, " unpacked")
    if start in (ZIP, OLD_EXCEL):
        return _workbook(path)
    if reader := "read_sav" if start in SPSS else PACKAGES.get(path.suffix.lower()):
        return [_package(path, reader)]
    return [read_text(path, encoding, most)]


def from_frame(name: str, frame: pd.DataFrame) -> Table:
    limits.check_shape(name, *frame.shape)
    columns = list(map(encode, map(as_text, frame.columns), _arrays(frame)))
    if not isinstance(frame.index, pd.RangeIndex) or frame.index.name is not None:
        for level, label in enumerate(frame.index.names):
            if label is None or label not in frame.columns:
                columns.append(
                    encode(as_text(label) or "index", frame.index.get_level_values(level))
                )
    return Table(name, columns, np.arange(1, len(frame) + 1), named=True)


def _arrays(frame: pd.DataFrame) -> Iterator[pd.Series | np.ndarray]:
    """Each column. Making a Series of each costs more than scoring it, so numbers go in blocks."""
    start = 0
    for dtype, run in groupby(frame.dtypes):
        end = start + len(list(run))
        if isinstance(dtype, np.dtype) and dtype.kind in "fiub" and len(frame) < 100_000:
            yield from frame.iloc[:, start:end].to_numpy().T
        else:
            yield from (frame.iloc[:, index] for index in range(start, end))
        start = end


def _workbook(path: Path) -> list[Table]:
    with path.open("rb") as file, calamine.CalamineWorkbook.from_filelike(file) as book:
        sheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
        tables = [_sheet(book, sheet.name) for sheet in sheets]
    tables = [table for table in tables if len(table)]
    return [replace(tables[0], name=path.name)] if len(tables) == 1 else tables


def _sheet(book: calamine.CalamineWorkbook, name: str) -> Table:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except calamine.MergedCellsNotSupported:
        sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), []
    except calamine.CalamineError as error:
        if "limit" not in str(error):
            raise
        raise limits.TooLarge(
            f"Sheet '{name}' spans more cells than the limit of 100,000,000. Delete stray cells "
            "far from the data, or save it as CSV."
        ) from error
    limits.check_shape(name, sheet.height, sheet.width)
    rows, (top, left) = sheet.to_python(), sheet.start or (0, 0)
    # A group's name is often merged down the rows of its examinees.
    for (first, column), (last, _) in merged or ():
        if first >= top and left <= column < left + sheet.width:
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
    table = from_rows(name, rows)
    return replace(table, rows=table.rows + top)


def _package(path: Path, reader: str) -> Table:
    import pyreadstat

    read = getattr(pyreadstat, reader)
    _, meta = read(str(path), metadataonly=True)
    limits.check_shape(path.name, meta.number_rows or 0, meta.number_columns)
    if meta.number_columns > LONG_COLUMNS:
        limits.check_examinees(meta.number_rows or 0)
    # Without this option, the codes that the file declares missing all become blanks.
    keep = {} if reader in ("read_por", "read_xport") else {"user_missing": True}
    frame, meta = read(str(path), **keep)
    table = from_frame(path.name, frame)
    return replace(table, columns=[_declared(column, meta) for column in table.columns])


def _declared(column: Column, meta: Any) -> Column:
    labels = meta.variable_value_labels.get(column.name, {})
    ranges: Sequence[dict[str, Any]] = meta.missing_ranges.get(column.name, [])
    missing = {cells.token(as_text(code)) for code in meta.missing_user_values.get(column.name, [])}
    for bounds in ranges:
        missing.add(cells.token(as_text(bounds["lo"])))
        if not isinstance(bounds["lo"], str):
            values = {word: cells.number(word) for word in column.tally}
            low, high = bounds["lo"], bounds["hi"]
            missing |= {
                w for w, value in values.items() if value is not None and low <= value <= high
            }
    return replace(
        column,
        labels={cells.token(as_text(value)): str(label) for value, label in labels.items()},
        missing=frozenset(missing),
    )
