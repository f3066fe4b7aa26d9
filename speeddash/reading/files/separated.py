"""Text whose cells are separated by a character. pyarrow does the splitting."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median_low

import numpy as np
import pyarrow as pa
from pyarrow import csv

from speeddash.errors import InputError
from speeddash.reading.files import limits
from speeddash.reading.files.spaced import SAMPLE_LINES
from speeddash.reading.files.table import Column, Table, constant, from_batches, join

SEPARATORS = "\t;|,"
BLOCK_BYTES = 4_000_000
"""pyarrow splits this much at a time, so a large file is never in memory whole."""
END_OF_FILE = "\x1a"
"""Old programs end a file with this character."""
TEXT_CODES = pa.dictionary(pa.int32(), pa.string())
_QUOTED = re.compile(rf'(?<![^\n {SEPARATORS}])"(?:[^"]|"")*+"')


@dataclass(frozen=True)
class Dialect:
    separator: str
    width: int
    """The usual number of cells in a row."""
    empty_lines: Sequence[int]
    """Those at the start of the file, from 0. They count when the user looks for a row."""


def find_dialect(start: str) -> Dialect | None:
    """Of a text that starts so; None if no character separates its cells."""
    lines = _QUOTED.sub("x", start).split("\n")
    found = _separator([line for line in lines if line.strip()][:SAMPLE_LINES])
    return found and Dialect(*found, [n for n, line in enumerate(lines[:-1]) if not line])


def _separator(lines: Sequence[str]) -> tuple[str, int] | None:
    best, needed = None, 0
    for separator in SEPARATORS:
        counts = sorted(line.count(separator) for line in lines)
        # Commas also stand in numbers and names, so they must outnumber another separator by far.
        if (count := counts[len(counts) // 2]) > needed:
            best, needed = (separator, count + 1), 2 * count + 2
    padded = median_low(line.count("  ") for line in lines) > 0
    if best == (",", 2) and padded and all(", " in line for line in lines[1:-1]):
        return None  # The comma is in "Surname, Name".
    spaces, *others = {line.count(" ") for line in lines[len(lines) // 2 :]}
    lined_up = padded and len({len(line) for line in lines[1:]}) <= 1
    return (" ", spaces + 1) if not (best or others or lined_up) and spaces >= 4 else best


def read_separated(name: str, stream: pa.NativeFile, encoding: str, dialect: Dialect) -> Table:
    """Every line that is not empty, with the number of cells that it had."""
    separator, width = dialect.separator, dialect.width
    limits.check_shape(name, 1, width)
    try:
        columns, odd = _split(stream, encoding, separator, width)
    except pa.ArrowInvalid as error:
        raise UnicodeError(error) if "UTF8" in str(error) else error from None
    count = len(columns[0].codes) + len(odd)
    limits.check_shape(name, count, width)
    lines = np.arange(1, count + len(dialect.empty_lines) + 1, dtype=np.int32)
    rows = lines[~np.isin(lines, np.add(dialect.empty_lines, 1))][:count]
    table = Table(name, columns, rows, widths=np.full(count, width, dtype=np.uint16))
    if odd:
        table = _with_odd_rows(table, odd, separator)
    _check_quotes(table, separator, width)
    spaces = [row.number - 1 for row in odd if not row.text.strip(f" \t{END_OF_FILE}")]
    return table.take(np.delete(np.arange(count), spaces)) if spaces else table


def _split(
    stream: pa.NativeFile, encoding: str, separator: str, width: int
) -> tuple[list[Column], list[csv.InvalidRow]]:
    """The columns of the rows that have `width` cells, and the other rows as they were written."""
    odd: list[csv.InvalidRow] = []

    def set_aside(row: csv.InvalidRow) -> str:
        odd.append(row)
        return "skip"

    names = list(map(str, range(width)))
    batches = csv.open_csv(
        stream,
        # With threads, pyarrow does not number the rows that it sets aside.
        csv.ReadOptions(
            use_threads=False, block_size=BLOCK_BYTES, column_names=names, encoding=encoding
        ),
        csv.ParseOptions(
            delimiter=separator, newlines_in_values=True, invalid_row_handler=set_aside
        ),
        csv.ConvertOptions(column_types=dict.fromkeys(names, TEXT_CODES)),
    )
    return from_batches([""] * width, (batch.columns for batch in batches)), odd


def _with_odd_rows(table: Table, odd: Sequence[csv.InvalidRow], separator: str) -> Table:
    """Put titles and other rows of an unusual width back in their places, filled with blanks."""
    places = np.array([row.number - 1 for row in odd])
    widths = np.full(len(table), len(table.columns), dtype=np.uint16)
    width = max(len(table.columns), *(row.actual_columns for row in odd))
    limits.check_shape(table.name, len(table), width)
    widths[places] = [row.actual_columns for row in odd]
    filled = "".join(f"{row.text}{separator * (width - row.actual_columns)}\n" for row in odd)
    below, unclosed = _split(pa.BufferReader(filled.encode()), "utf8", separator, width)
    if unclosed:
        raise _unclosed(table.name, table.rows[places[unclosed[0].number - 1]])
    usual = len(table) - len(odd)
    above = [*table.columns, *[constant("", "", usual)] * (width - len(table.columns))]
    order = np.insert(np.arange(usual), places - np.arange(len(odd)), np.arange(usual, len(table)))
    columns = [join(pair).take(order) for pair in zip(above, below, strict=True)]
    return replace(table, columns=columns, widths=widths)


def _check_quotes(table: Table, separator: str, width: int) -> None:
    """Refuse a cell that has swallowed a row. In prose, a space follows each comma."""
    between = re.compile(rf"{re.escape(separator)}(?! )")
    for column in table.columns:
        for code, text in enumerate(column.values if "\n" in "".join(column.values) else ()):
            if "\n" in text and len(between.findall(text)) >= min(max(width - 1, 3), 20):
                raise _unclosed(table.name, table.rows[np.argmax(column.codes == code)])


def _unclosed(name: str, row: int) -> InputError:
    return InputError(
        f"Row {row} of '{name}' opens a quotation mark that it does not close. Remove the mark."
    )
