"""Several tables of responses as one."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from speeddash.errors import InputError
from speeddash.reading.files.table import Column, Table, constant, join, narrow
from speeddash.reading.infer.thresholds import MOST
from speeddash.reading.names import alike, listed


def stack(tables: Sequence[Table]) -> Table:
    """One below the other, with a last column that says whose each row is."""
    if len(tables) == 1:
        return tables[0]
    apart = len({table.file for table in tables}) == len(tables)
    names = [table.file if apart and table.file else table.name for table in tables]
    labels = [Path(name).stem if re.search(r"\.[a-zA-Z]\w*$", name) else name for name in names]
    if len(set(labels)) < len(labels):
        labels = [f"{label} ({index + 1})" for index, label in enumerate(labels)]
    held = [by_spelling(table) for table in tables]
    order: list[str] = []
    for own in sorted(held, key=len, reverse=True):
        for before, name in zip([None, *own], own, strict=False):
            if name not in order:
                order.insert(0 if before is None else order.index(before) + 1, name)
    model = {name: next(own[name] for own in held if name in own) for name in order}
    widest = max(held, key=len)
    for table, own in zip(tables, held, strict=True):
        if len(own.keys() & widest.keys()) < max((1 - MOST) * len(own), min(len(own), 3)):
            raise InputError(
                f"The columns of '{table.name}' ({listed(c.name for c in table.columns)}) are not "
                "those of the other files. Files read together must name their items alike. Rename "
                "them, or leave the file out (option: file_roles)."
            )

    def joined(name: str) -> Column:
        pairs = zip(tables, held, strict=True)
        whole = join([own.get(name) or constant("", "", len(table)) for table, own in pairs])
        shared = {
            field: getattr(whole, field) for field in ("codes", "values", "labels", "missing")
        }
        return replace(model[name], **shared)

    whose = np.repeat(np.arange(len(tables)), [len(table) for table in tables])
    source = "source file" if "file" in order else "file"
    return Table(
        ", ".join(table.name for table in tables),
        [*map(joined, order), Column(source, narrow(whose, len(tables)), labels)],
        np.concatenate([table.rows for table in tables]),
        named=any(table.named for table in tables),
        notes=tuple(note for table in tables for note in table.notes),
        key_rows=tuple(
            {model[name].name: row[c.name] for name, c in own.items() if c.name in row}
            | {source: label}
            for table, own, label in zip(tables, held, labels, strict=True)
            for row in table.key_rows
        ),
        parts={
            label: [model[name].name for name in own]
            for label, own in zip(labels, held, strict=True)
        },
    )


def by_spelling(table: Table) -> dict[str, Column]:
    return dict(zip(alike([column.name for column in table.columns]), table.columns, strict=True))
