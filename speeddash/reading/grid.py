"""Scored cells as the file has them, a column an item, and the `Responses` that they make."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from speeddash import responses
from speeddash.arrays import Bools, Ints
from speeddash.responses import Responses, examinee_table, item_table

WRONG, RIGHT, OMITTED, NOT_REACHED, NOT_PRESENTED = range(5)
"""What a cell of `Grid.codes` holds."""


@dataclass(frozen=True, eq=False)
class Grid:
    codes: Ints
    """(examinees, items), uint8, C order."""
    items: tuple[str, ...]
    ids: pd.Index
    columns: pd.DataFrame
    forms: tuple[Ints, ...]
    """For each form, its items' indices in the order of testing."""
    form: Ints
    options: Ints
    included: Bools
    included_items: Bools
    answers: Ints | None = None
    minutes: str | None = None

    def responses(self, notes: tuple[responses.Note, ...] = ()) -> Responses:
        orders = np.full((len(self.forms), max(map(len, self.forms))), -1, np.int16)
        for row, order in zip(orders, self.forms, strict=True):
            row[: len(order)] = order

        def by_position(values: Ints, past_end: int) -> Ints:
            if np.array_equal(orders, [np.arange(len(self.items))]):
                return values
            item = orders[self.form]
            return np.where(item < 0, np.uint8(past_end), np.take_along_axis(values, item, axis=1))

        codes = by_position(self.codes, NOT_PRESENTED)
        return Responses(
            orders=orders,
            form=self.form,
            status=np.maximum(codes, RIGHT) - np.uint8(RIGHT),
            credit=(codes == RIGHT).view(np.uint8),
            items=item_table(self.items, options=self.options, included=self.included_items),
            examinees=examinee_table(self.ids, included=self.included),
            columns=self.columns,
            answer=None if self.answers is None else by_position(self.answers, 0),
            limit_column=self.minutes,
            notes=notes,
        )


def codes_of(data: Responses) -> Ints:
    """(examinees, items) the codes of `Grid`."""
    codes = np.where(data.answered, data.right, data.status + np.uint8(RIGHT))
    return data.by_item(codes, NOT_PRESENTED)
