"""Examinees' answers as a few short patterns each, so that the kernel works on each pattern once.

A form is cut into segments: its passages, and short runs of other items. Thousands of examinees
share the few dozen ways of answering a short run.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from speeddash.arrays import Bools, Ints
from speeddash.engine.codes import NOT_REACHED, RIGHT

# The kernel's tables have three rows for answers that are not scored, and then three for each item.
# The last of each three is where someone may have begun to leave the rest blank: the first blank,
# or, in a file that scores blanks as wrong, any of a final run of wrong answers.
UNSCORED, LATER_BLANK, FIRST_BLANK, _WRONG, _RIGHT, _FINAL_WRONG = range(6)
ROWS_EACH = 3
WRONG_ROWS, RIGHT_ROWS, FINAL_WRONG_ROWS = (
    slice(first, None, ROWS_EACH) for first in (_WRONG, _RIGHT, _FINAL_WRONG)
)
_SYMBOLS = 2 * ROWS_EACH


class Patterns(NamedTuple):
    """The answers of some examinees to one form."""

    start: Ints
    """(segments + 1,) where each segment begins in the form."""
    passage: Bools
    """(segments,) whether the segment is a passage."""
    first: Ints
    """(segments + 1,) each segment's first pattern. A segment's patterns are in sorted order."""
    rows: Ints
    """(patterns, longest segment) the table row of each answer."""
    shared: Ints
    """(patterns + 1,) how many leading answers a pattern shares with the one before it."""
    member: Ints
    """(examinees, segments) each examinee's patterns."""


def find_patterns(
    codes: Ints, examinees: Ints, order: Ints, scored: Bools, passage: Ints, zeros: bool
) -> Patterns:
    """`order` lists the form's items, and `passage` gives each item's passage, or -1.

    `zeros` says that blanks may have been scored as wrong.
    """
    # A longer run means fewer steps for each examinee, but more patterns.
    run = int(np.clip(np.log2(len(examinees)) * 0.7 - 1.5, 1, 7))
    label = passage[order].tolist()
    start = [0]
    for position in range(1, len(order)):
        full = label[position] < 0 and position - start[-1] == run
        if full or label[position] != label[position - 1]:
            start.append(position)
    bounds = np.array([*start, len(order)])
    symbols = _symbols(codes, examinees, order, scored, zeros)
    return Patterns(bounds, passage[order[start]] >= 0, *_sort(symbols, bounds, order))


@njit(nogil=True, cache=True)
def _symbols(codes: Ints, examinees: Ints, order: Ints, scored: Bools, zeros: bool) -> Ints:
    """(positions, examinees) the table row that each answer would have on item 0."""
    symbols = np.empty((len(order), len(examinees)), np.uint8)
    kinds = np.full((len(order), 2, 8), UNSCORED, np.uint8)
    for position, item in enumerate(order):
        if scored[item]:
            kinds[position] = _WRONG
            kinds[position, :, RIGHT] = _RIGHT
        kinds[position, 0, NOT_REACHED] = FIRST_BLANK
        kinds[position, 1, NOT_REACHED] = LATER_BLANK
    for j, examinee in enumerate(examinees):
        stopped = np.uint8(0)
        for position in range(len(order)):
            code = codes[np.uint64(examinee), np.uint64(order[position])]
            symbols[position, j] = kinds[position, stopped, code]
            stopped = np.uint8(code == NOT_REACHED)
        position = len(order) - 1
        while zeros and position >= 0 and symbols[position, j] != _RIGHT:
            if symbols[position, j] == _WRONG:
                symbols[position, j] = _FINAL_WRONG
            position -= 1
    return symbols


@njit(nogil=True, cache=True)
def _sort(symbols: Ints, start: Ints, order: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """Rank each segment's patterns, refining the ranks by one position at a time."""
    n, segments, longest = symbols.shape[1], len(start) - 1, np.diff(start).max()
    member = np.empty((n, segments), np.int32)
    first = np.zeros(segments + 1, np.int64)
    example = np.empty(n * segments, np.int32)
    rank = np.empty(n, np.uint32)
    seen = np.empty(n * _SYMBOLS, np.uint32)
    for s in range(segments):
        rank[:] = 0
        distinct = 1
        for position in range(start[s], start[s + 1]):
            keys, distinct = distinct * _SYMBOLS, 0
            seen[:keys] = 0
            for j in range(n):
                rank[j] = rank[j] * _SYMBOLS + symbols[position, j]
                seen[rank[j]] = 1
            for key in range(keys):
                seen[key], distinct = distinct, distinct + seen[key]
            for j in range(n):
                rank[j] = seen[rank[j]]
        for j in range(n):
            member[j, s] = first[s] + rank[j]
            example[member[j, s]] = j
        first[s + 1] = first[s] + distinct

    rows = np.zeros((first[-1], longest), np.uint16)
    shared = np.zeros(first[-1] + 1, np.int64)
    for s in range(segments):
        for e in range(first[s], first[s + 1]):
            for d in range(start[s + 1] - start[s]):
                symbol = symbols[start[s] + d, example[e]]
                rows[e, d] = symbol + ROWS_EACH * order[start[s] + d] * (symbol >= _WRONG)
                if e > first[s] and shared[e] == d and rows[e, d] == rows[e - 1, d]:
                    shared[e] += 1
    return first, rows, shared, member
