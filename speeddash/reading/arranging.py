"""Decide which layout a table has, and which of its items are wanted."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from speeddash.errors import InputError
from speeddash.reading.choices import Choices
from speeddash.reading.files import limits
from speeddash.reading.files.table import Column, Table
from speeddash.reading.layout import Item, Layout
from speeddash.reading.long import long_layout
from speeddash.reading.names import about, counted, folded, listed, natural, span, stem
from speeddash.reading.runs import LONG_SERIES
from speeddash.reading.strings import string_layout
from speeddash.reading.wide import find_items, wide_layout

PLAINLY_WIDE = 8
"""A few columns of codes can also be the position, answer, key and points of one answer."""


def arrange(table: Table, choices: Choices) -> Layout:
    roles = find_items(table, choices)
    layout = long_layout(table, choices) if len(roles) < PLAINLY_WIDE else None
    if layout is None and len(roles) < 2 * PLAINLY_WIDE:
        # Beside a long string of answers, a few columns of codes describe the examinees.
        strings = string_layout(table, choices)
        if strings and (len(roles) < LONG_SERIES or len(strings.items) > 2 * len(roles)):
            layout = strings
    layout = layout or wide_layout(table, roles)
    if len(layout.items) < limits.MIN_ITEMS:
        raise InputError(
            f"Found {counted(len(layout.items), 'item')} in '{table.name}', and at least "
            f"{limits.MIN_ITEMS} are needed. Its columns are "
            f"{listed((column.name for column in table.columns), 8)}. Each item needs a column of "
            "scores (0 and 1) or of the options chosen. If it has them, name the first and the "
            "last item (option: items)."
        )
    if layout.describing and layout.describing[0].name not in choices.roles:
        _refuse_transposed(layout, layout.describing[0])
    return layout


def _refuse_transposed(layout: Layout, first: Column) -> None:
    def is_item(name: str) -> bool:
        return about(name, "item") or stem(name) == "i#"

    if len(first.used) < len(layout.table) or is_item(layout.items[0].name):
        return
    some = [first.values[code] for code in first.used[:3]]
    if is_item(first.name) or all(map(is_item, some)):
        raise InputError(
            f"The rows of '{layout.table.name}' seem to be items ({listed(some)}). Transpose it, "
            f"so that each examinee has a row. If they are examinees, give '{first.name}' the "
            "role 'id' (option: roles)."
        )


def without_spacers(layout: Layout) -> Layout:
    """Drop wholly empty rows, unless there are only items: then they are absent examinees."""
    empty = layout.table.empty_rows() if layout.describing else ()
    if not len(empty):
        return layout
    return layout.take(np.delete(np.arange(len(layout.table)), empty))


def section(layout: Layout, choices: Choices) -> Sequence[Item]:
    """The items from the first to the last that the user named, in the order of testing."""
    items = list(layout.items)
    if choices.sort_items:
        items.sort(key=lambda item: natural(item.name))
    if choices.items:
        index = {
            folded(n): i for i, item in enumerate(items) for n in (item.answers.name, item.name)
        }
        names = [item.name for item in items]
        if unknown := [name for name in choices.items if folded(name) not in index]:
            raise InputError(
                f"There is no item {listed(unknown)}. The items found are {span(names)}: name the "
                "first and the last as the file does (option: items)."
            )
        first, last = (index[folded(name)] for name in choices.items)
        if last - first + 1 < limits.MIN_ITEMS:
            raise InputError(
                f"From '{names[first]}' to '{names[last]}' there are fewer than "
                f"{limits.MIN_ITEMS} items. Name the first item, then the last (option: items)."
            )
        items = items[first : last + 1]
    limits.check_items(len(items))
    return items


def ordered(layout: Layout, choices: Choices) -> Layout:
    if layout.orders is None or not choices.sort_items:
        return layout
    orders = [sorted(order, key=natural) for order in layout.orders.items]
    return replace(layout, orders=replace(layout.orders, items=orders))
