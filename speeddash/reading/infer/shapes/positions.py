"""The orders of testing in a table with one row per answer."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from speeddash.arrays import Ints
from speeddash.errors import InputError
from speeddash.reading import cells, durations
from speeddash.reading.choices import Question
from speeddash.reading.files import limits
from speeddash.reading.files.table import Column, Table
from speeddash.reading.layout import Design


def positions(column: Column, table: Table, person: Ints) -> Ints:
    """(rows,) from 0. Numbers that no two examinees share, such as times, only give the order."""
    values = durations.parsed_values(column)
    if (bad := ~np.isfinite(values) & (column.counts > 0)).any():
        row = int(bad[column.codes].argmax())
        raise InputError(
            f"In {table.place(row)}, the position '{column.name}' is "
            f"{cells.shown(column.text(row))}. Every answer needs a number there."
        )
    distinct = np.unique(values[column.used])
    ranks = np.searchsorted(distinct, values)
    if len(distinct) > 2 * np.bincount(person).max():
        return turns(person, ranks[column.codes])
    return ranks.astype(np.int16)[column.codes]


def turns(person: Ints, *keys: Ints) -> Ints:
    """(rows,) each row's place among its examinee's, by the last of the keys first, or as it is."""
    order = np.lexsort((*keys, person))
    counts = np.bincount(person)
    places = np.empty(len(person), np.int16)
    places[order] = np.arange(len(person)) - np.repeat(counts.cumsum() - counts, counts)
    return places


def by_section(position: Ints, section: Ints) -> Ints:
    """Positions that start again in each section, counted through the whole test."""
    lengths = pd.Series(position).groupby(section).max().to_numpy() + 1
    return (lengths.cumsum() - lengths).astype(np.int16)[section] + position


def own_orders(table: Table, person: Ints, position: Ints, item: Ints) -> Design:
    """An order for each examinee of `table`, with -1 where they have no row."""
    limits.check_items(length := int(position.max()) + 1)
    orders = np.full((len(table), length), -1, np.int16)
    orders[person, position] = item
    if (
        short := np.count_nonzero(orders >= 0, axis=1) < np.bincount(person, None, len(table))
    ).any():
        raise InputError(
            f"In {table.place(int(short.argmax()))}, two items have the same position. Correct "
            "the positions, or leave their column out (option: roles)."
        )
    return Design(orders, np.arange(len(table)))


def row_order(person: Ints, item: Ints, count: int) -> Ints | None:
    """The order of the items that every examinee's rows keep, if there is one."""
    sequence = item[np.argsort(person, kind="stable")].astype(np.int32)
    steps = np.delete(sequence[:-1] * count + sequence[1:], np.bincount(person).cumsum()[:-1] - 1)
    earlier, later = np.divmod(pd.unique(steps), count)
    waiting, order = np.ones(count, dtype=bool), []
    while waiting.any():
        free = waiting.copy()
        free[later] = False
        if not free.any():
            return None
        order.append(first := free.argmax())
        waiting[first] = False
        earlier, later = earlier[earlier != first], later[earlier != first]
    return np.array(order)


def ask_about_rows(names: Sequence[str]) -> Question:
    return Question(
        "No column gives each answer's position, and the examinees' rows list the items in "
        "different orders. In what order did they see them?",
        "Add a position column, or say whether the rows or the names give the order (option: "
        "sort_items), or that it is lost (option: order).",
        {
            "In the order of their rows": {"sort_items": False},
            f"Everyone from '{names[0]}' to '{names[-1]}'": {"sort_items": True},
            "In an order that was not recorded": {"order": "lost"},
        },
    )
