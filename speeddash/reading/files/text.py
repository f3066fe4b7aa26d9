"""Text files to tables: separated by a character, or lined up by spaces."""

import csv
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from io import BytesIO
from itertools import chain, islice
from pathlib import Path
from statistics import median_low

import charset_normalizer
import numpy as np
import pandas as pd

from speeddash.errors import InputError
from speeddash.reading.files import limits
from speeddash.reading.files.table import Column, Table, constant, encode, from_rows, join, narrow

ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp1252", "cp1251"]
"""Among more code pages, a few names are too little text to choose by."""
SEPARATORS = "\t;|,"
SAMPLE_LINES = 200
TITLE_LINES = 5
CHUNK_CELLS = 2_000_000


def read_text(path: Path, encoding: str | None, most: int | None) -> Table:
    """The first `most` rows of the file, or all."""
    with path.open(encoding=encoding or _encoding(path), errors="replace") as file:
        start = file.read(200_000)
        if len(re.findall("[\0-\b\x0e-\x19\ufffd]", start)) > 0.02 * len(start):
            raise _binary(path)
        sample = [line for line in start.split("\n") if line.strip()][:SAMPLE_LINES]
        if not sample:
            return from_rows(path.name, [])
        file.seek(0)
        if separator := _separator(sample):
            return _separated(
                path.name, islice(_records(path.name, file, separator), most), separator
            )
        return _spaced(path.name, [line.rstrip("\n\x1a") for line in islice(file, most)])


def _binary(path: Path) -> InputError:
    return InputError(
        f"'{path.name}' is not a table: it is neither text, a workbook, nor a file from SPSS, SAS "
        "or Stata. Save the responses as CSV or Excel."
    )


def _encoding(path: Path) -> str:
    with path.open("rb") as file:
        blocks = iter(lambda: b"".join(file.readlines(100_000)), b"")
        first = next(blocks, b"")
        telling = next((block for block in chain([first], blocks) if not block.isascii()), first)
    # A UTF-16 line end is two bytes, and a block stops after the first.
    two_bytes = telling.count(0) > len(telling) / 10
    telling += b"\0" * (two_bytes and len(telling) % 2)
    found = charset_normalizer.from_bytes(telling, cp_isolation=ENCODINGS, threshold=10)
    if (best := found.best()) is None:
        raise _binary(path)
    # Text is never valid UTF-8 by accident, however odd its letters look.
    is_utf8 = any("utf_8" in match.could_be_from_charset for match in found) and not two_bytes
    return "utf_8_sig" if is_utf8 else best.encoding


def _separator(sample: Sequence[str]) -> str | None:
    """Commas also stand in numbers and names, so they must outnumber another separator by far."""
    bare = [re.sub(r'"[^"]*"', "x", line) for line in sample]
    best, needed = None, 0
    for separator in SEPARATORS:
        counts = sorted(line.count(separator) for line in bare)
        if (count := counts[len(counts) // 2]) > needed:
            best, needed = separator, 2 * count + 2
    spaces = [line.count(" ") for line in bare[len(bare) // 2 :]]
    padded = median_low(line.count("  ") for line in bare) > 0
    if best == "," and needed == 4 and padded and all(", " in line for line in bare[1:-1]):
        return None  # The comma is in "Surname, Name".
    even = len(set(spaces)) == 1 and spaces[0] >= 4
    if best is None and even and (not padded or len({len(line) for line in bare[1:]}) > 1):
        return " "
    return best


def _records(name: str, lines: Iterator[str], separator: str) -> Iterator[tuple[str, int]]:
    """Each row's text and its number of cells, which is 0 for an empty line."""
    for row, line in enumerate(lines, 1):
        if '"' not in line:
            count = line.count(separator)
            yield line, count + bool(count or line.strip("\x1a \t\n"))
            continue
        spanned = [line]
        texts = next(csv.reader(chain([line], _noted(lines, spanned)), delimiter=separator))
        if len(spanned) > 1 and any(text.count(separator) > 5 and "\n" in text for text in texts):
            raise InputError(
                f"Row {row} of '{name}' opens a quotation mark that it does not close. "
                "Remove the mark."
            )
        yield "".join(spanned), len(texts)


def _noted(lines: Iterator[str], seen: list[str]) -> Iterator[str]:
    for line in lines:
        seen.append(line)
        yield line


def _separated(name: str, records: Iterator[tuple[str, int]], separator: str) -> Table:
    pieces: list[list[Column]] = []
    widths: list[int] = []
    short: set[int] = set()
    size = SAMPLE_LINES
    while chunk := list(islice(records, size)):
        widths += [width for _, width in chunk]
        if not (width := max(widths[-len(chunk) :])):
            continue
        limits.check_shape(name, len(widths), max([width, *map(len, pieces)]))
        block = "".join([text for text, width in chunk if width]).encode()
        pieces.append(_parse(block, separator, width, short) or _parse(block, separator, width, ()))
        # Columns whose latest cells were short are expected to stay so.
        latest = [{c.values[code] for code in c.codes[-SAMPLE_LINES // 2 :]} for c in pieces[-1]]
        short = {i for i, texts in enumerate(latest) if max(len(t.encode()) for t in texts) < 8}
        size = max(CHUNK_CELLS // width, 1)
    rows = np.flatnonzero(widths)
    if sum(len(piece[0].codes) for piece in pieces) != len(rows):
        raise csv.Error("its quotation marks do not pair up")
    columns = [
        join([p[index] if index < len(p) else constant("", "", len(p[0].codes)) for p in pieces])
        for index in range(max(widths))
    ]
    return Table(name, columns, rows + 1, widths=np.array(widths)[rows])


def _parse(block: bytes, separator: str, width: int, short: Collection[int]) -> list[Column]:
    """Short cells are parsed as 8 bytes and hashed as numbers. Empty if one of them overflows."""
    frame = pd.read_csv(
        BytesIO(block),
        sep=separator,
        header=None,
        names=range(width),
        dtype={index: "S8" if index in short else object for index in range(width)},
        na_filter=False,
        skip_blank_lines=False,
        low_memory=False,
    )
    columns = []
    for _, values in frame.items():
        if values.dtype == object:
            columns.append(encode("", values.to_numpy()))
            continue
        codes, distinct = pd.factorize(np.ascontiguousarray(values).view(np.uint64))
        texts = distinct.view("S8").tolist()
        if max(map(len, texts)) == 8:
            return []
        columns.append(Column("", narrow(codes, len(texts)), list(map(bytes.decode, texts))))
    return columns


def _spaced(name: str, lines: Sequence[str]) -> Table:
    """Where a space can be a blank answer, only a cell's place in the line says whose it is."""
    filled = [index for index, line in enumerate(lines) if line.strip()]
    lines = [lines[index] for index in filled]
    limits.check_shape(name, len(lines), max(map(len, lines), default=0) // 4)
    titles = min(TITLE_LINES, len(lines) // 4)
    body = lines[titles:]
    width = max(map(len, body), default=0)
    letters = "".join(line.ljust(width) for line in body).encode("ascii", "replace")
    ink = (np.frombuffer(letters, dtype=np.uint8).reshape(len(body), width) != ord(" ")).any(axis=0)
    starts = np.flatnonzero(np.diff(ink, prepend=False) & ink).tolist()
    fields = list(map(slice, starts, [*starts[1:], None]))

    def cut(line: str) -> list[str]:
        lined_up = not any(line[start - 1 : start].strip() for start in starts if start)
        return [line[field].rstrip() for field in fields] if lined_up else line.split()

    sample = body[:SAMPLE_LINES]
    if median_low([len(line.split()) for line in sample] or [0]) > max(width / 4, 2 * len(starts)):
        rows = [line.split() for line in lines]
    elif len(fields) == 1 and all(" " in line[:20] for line in sample):
        rows = [line.split(" ", 1) for line in lines]
    else:
        rows = [cut(line) for line in lines]
    return replace(from_rows(name, rows), rows=np.array(filled, dtype=np.intp) + 1)
