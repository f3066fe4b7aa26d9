"""Text files to tables: the encoding, and then the reader for the way that the text is laid out."""

import codecs
import re
from dataclasses import replace
from itertools import islice
from pathlib import Path

import charset_normalizer
import pyarrow as pa

from speeddash.reading.files.control import is_control, read_control
from speeddash.reading.files.limits import NotATable
from speeddash.reading.files.records import is_json, read_json
from speeddash.reading.files.separated import END_OF_FILE, find_dialect, read_separated
from speeddash.reading.files.spaced import read_spaced
from speeddash.reading.files.table import Table, from_rows

ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp1252", "cp1251"]
"""Among more code pages, a few names are too little text to choose by."""
SAMPLE_BYTES = 100_000_000
"""The encoding is chosen from this much of a file."""
BEYOND_ASCII = bytes(range(128, 256))
START_LETTERS = 1_000_000
"""The layout is chosen from this much."""
MOST_UNPRINTABLE = 0.02


def read_text(path: Path, encoding: str | None, most: int | None) -> Table:
    """The first `most` lines of the file, or all, in the given encoding or the likeliest one."""
    encoding = encoding or _encoding(path)
    return replace(_laid_out(path, encoding, most), encoding=encoding)


def _encoding(path: Path) -> str:
    with path.open("rb") as file:
        sample = file.read(SAMPLE_BYTES).rstrip(BEYOND_ASCII)  # So as not to end inside a letter.
    # A table looks like a mess to a judge of prose, so no encoding is ruled out for that.
    fitting = charset_normalizer.from_bytes(sample, steps=20, threshold=10, cp_isolation=ENCODINGS)
    if not fitting:
        raise _binary(path)
    # They come best first, but letters beyond ASCII do not make valid UTF-8 by chance.
    best = max(fitting, key=lambda one: one.encoding == "utf_8" and one.multi_byte_usage > 0)
    return codecs.lookup(best.encoding).name


def _laid_out(path: Path, encoding: str, most: int | None) -> Table:
    with path.open(encoding=encoding) as file:
        start = file.read(START_LETTERS).removeprefix("\ufeff")
        unprintable = len(re.findall("[\0-\b\x0e-\x19]", start))
        if unprintable > MOST_UNPRINTABLE * len(start) or start.startswith("%PDF"):
            raise _binary(path)
        if not start.strip():
            return from_rows(path.name, [])
        file.seek(0)
        lines = (line.strip(f"\ufeff\n{END_OF_FILE}") for line in islice(file, most))
        if is_json(path, start):
            return read_json(path, lines)
        if is_control(start):
            return read_control(path.name, list(lines))
        if not (dialect := find_dialect(start)):
            return read_spaced(path.name, list(lines))
        if most:
            head = pa.BufferReader("\n".join(lines).encode())
            return read_separated(path.name, head, "utf-8", dialect)
    with pa.OSFile(str(path)) as stream:
        return read_separated(path.name, stream, encoding, dialect)


def _binary(path: Path) -> NotATable:
    return NotATable(
        f"'{path.name}' is not a table: it is neither text, a workbook, Parquet, nor a file from "
        "SPSS, SAS or Stata. Save the responses as CSV or Excel."
    )
