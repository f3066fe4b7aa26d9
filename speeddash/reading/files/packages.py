"""The files of SPSS, SAS and Stata, with their value labels and missing codes."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from speeddash.reading import cells
from speeddash.reading.files import limits
from speeddash.reading.files.frames import from_frame
from speeddash.reading.files.table import Column, Table, as_text

READERS = {
    ".sav": "read_sav",
    ".por": "read_por",
    ".dta": "read_dta",
    ".sas7bdat": "read_sas7bdat",
    ".xpt": "read_xport",
}
LONG_COLUMNS = 30
"""A file with more columns has a row for each examinee, not for each answer."""


def read_package(path: Path, kind: str, encoding: str | None) -> Table:
    """kind: one of `READERS`. encoding: overrules the one that the file declares."""
    import pyreadstat

    read = getattr(pyreadstat, READERS[kind])
    # ReadStat converts with iconv, which writes a hyphen where Python may write an underscore.
    options: dict[str, Any] = {}
    if encoding and kind != ".por":
        options["encoding"] = encoding.removesuffix("-sig").replace("_", "-")
    # Without this option, the codes that the file declares missing all become blanks.
    if kind not in (".por", ".xpt"):
        options["user_missing"] = True
    try:
        _, meta = read(str(path), metadataonly=True, **options)
        limits.check_shape(path.name, meta.number_rows or 0, meta.number_columns)
        if meta.number_columns > LONG_COLUMNS:
            limits.check_examinees(meta.number_rows or 0)
        frame, meta = read(str(path), **options)
    except pyreadstat.ReadstatError as error:
        raise UnicodeError(error) if "encoding" in str(error) else error from None
    table = from_frame(path.name, frame)
    columns = [_declared(column, meta) for column in table.columns]
    used = encoding or (meta.file_encoding or "utf-8").lower()
    return replace(table, columns=columns, encoding=None if kind == ".por" else used)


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
