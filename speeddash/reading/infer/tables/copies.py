"""A file that was added twice, or in two versions."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from speeddash.arrays import Ints
from speeddash.reading import cells
from speeddash.reading.choices import Question
from speeddash.reading.files.table import Column, Table
from speeddash.reading.infer.draft import Draft
from speeddash.reading.infer.tables.stacking import by_spelling
from speeddash.reading.infer.thresholds import MAJORITY, MAX_LEVELS, MOST, NEARLY_ALL, PLAINLY_WIDE
from speeddash.reading.names import listed


def is_copy(table: Table, other: Table) -> bool:
    """Whether most of the smaller table's rows are in the other too, cell for cell."""
    own, theirs = by_spelling(table), by_spelling(other)
    shared = [name for name in own if name in theirs]
    # Rows of few columns, or of one answer, can be equal by chance.
    if len(shared) < MOST * len(own) or (len(shared) < PLAINLY_WIDE and len(table) != len(other)):
        return False

    def prints(columns: Mapping[str, Column], rows: int) -> Ints:
        found = np.zeros(rows, dtype=np.uint64)
        for column in map(columns.__getitem__, shared):
            few = len(column.values) <= MAX_LEVELS
            texts = np.array(
                list(map(cells.token, column.values)) if few else column.values, object
            )
            found = found * np.uint64(31) + pd.util.hash_array(texts)[column.codes]
        return found

    few, many = sorted((prints(own, len(table)), prints(theirs, len(other))), key=len)
    if len(shared) < PLAINLY_WIDE or len(np.unique(many)) < NEARLY_ALL * len(many):
        return bool(shared) and bool((few == many[: len(few)]).mean() > NEARLY_ALL)
    return bool(np.isin(few, many).mean() > MAJORITY)


def leave_copy(draft: Draft, table: Table, twin: Table) -> None:
    """An exact copy adds nothing. Of two versions, only the user knows which is right."""
    same = len(table.columns) == len(twin.columns) and all(
        list(one.values) == list(two.values) and np.array_equal(one.codes, two.codes)
        for one, two in zip(table.columns, twin.columns, strict=True)
    )
    if not same:
        pair = (table.name, twin.name)
        sheets = table.file == twin.file != table.name
        raise Question(
            f"{listed(pair)} hold mostly the same examinees with the same answers. Which should "
            "be read?",
            "Name it (option: sheets)." if sheets else "Leave one out (option: file_roles).",
            {keep: {"file_roles": {drop: "ignore"}} for keep, drop in (pair, pair[::-1])}
            | {
                "Both: they are different examinees": {
                    "file_roles": dict.fromkeys(pair, "responses")
                }
            },
        )
    draft.use_file(table.name, "ignore", f"It is a copy of '{twin.name}'.")
    draft.note(f"'{table.name}' was not used: it is a copy of '{twin.name}'.")
