"""The orders of testing in a table with one row per answer."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from speeddash.arrays import Ints
from speeddash.errors import InputError
from speeddash.reading import cells
from speeddash.reading.files import limits
from speeddash.reading.files.table import Column, Table
from speeddash.reading.layout import Orders
from speeddash.reading.names import natural


def positions(column: Column, table: Table) -> Ints:
    """(rows,) from 0, without gaps."""
    values = {word: cells.number(word) for word in column.tally}
    if bad := {word: 1 for word, value in values.items() if value is None}:
        row = int(column.translate(bad).argmax())
        raise InputError(
            f"In {table.place(row)}, the position '{column.name}' is "
            f"{cells.shown(column.text(row))}. Every answer needs a number there."
        )
    limits.check_items(len(values))
    ranks = {word: rank for rank, word in enumerate(sorted(values, key=float))}
    return column.translate(ranks, np.int16)


def position_orders(
    position: Ints, person: Ints, item: Ints, names: Sequence[str], form: Ints
) -> Orders:
    """Give each examinee the first order of their form that their answers fit, fullest first."""
    grid = np.full((person.max() + 1, len(names)), -1, dtype=np.int16)
    grid[person, item] = position
    member = np.full(len(grid), -1)
    orders: list[list[str]] = []
    waiting = np.argsort(-(grid >= 0).sum(axis=1), kind="stable")
    while len(waiting):
        if len(orders) == limits.MAX_FORMS:
            raise InputError(
                f"The examinees saw the items in more than {limits.MAX_FORMS} different orders. "
                "The review needs fixed forms, and cannot take an adaptive or shuffled test."
            )
        place, fitting = grid[waiting[0]], waiting[form[waiting] == form[waiting[0]]]
        while True:
            theirs = grid[fitting]
            new = (theirs >= 0) & (theirs != place)
            fits = ~(new & ((place >= 0) | np.isin(theirs, place))).any(axis=1)
            fitting, adding = fitting[fits], new[fits].any(axis=1)
            if not adding.any():
                break
            place = np.maximum(place, grid[fitting[adding.argmax()]])
        member[fitting] = len(orders)
        orders.append(
            [names[index] for index in np.argsort(place, kind="stable") if place[index] >= 0]
        )
        waiting = waiting[member[waiting] < 0]
    return Orders(orders, member, whole=False)


def row_order(person: Ints, item: Ints, names: Sequence[str]) -> tuple[list[str], str]:
    """The order that every examinee's rows keep, or failing that the order of the names."""
    sequence = pd.Series(item).groupby(person)
    latest = sequence.cumcount().groupby(item).max().to_numpy()
    before = sequence.shift().to_numpy()
    steps = ~np.isnan(before)
    earlier, later = before[steps].astype(np.intp), item[steps]
    if not (earlier < later).all() and (latest[earlier] <= latest[later]).all():
        return [names[index] for index in np.argsort(latest, kind="stable")], "the rows"
    return sorted(names, key=natural), "their names"
