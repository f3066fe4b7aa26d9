"""Who answered what, in the incomplete design that a time limit makes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numba import njit
from scipy.sparse.csgraph import connected_components

from speeddash.arrays import Bools, Ints


@dataclass(frozen=True, eq=False)
class Cells:
    """Examinees merged by form, items finished and score, and sorted in that order."""

    form: Ints
    finished: Ints
    score: Ints
    size: Ints
    member: Ints
    """(examinees,) each examinee's cell."""


@dataclass(frozen=True, eq=False)
class Design:
    """Each examinee answered the first `finished` items of their form, and no others."""

    right: Bools
    """(examinees, items), C order."""
    orders: Ints
    """(forms, longest form) item indices in the order of testing, padded with -1."""
    form: Ints
    finished: Ints

    @cached_property
    def cells(self) -> Cells:
        span = self.orders.shape[1] + 1
        shape = (len(self.orders), span, span)
        score = self.right.view(np.uint8).sum(axis=1, dtype=np.int16)
        key = np.ravel_multi_index((self.form, self.finished, score), shape)
        keys, member, size = np.unique(key, return_inverse=True, return_counts=True)
        form, finished, score = map(np.ascontiguousarray, np.unravel_index(keys, shape))
        return Cells(form, finished, score, size, member)

    @cached_property
    def cell_right(self) -> Ints:
        """(cells, items) right answers."""
        return _add_rows(self.right, self.cells.member, len(self.cells.size))

    @cached_property
    def reached(self) -> Ints:
        """(items,) examinees who answered each item."""
        span = self.orders.shape[1] + 1
        stops = np.bincount(self.form * span + self.finished, minlength=len(self.orders) * span)
        beyond = stops.reshape(-1, span)[:, :0:-1].cumsum(axis=1)[:, ::-1]
        total = np.bincount(self.orders.ravel() + 1, beyond.ravel(), self.right.shape[1] + 1)
        return total[1:].astype(np.int64)

    def of_examinees(self, rows: Bools) -> "Design":
        if rows.all():
            return self
        return Design(self.right[rows], self.orders, self.form[rows], self.finished[rows])

    def of_items(self, items: Bools) -> "Design":
        """The design as if only these items had been given. Items keep their indices."""
        if items.all():
            return self
        kept = (self.orders >= 0) & items[self.orders]
        first = np.argsort(~kept, axis=1, kind="stable")
        orders = np.take_along_axis(np.where(kept, self.orders, -1), first, axis=1)
        count = np.pad(kept.cumsum(axis=1), ((0, 0), (1, 0)))
        return Design(self.right & items, orders, self.form, count[self.form, self.finished])

    def completed(self) -> "Design":
        """The design with every item that was not reached scored as wrong."""
        return Design(self.right, self.orders, self.form, (self.orders >= 0).sum(axis=1)[self.form])

    def linked_items(self) -> Bools:
        """The largest set of items whose conditional estimates are finite.

        Within it, every item leads to every other by steps from an item that someone got right
        to one that the same examinee got wrong.
        """
        words = _right_and_wrong(self.right, self.orders, self.form, self.finished)
        item = np.arange(self.right.shape[1])
        steps = (words[item // 64].T >> (item % 64).astype(np.uint64)) & np.uint64(1)
        _, part = connected_components(steps.astype(bool), connection="strong")
        return part == np.bincount(part).argmax()


@njit(cache=True, nogil=True)
def _add_rows(right: Bools, member: Ints, cells: int) -> Ints:
    total = np.zeros((cells, right.shape[1]), dtype=np.int32)
    for examinee in range(len(right)):
        row, into = right[examinee], total[member[examinee]]
        for item in range(len(row)):
            into[item] += row[item]
    return total


@njit(cache=True, nogil=True)
def _right_and_wrong(right: Bools, orders: Ints, form: Ints, finished: Ints) -> Ints:
    """(words, items) bit `j` of column `i` is set if someone had `i` right and `j` wrong."""
    items = right.shape[1]
    steps = np.zeros(((items + 63) // 64, items), dtype=np.uint64)
    wrong = np.empty(len(steps), dtype=np.uint64)
    for examinee in range(len(right)):
        row = right[examinee]
        wrong[:] = 0
        for item in orders[form[examinee], : finished[examinee]]:
            wrong[item >> 6] |= np.uint64(not row[item]) << np.uint64(item & 63)
        for word in range(len(steps)):
            bits, into = wrong[word], steps[word]
            for item in range(items):
                into[item] |= bits * np.uint64(row[item])
    return steps
