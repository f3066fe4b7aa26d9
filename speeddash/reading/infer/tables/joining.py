"""Tables of times, and rosters, joined to the responses by the examinees' ids."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from speeddash.arrays import Ints
from speeddash.errors import InputError
from speeddash.reading import cells, durations
from speeddash.reading.files import limits
from speeddash.reading.files.table import Column, Table
from speeddash.reading.infer.draft import Draft
from speeddash.reading.infer.examinees.proposing import identity
from speeddash.reading.infer.shapes.arranging import arrange, with_roles
from speeddash.reading.infer.shapes.beside import item_times, marked_series, with_times
from speeddash.reading.infer.shapes.parts import time_columns, timing_of
from speeddash.reading.infer.tables.loading import framed
from speeddash.reading.infer.tables.roles import holds_times
from speeddash.reading.infer.tables.sequels import id_keys, side_by_side, to_examinees
from speeddash.reading.infer.tables.stacking import by_spelling, stack
from speeddash.reading.infer.thresholds import NEARLY_ALL
from speeddash.reading.layout import Layout
from speeddash.reading.names import about, counted, folded, matched


def join_tables(
    draft: Draft, layout: Layout, others: Mapping[Table, str]
) -> tuple[Layout, dict[Table, str]]:
    """The layout with what they add, and the tables that are left."""
    left = dict(others)
    alike: dict[tuple[str, ...], dict[Table, Table]] = defaultdict(dict)
    if further := {
        t: arrange(framed(t, draft.choices), draft.choices)
        for t in others
        if others[t] == "responses"
    }:
        layout, left = (
            side_by_side(draft, layout, further),
            {t: others[t] for t in others if t not in further},
        )
    for table, role in left.items():
        with suppress(InputError):
            if role != "key":
                own = framed(table, draft.choices)
                alike[tuple(by_spelling(own))][table] = own
    for tables in alike.values():
        first = next(iter(tables))
        table = with_roles(stack(list(tables.values())), draft.choices)
        table = replace(table, columns=table.columns[:-1] if table.parts else table.columns)
        timed = others[first] == "times" or holds_times(table)
        if (link := _link(layout, table, sure=timed or bool(others[first]))) is None:
            names = [item.name for item in layout.items]
            if timed and (
                marked_series(table.columns) or matched([c.name for c in table.columns], names)
            ):
                left[first] = "times"
            continue
        who, columns = link
        before = layout
        if len(np.unique(who[who >= 0])) < NEARLY_ALL * np.count_nonzero(who >= 0):
            layout = _with_rows_of_times(layout, table, who, columns)
        else:
            layout = _with_columns(layout, table, who, columns, timed)
        if layout is before:
            continue
        role = "roster" if layout.timing is before.timing and not timed else "times"
        found = len(np.unique(who[who >= 0]))
        reason = f"Its ids match {found:,} of the {counted(len(layout.table), 'examinee')}."
        for one in tables:
            draft.use_file(one.name, role, reason)
            del left[one]
        draft.note(f"'{table.name}' adds {'times' if role == 'times' else 'columns'}. {reason}")
    for table, role in left.items():
        if role in ("times", "roster"):
            raise InputError(
                f"No column of '{table.name}' has the examinees' ids, each once, so its rows "
                "cannot be matched to them. Add the ids, or leave it out (option: file_roles)."
            )
    return layout, left


def _link(layout: Layout, table: Table, sure: bool) -> tuple[Ints, list[Column]] | None:
    """(rows,) each row's examinee, or -1; and the table's columns but for that of the ids."""
    if (own := identity(layout)) is None:
        in_step = sure and len(table) == len(layout.table)
        return (np.arange(len(table)), list(table.columns)) if in_step else None
    ids = id_keys(own)
    named = [c for c in table.columns if folded(c.name) == folded(own.name) or c.role == "id"]
    named += [column for column in table.columns if about(column.name, "id", "name")]
    # The numbers of a key's items can pass for ids.
    for column in dict.fromkeys([*named, *(table.columns[:1] if sure else ())]):
        theirs, rest = id_keys(column), [c for c in table.columns if c is not column]
        if theirs.equals(ids):
            return np.arange(len(table)), rest
        if ids.is_unique:
            who = ids.get_indexer(theirs)
            if len(np.unique(who[who >= 0])) > min(len(ids), len(column.used)) / 2:
                return who, rest
    return None


def _with_columns(
    layout: Layout, table: Table, who: Ints, columns: Sequence[Column], timed: bool
) -> Layout:
    names = [item.name for item in layout.items]
    items = matched([column.name for column in columns], names) if timed else {}
    taken = {folded(column.name) for column in layout.table.columns}
    added = []
    for column in columns:
        own = to_examinees(column, who, len(layout.table))
        if column.name in items:
            name, unit = f"{column.name} time", column.unit or durations.unit_in(table.name)
            added.append(
                replace(own, name=name, role="seconds", item=names[items[column.name]], unit=unit)
            )
        elif folded(column.name) not in taken:
            added.append(own)
    if not added:
        return layout
    return with_times(
        replace(layout, describing=[*layout.describing, *added]), marked_series(added)
    )


def _with_rows_of_times(
    layout: Layout, table: Table, who: Ints, columns: Sequence[Column]
) -> Layout:
    """From a table with a row for each examinee and item."""
    names = [item.name for item in layout.items]
    parts = time_columns([c for c in columns if about(c.name, "time", "spent", "start", "end")])
    parts |= {column.role: column for column in columns if column.role == "seconds"}
    found = {
        column: matched([cells.id_text(text) for text in column.values], names)
        for column in columns
        if column not in parts.values() and len(column.used) <= limits.MAX_ITEMS
    }
    what = max(
        found, key=lambda c: (bool(found[c]) and about(c.name, "item"), len(found[c])), default=None
    )
    if not parts or what is None or not found[what]:
        return layout
    item = np.array([found[what].get(cells.id_text(text), -1) for text in what.values])[what.codes]
    times = item_times(parts["seconds"], parts.get("start"), parts["seconds"].name)
    rows = pd.Series(np.flatnonzero(who >= 0)).groupby(item[who >= 0])
    items = list(layout.items)
    for index, own in rows:
        if index >= 0:
            values = np.full(len(layout.table), np.nan, times.dtype)
            values[who[own]] = times[own]
            items[index] = replace(items[index], times=items[index].own(values))
    timing = timing_of(parts)
    return replace(layout, items=items, timing=timing and replace(timing, source=f"'{table.name}'"))
