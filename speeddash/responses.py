"""Scored responses: the one value that every reader makes and every method takes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from speeddash.arrays import Bools, Floats, Ints, sums

ANSWERED, OMITTED, NOT_REACHED, NOT_PRESENTED = range(4)
"""The statuses. Not presented fills the positions past the end of a shorter form."""

UNKNOWN_OPTIONS, CONSTRUCTED = -1, 0
"""The values of an item's `options` that are not a count of answer options."""

WHOLE_TEST = "all"
"""The name of the only section of a test that runs under one clock."""

MOST_UNTIMED = 0.1
"""The items that have no time for anyone may take this part of a total."""


@dataclass(frozen=True)
class Note:
    """Something that the user should know: what was seen or assumed, and the remedy."""

    text: str
    warning: bool = False


@dataclass(frozen=True, eq=False)
class Sections:
    """The separately timed parts of a test."""

    names: tuple[str, ...]
    index: Ints
    """(forms, positions) each position's section; -1 past the end of a form."""
    time_used: Floats | None = None
    """(examinees, sections) seconds, where the file gives them for each section."""


@dataclass(frozen=True, eq=False)
class Responses:
    """Every examinee of a file, in file order, at every position of their own form.

    Within a section, `NOT_REACHED` fills the positions after the last answer and no others.
    """

    orders: Ints
    """(forms, positions) int16: the row of `items` at each position; -1 past the form's end. A
    shuffled test has a form for each examinee."""
    form: Ints
    """(examinees,) the row of `orders`."""
    status: Ints
    """(examinees, positions) uint8, C order."""
    credit: Ints
    """(examinees, positions) uint8, C order: the steps of credit earned, from 0 to the item's
    `steps`. It is 0 without an answer."""
    items: pd.DataFrame
    """One row for each item, as `item_table` makes it."""
    examinees: pd.DataFrame
    """One row for each examinee, as `examinee_table` makes it."""
    columns: pd.DataFrame
    """(examinees, any) categorical text that describes examinees, categories in display order."""
    answer: Ints | None = None
    """(examinees, positions) uint8: the option chosen, from 1, and 0 for none."""
    time: Floats | None = None
    """(examinees, positions) float32 seconds spent; NaN where unknown. The parts of one screen
    each hold an equal share of its time."""
    timed_sections: Sections | None = None
    """None for a test under one clock."""
    order: Literal["assumed", "known", "lost", "adaptive"] = "assumed"
    """Whether positions are taken from the columns, are recorded or confirmed, are known not to be
    the order of testing, or are those of an adaptive test."""
    limit_column: str | None = None
    """The one of `columns` that holds each examinee's time limit."""
    unused: Mapping[str, str] = field(default_factory=dict)
    """Why each of the file's other columns is not used."""
    notes: tuple[Note, ...] = ()

    # What scripts read.

    @cached_property
    def scored(self) -> pd.DataFrame:
        """Examinees x items: points; 0 if omitted, and NaN if not reached or not presented."""
        return self._frame(np.where(self.seen, self.credit * self.placed(self.step), np.nan))

    @cached_property
    def seconds(self) -> pd.DataFrame | None:
        """Examinees x items: the seconds spent, or None if the file has no item times."""
        return None if self.time is None else self._frame(self.time.astype(float))

    @cached_property
    def time_used(self) -> pd.Series | None:
        """Each examinee's seconds: as the file gives them, or else the sum of their item times."""
        used = self.examinees["time_used"].to_numpy()
        if self.time is not None:
            used = np.where(np.isnan(used), self.time_on_items, used)
        return None if np.isnan(used).all() else pd.Series(used, self.ids, name="time_used")

    # Examinees.

    @cached_property
    def ids(self) -> pd.Index:
        return pd.Index(self.examinees["id"].array)

    @cached_property
    def included(self) -> Bools:
        """(examinees,) False for the absent and the excluded, who keep a row but no figure."""
        return self.examinees["included"].to_numpy()

    @cached_property
    def weight(self) -> Floats:
        """(examinees,) sampling weights, scaled to a mean of 1 among those included."""
        weight = self.examinees["weight"].to_numpy()
        return weight / weight[self.included].mean()

    @cached_property
    def time_on_items(self) -> Floats:
        """(examinees,) the sum of the item times, with an answer that has none taken at the
        examinee's own pace. NaN where too many have none for the sum to be known."""
        assert self.time is not None
        timed, total = self.time > 0, np.nansum(self.time, axis=1, dtype=float)
        if (untimed := self.answered & ~timed).any():
            seconds, count = (
                self.item_sums(v, self.included) for v in (np.fmax(self.time, 0), timed)
            )
            usual = np.where(
                count > 0, seconds / count.clip(1), seconds.sum() / max(count.sum(), 1)
            )
            known, unknown, blind = (
                np.einsum("ep,ep->e", cells, self.placed(values.astype(np.float32)))
                for cells, values in (
                    (timed, usual),
                    (untimed, usual),
                    (untimed, usual * (count == 0)),
                )
            )
            enough = (unknown <= known) & (blind <= MOST_UNTIMED * known)
            total *= enough * (1 + unknown / np.maximum(known, 1e-9))
        return np.where(total > 0, total, np.nan)

    @cached_property
    def length(self) -> Ints:
        """(examinees,) the number of items on each examinee's form."""
        return (self.orders >= 0).sum(axis=1)[self.form]

    @cached_property
    def reached(self) -> Ints:
        """(examinees,) the position of the last answer, in a test under one clock."""
        return self.length - self.not_reached.sum(axis=1, dtype=np.int16)

    @cached_property
    def total(self) -> Floats:
        """(examinees,) points on the items that count."""
        worth = self.placed((self.step * self.counted).astype(np.float32))
        return np.einsum("ep,ep->e", self.credit, worth).astype(float)

    # Items.

    @cached_property
    def item_names(self) -> tuple[str, ...]:
        return tuple(self.items["name"])

    @cached_property
    def included_items(self) -> Bools:
        """(items,) False for excluded items, which keep their position and are not modelled."""
        return self.items["included"].to_numpy()

    @cached_property
    def counted(self) -> Bools:
        """(items,) those that earn points: included, and not pretest."""
        return self.included_items & ~self.items["pretest"].to_numpy()

    @cached_property
    def step(self) -> Floats:
        """(items,) the points that one step of credit is worth."""
        return (self.items["points"] / self.items["steps"]).to_numpy()

    @cached_property
    def positions(self) -> Ints:
        """(items,) each item's position, from 1, on the longest form that has it."""
        positions = np.arange(1, len(self.items) + 2)
        longest_last = np.argsort(-(self.orders >= 0).sum(axis=1), kind="stable")[::-1]
        positions[self.orders[longest_last]] = np.arange(1, self.orders.shape[1] + 1)
        return positions[:-1]

    # Examinees x positions. These are worked out at each use, since they are large.

    @property
    def item(self) -> Ints:
        """The row of `items`; -1 past the end of a form."""
        return self._by_examinee(self.orders)

    @property
    def answered(self) -> Bools:
        return self.status == ANSWERED

    @property
    def omitted(self) -> Bools:
        """Left blank before the last answer, which scores nothing."""
        return self.status == OMITTED

    @property
    def not_reached(self) -> Bools:
        return self.status == NOT_REACHED

    @property
    def seen(self) -> Bools:
        """Answered or omitted."""
        return self.status <= OMITTED

    @property
    def presented(self) -> Bools:
        return self.status != NOT_PRESENTED

    @property
    def right(self) -> Bools:
        """With full credit."""
        return self.credit == self.placed(self.items["steps"].to_numpy(np.uint8), 1)

    def placed(self, values: np.ndarray, past_end: Any = 0, rows: Ints | None = None) -> np.ndarray:
        """From (items,) to (examinees or `rows`, positions), read-only: that of the item there."""
        padded = np.append(values, values.dtype.type(past_end))
        if len(self.orders) == 1 or rows is None:
            return self._by_examinee(padded[self.orders])[: None if rows is None else len(rows)]
        return padded[self.orders[self.form[rows]]]

    def by_item(self, values: np.ndarray, absent: Any) -> np.ndarray:
        """From (examinees, positions) to (examinees, items), with `absent` off the form."""
        if np.array_equal(self.orders, [np.arange(len(self.items))]):
            return values
        table = np.full((len(values), len(self.items) + 1), absent, values.dtype)
        np.put_along_axis(table, self.item, values, axis=1)
        return np.ascontiguousarray(table[:, :-1])

    def item_sums(self, values: np.ndarray, rows: Bools) -> Floats:
        """(items,) the sum of (examinees, positions) `values` over the examinees in `rows`."""
        item, values = self.item[rows], values[rows]
        if len(self.orders) == 1:
            item, values = self.orders, values.sum(axis=0, dtype=float)
        return sums(item.ravel() + 1, values.ravel(), len(self.items) + 1)[1:]

    # Parts.

    @cached_property
    def sections(self) -> dict[str, "Responses"]:
        """Each separately timed section as a test of its own, which is what a method is given."""
        if self.timed_sections is None:
            return {WHOLE_TEST: self}
        return {
            name: self._section(self.timed_sections, index)
            for index, name in enumerate(self.timed_sections.names)
        }

    def including(self, rows: Bools) -> "Responses":
        """With the examinees outside `rows` set aside too."""
        return replace(self, examinees=self.examinees.assign(included=self.included & rows))

    def _section(self, sections: Sections, index: int) -> "Responses":
        inside = sections.index == index
        place = np.argsort(~inside, axis=1, kind="stable")[:, : inside.sum(axis=1).max()]
        inside, orders = (np.take_along_axis(v, place, axis=1) for v in (inside, self.orders))
        items = np.unique(orders[inside])

        def cut(values: Any, past_end: Any) -> Any:
            if values is None:
                return None
            own = np.take_along_axis(values, self._by_examinee(place), axis=1)
            return np.where(self._by_examinee(inside), own, values.dtype.type(past_end))

        status = cut(self.status, NOT_PRESENTED)
        return replace(
            self,
            orders=np.where(inside, np.searchsorted(items, orders), -1).astype(np.int16),
            status=status,
            credit=cut(self.credit, 0),
            answer=cut(self.answer, 0),
            time=cut(self.time, np.nan),
            items=self.items.iloc[items].reset_index(drop=True),
            examinees=self.examinees.assign(
                included=self.included & (status == ANSWERED).any(axis=1),
                time_used=np.nan if sections.time_used is None else sections.time_used[:, index],
            ),
            timed_sections=None,
        )

    def _by_examinee(self, by_form: np.ndarray) -> np.ndarray:
        if len(by_form) == 1:
            return np.broadcast_to(by_form, (len(self.form), by_form.shape[1]))
        return by_form[self.form]

    def _frame(self, values: Floats) -> pd.DataFrame:
        return pd.DataFrame(self.by_item(values, np.nan), self.ids, list(self.item_names))


def item_table(names: Sequence[str], **known: Any) -> pd.DataFrame:
    """The table of items, with a default for each column that is not `known`.

    points: the most that the item earns.
    steps: the highest credit; 1 for an item that is right or wrong, whatever it is worth.
    options: the number of answer options, `CONSTRUCTED` or `UNKNOWN_OPTIONS`.
    passage: a number that the items of one passage share; -1 for an item that stands alone.
    screen: likewise for the items that share one recorded time.
    pretest: the item takes time and earns nothing.
    included: False if the user excluded it.
    """
    defaults = {"points": 1.0, "steps": 1, "options": UNKNOWN_OPTIONS, "passage": -1, "screen": -1}
    flags = {"pretest": False, "included": True}
    return pd.DataFrame({"name": list(names)} | defaults | flags | known)


def examinee_table(ids: pd.Index, **known: Any) -> pd.DataFrame:
    """The table of examinees, with a default for each column that is not `known`.

    included: False for the absent and the excluded.
    weight: the sampling weight.
    cluster: a number that the examinees of one school share; -1 if they were sampled singly.
    time_used: seconds for the whole test; NaN if the file does not say.
    extra_time: the factor on the standard limit; 1 for standard time, NaN for an unknown extra.
    """
    defaults = {"weight": 1.0, "cluster": -1, "time_used": np.nan, "extra_time": 1.0}
    return pd.DataFrame({"id": ids, "included": True} | defaults | known)
