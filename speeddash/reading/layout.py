"""The cells of a study, brought to one shape whatever the file's: by item, and by examinee."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from speeddash.arrays import Bools, Floats, Ints
from speeddash.reading.files.table import Column, Table
from speeddash.reading.schema import ColumnUse

CHOSEN = "You chose this."
"""The reason for whatever the user has set."""


def is_exported(column: Column) -> bool:
    """Whether the structure of an export has made its role certain."""
    return bool(column.role) and column.reason != CHOSEN


@dataclass(frozen=True, eq=False)
class Item:
    """One item's cells, and what the file or the item map states about it."""

    name: str
    answers: Column
    """Raw answers or scores."""
    points: Column | None = None
    key: Column | None = None
    """Each examinee's right answer."""
    times: Floats | None = None
    """In the file's own unit."""
    rows: Ints | None = None
    """The examinees whose cells these are; None for all, in order."""
    out_of: float | None = None
    """The most points that a cell can hold."""
    worth: float | None = None
    """The points that the item map gives it."""
    options: int | None = None
    section: str = ""
    passage: str = ""
    pretest: bool = False

    def own(self, values: np.ndarray) -> np.ndarray:
        """From a value for each examinee to one for each of the item's cells."""
        return values if self.rows is None else values[self.rows]

    def spread(self, values: np.ndarray, examinees: int, absent: Any = 0) -> np.ndarray:
        """From a value for each of the item's cells to one for each examinee."""
        if self.rows is None:
            return values
        everyone = np.full(examinees, absent, values.dtype)
        everyone[self.rows] = values
        return everyone

    def holding(self, words: Iterable[str]) -> Bools:
        """(cells,) whether the answer is one of these tokens."""
        return self.answers.translate(dict.fromkeys(words, 1)).view(bool)

    def examinees(self, cells: Bools) -> Ints:
        """Those whose cells are marked."""
        return np.flatnonzero(cells) if self.rows is None else self.rows[cells]

    def only(self, cells: Bools) -> dict[str, Any]:
        """The fields that change when only the marked cells are kept."""
        at = np.flatnonzero(cells)
        columns = {"answers": self.answers, "points": self.points, "key": self.key}
        return {name: column and column.take(at) for name, column in columns.items()} | {
            "times": None if self.times is None else self.times[at],
            "rows": self.examinees(cells),
        }


@dataclass(frozen=True, eq=False)
class Design:
    """Which items each examinee was given, in what order."""

    orders: Ints
    """(forms, positions) int16: the item at each position, or -1."""
    form: Ints
    """(examinees,) the row of `orders`."""

    @classmethod
    def of(cls, orders: Sequence[Sequence[int] | Ints], form: Ints) -> "Design":
        padded = np.full((len(orders), max(map(len, orders))), -1, np.int16)
        for row, order in zip(padded, orders, strict=True):
            row[: len(order)] = order
        return cls(padded, form)

    def forms(self) -> list[Ints]:
        return [order[order >= 0] for order in self.orders]

    def renumbered(self, new: Ints) -> "Design":
        """With each item's number replaced by that in `new`, and without those that have -1."""
        orders = np.append(new, -1).astype(np.int16)[self.orders]
        if ((orders[:, :-1] < 0) & (orders[:, 1:] >= 0)).any():
            orders = np.take_along_axis(orders, np.argsort(orders < 0, axis=1, kind="stable"), 1)
        return Design(orders[:, : (orders >= 0).sum(axis=1).max()], self.form)

    def arranged(self, items: Sequence[Item], values: Iterable[Any], absent: np.generic) -> Any:
        """(positions, examinees) from each item's `values`, which may be None."""
        table = np.full((self.orders.shape[1] + 1, len(self.form)), absent)
        everyone = np.arange(len(self.form))
        for item, own, place in zip(items, values, self._places(len(items)), strict=True):
            if own is not None and len(place) == 1:
                table[place[0], slice(None) if item.rows is None else item.rows] = own
            elif own is not None:
                table[place[item.own(self.form)], item.own(everyone)] = own
        return table[:-1]  # The last row took the cells that are off their examinee's form.

    def _places(self, items: int) -> Iterator[Ints]:
        """For each item, its position on every form, or -1."""
        ends = np.cumsum(np.bincount(self.orders.ravel() + 1, minlength=items + 1))
        for cells in np.split(self._by_item, ends[:-1])[1:]:
            place = np.full(len(self.orders), -1, np.int16)
            forms, positions = np.divmod(cells, self.orders.shape[1])
            place[forms] = positions
            yield place

    @cached_property
    def _by_item(self) -> Ints:
        return np.argsort(self.orders.ravel(), kind="stable").astype(np.int32)


@dataclass(frozen=True)
class Timing:
    """Where the items' times stand, and what is stated about them."""

    source: str
    unit: str = ""
    stamps: bool = False
    """Whether they are known to be readings of a clock."""


@dataclass(frozen=True, eq=False)
class Layout:
    shape: str
    """One of the shapes in `schema`."""
    table: Table
    """A row an examinee."""
    items: Sequence[Item]
    describing: Sequence[Column]
    """The columns that may say who an examinee is."""
    uses: Mapping[str, ColumnUse] = field(default_factory=dict)
    """Of the columns whose role follows from the shape."""
    shown: Design | None = None
    """The orders that the table itself shows."""
    recorded: bool = False
    """Whether `shown` holds recorded positions, with -1 where an examinee has no row."""
    timing: Timing | None = None
    parted_by: str = ""
    """What gave the items their sections, in words, if these may as well be mere topics."""


@dataclass(frozen=True, eq=False)
class People:
    ids: pd.Index
    columns: pd.DataFrame
    """As `Responses.columns`."""
    roles: Mapping[str, str]
    """Of each describing column."""
    facts: Mapping[str, np.ndarray] = field(default_factory=dict)
    """Columns of `Responses.examinees`."""
    start: Floats | None = None
    """(examinees,) the clock's reading when each began, on the scale of the items' times."""
    used: Floats | None = None
    """(examinees, 1 or sections) the time used, in the file's own unit."""

    def having(self, role: str) -> list[str]:
        return [str(name) for name in self.columns if self.roles[str(name)] == role]
