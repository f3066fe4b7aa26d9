"""Decide which shape a table has."""

from collections.abc import Sequence
from dataclasses import replace

from speeddash.errors import InputError
from speeddash.reading.choices import Choices
from speeddash.reading.files import limits
from speeddash.reading.files.table import Column, Table
from speeddash.reading.infer.examinees.proposing import propose_role
from speeddash.reading.infer.shapes.beside import (
    Marked,
    marked_series,
    process_columns,
    whole_name,
    with_times,
)
from speeddash.reading.infer.shapes.long import long_layout
from speeddash.reading.infer.shapes.strings import string_layout
from speeddash.reading.infer.shapes.wide import ask_about_strays, find_items, wide_layout
from speeddash.reading.infer.thresholds import LONG_SERIES, PLAINLY_WIDE
from speeddash.reading.layout import CHOSEN, Layout, is_exported
from speeddash.reading.names import about, counted, folded, listed, pieces, spelling, stem
from speeddash.reading.schema import LONG, NO_ITEMS, WIDE


def with_roles(table: Table, choices: Choices) -> Table:
    """With the roles that the user chose on its columns, in place of any that an export gave."""
    chosen = {folded(name): role for name, role in choices.roles.items()}
    columns = [
        replace(c, role=chosen[folded(c.name)], reason=CHOSEN) if folded(c.name) in chosen else c
        for c in table.columns
    ]
    return replace(table, columns=columns)


def arrange(table: Table, choices: Choices, mapped: Sequence[str] = ()) -> Layout:
    """mapped: the items that an item map names."""
    table = with_roles(table, choices)
    series = marked_series(table.columns) if table.named else []
    logs = [column for column in process_columns(table.columns, series) if not column.role]
    aside = {column for one in series for column in one.bases}.union(logs)
    rest = replace(table, columns=[column for column in table.columns if column not in aside])
    roles = find_items(rest, choices, _expected(rest, series, mapped))
    count = sum(role != "ignore" for role in roles.values())
    layout = long_layout(table, choices) if count < PLAINLY_WIDE else None
    if (
        layout is None
        and count < 2 * PLAINLY_WIDE
        and sum(c.role == "item" for c in rest.columns) < limits.MIN_ITEMS
    ):
        # Beside a long string of answers, a few columns of codes describe the examinees.
        strings = string_layout(table)
        if strings and (count < LONG_SERIES or len(strings.items) > 2 * count):
            layout = strings
    layout = layout or wide_layout(table, roles | {column.name: "ignore" for column in logs})
    if len(layout.items) < limits.MIN_ITEMS:
        return _without_items(table, len(layout.items))
    if layout.shape != LONG:
        layout = with_times(layout, series)
    if layout.describing and not layout.describing[0].role:
        _refuse_transposed(layout, layout.describing[0])
    if layout.shape == WIDE and not choices.items and not is_exported(layout.items[0].answers):
        ask_about_strays(layout)
    return layout


def _expected(table: Table, series: Sequence[Marked], mapped: Sequence[str]) -> list[str]:
    names = [column.name for column in table.columns]
    timed = {base for one in series for base in one.bases.values() if not base.isdigit()}
    found = [name for name in names if timed and {whole_name(name), " ".join(pieces(name))} & timed]
    listed = set(map(spelling, mapped))
    return found + [name for name in names if spelling(name) in listed]


def _without_items(table: Table, found: int) -> Layout:
    """A table of total times is still of use."""
    roles = [propose_role(column, len(table))[0] for column in table.columns]
    timed = "time used" in roles or {"start", "end"} <= set(roles)
    answered = any(about(column.name, "item", "answer") for column in table.columns)
    if timed and table.named and len(roles) <= 2 * PLAINLY_WIDE and not answered:
        text = "No answers were found, so only the time used can be reviewed. If the file has "
        text += "answers, name the first and the last item (option: items)."
        return Layout(NO_ITEMS, table.noting(text, warning=True), [], table.columns)
    raise InputError(
        f"Found {counted(found, 'item')} in '{table.name}', and at least {limits.MIN_ITEMS} are "
        f"needed. Its columns are {listed((column.name for column in table.columns), 8)}. Each "
        "item needs a column of scores (0 and 1) or of the options chosen. If it has them, name "
        "the first and the last item (option: items)."
    )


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
