"""Examinees' answers as a few short patterns each, so that the kernel works on each pattern once.

A form is cut into segments: its passages, and short runs of other items. Thousands of examinees
share the few dozen ways of answering a short run. Someone with an order of their own shares none.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from speeddash.arrays import Bools, Floats, Ints
from speeddash.engine.design import Design
from speeddash.responses import NOT_REACHED, OMITTED

# The kernel's tables have a row for each category. After those come one for an answer that is not
# scored, two for the blanks at the end, and one for each item's part in a final run of wrong
# answers where blanks may have been scored as wrong. Blanks can begin from `FIRST_BLANK` on.
UNSCORED, LATER_BLANK, FIRST_BLANK, FINAL_WRONG = range(4)
_CREDIT = 4
"""An answer's symbol is one of the four above, or this plus its credit."""


class Patterns(NamedTuple):
    """The answers of some examinees whose forms have one length."""

    first: Ints
    """(segments + 1,) each segment's first pattern. A segment's patterns are in sorted order."""
    start: Ints
    """(patterns,) where in the form the pattern begins."""
    width: Ints
    passage: Bools
    """(patterns,) whether it answers a passage."""
    rows: Ints
    """(patterns, greatest width) the table row of each answer."""
    shared: Ints
    """(patterns + 1,) how many leading answers a pattern shares with the one before it."""
    member: Ints
    """(examinees, any) each examinee's patterns, in order."""
    weight: Floats
    """(examinees,)."""


def table_rows(design: Design) -> Ints:
    """(items, symbols) the row of the kernel's tables."""
    categories, items = design.categories, len(design.scored)
    rows = np.c_[np.tile(len(categories.item) + np.arange(_CREDIT), (items, 1)), categories.index]
    rows[:, FINAL_WRONG] += np.arange(items)
    return rows.astype(np.int32)


def shared_patterns(design: Design, examinees: Ints, row_of: Ints) -> Patterns:
    """Of examinees who took one form."""
    symbols = _symbols_of(design, examinees, row_of)
    order = design.orders[design.form[examinees[0]], : len(symbols)]
    # A longer run means fewer steps for each examinee, but more patterns.
    run = np.clip(np.log2(len(examinees)) * 0.7 - 1.5, 1, 7) // 1
    label, bits = design.passage[order].tolist(), np.log2(design.categories.top[order] + 1).tolist()
    start = [0]
    for position in range(1, len(order)):
        full = label[position] < 0 and sum(bits[start[-1] : position + 1]) > run
        if full or label[position] != label[position - 1]:
            start.append(position)
    bounds = np.array([*start, len(order)])
    first, rows, shared, member = _sort(symbols, bounds, row_of[order])
    each = np.repeat(np.arange(len(start)), np.diff(first))
    segments = bounds[each], np.diff(bounds)[each], design.passage[order[start]][each] >= 0
    return Patterns(first, *segments, rows, shared, member, design.weight[examinees])


def own_patterns(design: Design, examinees: Ints, row_of: Ints) -> Patterns:
    """Of examinees on any forms. An empty last pattern fills up the shorter lists."""
    symbols = _symbols_of(design, examinees, row_of).T
    item = design.orders[design.form[examinees], : symbols.shape[1]]
    label = design.passage[item]
    begins = np.diff(label, prepend=-2) != 0
    (who, start), pattern = begins.nonzero(), begins.cumsum().reshape(begins.shape) - 1
    count = len(start) + 1
    width = np.bincount(pattern.ravel(), minlength=count)
    rows = np.zeros((count, width.max()), np.int32)
    rows[pattern, np.arange(item.shape[1]) - start[pattern]] = row_of[item, symbols]
    member = np.full((len(item), begins.sum(axis=1).max()), count - 1, np.int32)
    member[who, pattern[begins] - pattern[who, 0]] = pattern[begins]
    segments = np.append(start, 0), width, np.append(label[begins] >= 0, False)
    shared = np.zeros(count + 1, np.int64)
    return Patterns(np.arange(count + 1), *segments, rows, shared, member, design.weight[examinees])


def _symbols_of(design: Design, examinees: Ints, row_of: Ints) -> Ints:
    cell = design.cell[examinees[0]]
    answers = design.orders, design.form, design.status, design.credit
    length, zeros = design.cell_length[cell], design.blanks_as_wrong[cell]
    lowest = row_of == row_of[:, [_CREDIT]]
    return _symbols(*answers, examinees, length, design.scored, lowest & zeros)


@njit(nogil=True, cache=True)
def _symbols(
    orders: Ints,
    form: Ints,
    status: Ints,
    credit: Ints,
    examinees: Ints,
    length: int,
    scored: Bools,
    may_be_blank: Bools,
) -> Ints:
    """(positions, examinees). `may_be_blank` is by item and symbol."""
    symbols = np.empty((length, len(examinees)), np.uint8)
    for column, j in enumerate(examinees):
        order, blank = orders[form[j]], FIRST_BLANK
        for p in range(length):
            if status[j, p] == NOT_REACHED:
                symbols[p, column], blank = blank, LATER_BLANK
            else:
                counts = status[j, p] <= OMITTED and scored[np.uint16(order[p])]
                symbols[p, column] = _CREDIT + credit[j, p] if counts else UNSCORED
        for p in range(length - 1, -1, -1):
            if may_be_blank[order[p], symbols[p, column]]:
                symbols[p, column] = FINAL_WRONG
            elif symbols[p, column] != UNSCORED:
                break
    return symbols


@njit(nogil=True, cache=True)
def _sort(symbols: Ints, start: Ints, row_of: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """Rank each segment's patterns, refining the ranks by one position at a time."""
    n, segments, kinds = symbols.shape[1], len(start) - 1, row_of.shape[1]
    member = np.empty((n, segments), np.int32)
    first = np.zeros(segments + 1, np.int64)
    example = np.empty(n * segments, np.int32)
    rank = np.empty(n, np.uint32)
    seen = np.empty(n * kinds, np.uint32)
    for s in range(segments):
        rank[:] = 0
        distinct = 1
        for position in range(start[s], start[s + 1]):
            keys, distinct = distinct * kinds, 0
            seen[:keys] = 0
            for j in range(n):
                rank[j] = rank[j] * kinds + symbols[position, j]
                seen[rank[j]] = 1
            for key in range(keys):
                seen[key], distinct = distinct, distinct + seen[key]
            for j in range(n):
                rank[j] = seen[rank[j]]
        for j in range(n):
            member[j, s] = first[s] + rank[j]
            example[member[j, s]] = j
        first[s + 1] = first[s] + distinct

    rows = np.zeros((first[-1], np.diff(start).max()), np.int32)
    shared = np.zeros(first[-1] + 1, np.int64)
    for s in range(segments):
        for e in range(first[s], first[s + 1]):
            for d in range(start[s + 1] - start[s]):
                rows[e, d] = row_of[start[s] + d, symbols[start[s] + d, example[e]]]
                if e > first[s] and shared[e] == d and rows[e, d] == rows[e - 1, d]:
                    shared[e] += 1
    return first, rows, shared, member
