"""Text whose cells are lined up by spaces."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median_low

import numpy as np

from speeddash.reading.files import limits
from speeddash.reading.files.table import Table, from_rows

SAMPLE_LINES = 200
TITLE_LINES = 5


def read_spaced(name: str, lines: Sequence[str]) -> Table:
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
