"""The examinees: their ids, groups, forms, limits, weights and schools."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from speeddash.reading import durations
from speeddash.reading.files.table import Column, Table
from speeddash.reading.infer.draft import Draft
from speeddash.reading.infer.examinees.extra_time import names_extra_time, with_extra_time
from speeddash.reading.infer.examinees.levels import levels
from speeddash.reading.infer.examinees.minutes import in_minutes
from speeddash.reading.infer.examinees.proposing import identity, ids_of, propose_role
from speeddash.reading.infer.shapes.parts import PARTS
from speeddash.reading.infer.thresholds import CROWD, EDGE, FEW_LEVELS, MOST
from speeddash.reading.layout import Layout, People
from speeddash.reading.names import about, counted, listed, words
from speeddash.reading.schema import ColumnUse

GROUPING = ("group", "form", "minutes", "extra time", "cluster")
"""The roles of the columns that can be compared."""
_UNPLACED = "It is not named after an item, or it is the same in all of an examinee's rows."


def describe(draft: Draft, layout: Layout) -> People:
    rows, who = len(layout.table), identity(layout)
    by_name = {column.name: column for column in layout.describing}
    found = {name: propose_role(column, rows) for name, column in by_name.items()}
    if who is not None:
        found[who.name] = "id", who.reason or "It tells the examinees apart."
    for name, (role, _) in found.items():
        if role == "section":
            found[name] = "group", "It is the same for all of an examinee's items."
        elif role in PARTS and role != "key":
            found[name] = "ignore", _UNPLACED
    weights = [by_name[name] for name, (role, _) in found.items() if role == "weight"]
    weight = max(weights, key=_weight_rank, default=None)
    found |= {
        c.name: ("ignore", "Another column has the weight.") for c in weights if c is not weight
    }
    if weight and "cluster" not in (role for role, _ in found.values()):
        schools = [c for c in by_name.values() if about(c.name, "cluster") and not c.role]
        for school in [c for c in schools if CROWD <= len(c.used) <= rows / 2][:1]:
            found[school.name] = "cluster", "A weighted sample is drawn school by school."

    roles = {name: role for name, (role, _) in found.items()}
    by_name |= {name: in_minutes(by_name[name]) for name in roles if roles[name] == "minutes"}
    columns = {n: _categorical(draft, by_name[n]) for n, role in roles.items() if role in GROUPING}
    uses = dict(layout.uses)
    for name, (role, reason) in found.items():
        few = name in columns and len(columns[name].categories) <= FEW_LEVELS
        uses[name] = ColumnUse(
            name, role, reason, levels=tuple(columns[name].categories) if few else ()
        )
    every = dict.fromkeys([*(use.name for use in draft.schema.columns), *uses])
    draft.decide(columns=tuple(uses.get(name) or ColumnUse(name, "", "") for name in every))

    people = People(ids_of(who, rows), pd.DataFrame(columns, index=pd.RangeIndex(rows)), roles)
    if who is None:
        draft.note("No column holds ids, so the examinees are numbered in file order.")
    else:
        _doubt_ids(draft, people.ids, who, layout.table)
    facts: dict[str, np.ndarray] = {}
    if weight:
        facts["weight"] = durations.parsed(weight).astype(float)
        draft.note(f"Shares and costs are weighted by '{weight.name}'.")
    for name in people.having("cluster")[:1]:
        facts["cluster"] = people.columns[name].cat.codes.to_numpy(int)
        draft.note(f"Intervals allow for the likeness of examinees with the same '{name}'.")
    return with_extra_time(draft, replace(people, facts=facts), by_name)


def _weight_rank(column: Column) -> tuple[bool, bool]:
    return bool(column.role), bool(words(column.name) & {"totwgt", "total", "final", "fstuwt"})


def _categorical(draft: Draft, column: Column) -> pd.Categorical:
    member, labels = levels(
        column, numeric=not names_extra_time(column) and column.role != "extra time"
    )
    if len(labels) < np.count_nonzero(np.bincount(column.codes[member >= 0])):
        draft.note(f"In '{column.name}', spellings are merged into {listed(labels)}.")
    return pd.Categorical.from_codes(member, pd.Index(labels, dtype=str))


def _doubt_ids(draft: Draft, ids: pd.Index, column: Column, table: Table) -> None:
    """Notes go into the report, so they give rows and never ids."""
    plain = len(column.used) == len(ids) and "".join(column.values).isalnum()
    if not plain and (again := ids.duplicated() & (ids != "")).any():
        draft.warn(
            f"'{column.name}' has {counted(ids[again].nunique(), 'repeated id')}, first in "
            f"{table.place(int(again.argmax()))}. Each row counts as its own examinee. Remove rows "
            "that are copies or later attempts."
        )
    # A key or a summary under a label that is not known would pass for an examinee.
    ends = [*ids[:EDGE], *ids[max(EDGE, len(ids) - EDGE) :]]
    worded = [bool(re.fullmatch(r"\D+", text)) for text in ends]
    if (worded[0] or worded[-1]) and sum(worded) <= (1 - MOST) * len(ends):
        draft.warn(
            f"The id in {table.place(0 if worded[0] else len(ids) - 1)} is a word, where the "
            "others have digits. If the row is a key or a summary, exclude it "
            "(option: exclude_ids)."
        )
