"""A design's examinees in blocks of patterns, and the blocks in tasks for the threads."""

from dataclasses import dataclass

import numpy as np

from speeddash.arrays import Ints
from speeddash.engine.design import Design
from speeddash.engine.kernels.patterns import Patterns, own_patterns, shared_patterns, table_rows
from speeddash.engine.parallel import in_threads
from speeddash.memo import remembered

BLOCK_SIZE = 12_000
_FEWEST_ALIKE, _MOST_UNLIKE = 16, 250
"""Fewer than this on one form gain nothing from sharing patterns, and go in blocks of this many."""
_ANSWERS_A_TASK = 100_000
_MOST_TASKS = 8


@dataclass(frozen=True, eq=False)
class Block:
    """Examinees of one cell."""

    cell: int
    examinees: Ints
    patterns: Patterns


@remembered
def tasks(design: Design) -> list[list[Block]]:
    """The blocks, in lists that are each worth a thread."""
    rows, row_of = design.examinees, table_rows(design)
    worth = len(rows) * design.longest // _ANSWERS_A_TASK
    size = min(BLOCK_SIZE, -(-len(rows) // 2) if worth > 1 else BLOCK_SIZE)
    form = design.cell[rows] * len(design.orders) + design.form[rows]
    rare = np.bincount(form)[form] < _FEWEST_ALIKE
    alike = _pieces(rows[~rare], form[~rare], size)
    unlike = _pieces(rows[rare], design.cell[rows[rare]], _MOST_UNLIKE)
    pieces = [(shared_patterns, own) for own in alike] + [(own_patterns, own) for own in unlike]
    count = max(1, min(worth, len(pieces), _MOST_TASKS))

    def build(first: int) -> list[Block]:
        return [
            Block(int(design.cell[own[0]]), own, find(design, own, row_of))
            for find, own in pieces[first::count]
        ]

    return in_threads(build, range(count))


def _pieces(rows: Ints, key: Ints, size: int) -> list[Ints]:
    """Rows with one key, at most `size` at a time."""
    order = np.argsort(key, kind="stable")
    runs = np.split(rows[order], np.flatnonzero(np.diff(key[order])) + 1) if len(rows) else []
    return [piece for run in runs for piece in np.array_split(run, -(-len(run) // size))]
