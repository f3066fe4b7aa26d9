"""Several files or sheets: which hold responses, and those as one table."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from speeddash.errors import InputError
from speeddash.reading.choices import Choices, Question
from speeddash.reading.files.table import Column, Table, constant, join
from speeddash.reading.framing import frame
from speeddash.reading.layout import Layout
from speeddash.reading.names import about, folded, listed
from speeddash.reading.people import describe

MAX_KEYS_ACROSS = 8
Arrange = Callable[[Table, Choices], Layout]


def gather(
    files: Sequence[Sequence[Table]], choices: Choices, arrange: Arrange
) -> tuple[Table, list[Table]]:
    """The responses as one framed table, and the other tables as they came."""
    tables = [table for sheets in files for table in sheets]
    if len(tables) == 1:
        return frame(tables[0], choices), []
    if unknown := set(choices.sheets) - {table.name for table in tables}:
        raise InputError(
            f"There is no sheet {listed(unknown)}. Choose from {listed(t.name for t in tables)}."
        )
    framed: dict[Table, Table] = {}
    layouts: dict[Table, Layout | None] = {}
    errors: dict[Table, InputError] = {}
    for table in tables:
        try:
            framed[table] = frame(table, choices)
            layouts[table] = arrange(framed[table], replace(choices, items=()))
        except Question:
            layouts[table] = None
        except InputError as error:
            errors[table] = error
    if not layouts:
        raise errors[max(errors, key=len)]
    sizes = {table: len(framed[table]) for table in layouts}
    large = max(sizes.values()) > MAX_KEYS_ACROSS
    holding = [
        table
        for table, size in sizes.items()
        if not about(Path(table.name).stem, "key") and (size > MAX_KEYS_ACROSS or not large)
    ] or [max(sizes, key=sizes.__getitem__)]
    if not large:
        holding = [table for table in holding if sizes[table] > 1] or holding
    chosen = []
    for sheets in files:
        own = [table for table in sheets if table in holding]
        picked = [table for table in sheets if table.name in choices.sheets]
        if len(own) > 1 and not picked:
            _ask_unless_conditions(own, layouts)
        chosen += picked or own
    widest = max(len(table.columns) for table in chosen)
    for table, fault in errors.items():
        # A broken file of responses must not pass for a key or a page of notes.
        if table in chosen or (
            len(table.columns) > widest / 2 > 4 and len(table) > MAX_KEYS_ACROSS
        ):
            raise fault
    return stack([framed[table] for table in chosen]), [t for t in tables if t not in chosen]


def _ask_unless_conditions(sheets: Sequence[Table], layouts: dict[Table, Layout | None]) -> None:
    """Sheets with the same items and different examinees are conditions of one study."""
    found = [layout for table in sheets if (layout := layouts[table])]
    ids = [set(describe(layout, {}).ids) for layout in found]
    items = [{item.name for item in layout.items} for layout in found]
    apart = sum(map(len, ids)) == len(set().union(*ids))
    if len(found) == len(sheets) and apart and set.intersection(*items):
        return
    names = [table.name for table in sheets]
    raise Question(
        f"The sheets {listed(names)} all look like responses. Which should be read?",
        "Name them (option: sheets).",
        {name: {"sheets": [name]} for name in names}
        | {"All of them, one for each condition": {"sheets": names}},
    )


def stack(tables: Sequence[Table]) -> Table:
    """One below the other, with a last column that says whose each row is."""
    if len(tables) == 1:
        return tables[0]
    labels = [Path(table.name).stem if "." in table.name[-9:] else table.name for table in tables]
    if len(set(labels)) < len(labels):
        labels = [f"{label} ({index + 1})" for index, label in enumerate(labels)]
    held = [{folded(column.name): column for column in table.columns} for table in tables]
    order: list[str] = []
    for own in sorted(held, key=len, reverse=True):
        for before, name in zip([None, *own], own, strict=False):
            if name not in order:
                order.insert(0 if before is None else order.index(before) + 1, name)
    spelt = {name: next(own[name].name for own in held if name in own) for name in order}
    widest = max(held, key=len)
    for table, own in zip(tables, held, strict=True):
        if len(own.keys() & widest.keys()) < max(len(own) / 5, min(len(own), 3)):
            raise InputError(
                f"The columns of '{table.name}' ({listed(c.name for c in table.columns)}) are not "
                "those of the other files. Files read together must name their items alike."
            )
    columns = [
        join(
            [
                replace(own[name], name=spelt[name])
                if name in own
                else constant(spelt[name], "", len(table))
                for table, own in zip(tables, held, strict=True)
            ]
        )
        for name in order
    ]
    whose = np.repeat(np.arange(len(tables)), [len(table) for table in tables])
    source = "source file" if "file" in order else "file"
    return Table(
        ", ".join(table.name for table in tables),
        [*columns, Column(source, whose, labels)],
        np.concatenate([table.rows for table in tables]),
        named=any(table.named for table in tables),
        notes=tuple(note for table in tables for note in table.notes),
        key_rows=tuple(
            {spelt[folded(name)]: text for name, text in row.items() if folded(name) in spelt}
            | {source: label}
            for table, label in zip(tables, labels, strict=True)
            for row in table.key_rows
        ),
        parts={
            label: [spelt[name] for name in own] for label, own in zip(labels, held, strict=True)
        },
    )
