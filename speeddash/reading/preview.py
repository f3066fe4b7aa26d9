"""What lets a user check a reading by eye: raw beside scored, the codes, and the response map."""

from dataclasses import replace

import numpy as np
import pandas as pd

from speeddash.arrays import Ints
from speeddash.reading import cells
from speeddash.reading.files.table import evenly
from speeddash.reading.reading import Reading
from speeddash.responses import NOT_PRESENTED, NOT_REACHED, OMITTED, Responses

STATES = ("wrong", "right", "omitted", "not reached", "not presented", "partial credit", "excluded")
"""What a cell can be, as `cell_states` numbers them."""
SHOWN_COLUMNS = 600


def raw_rows(reading: Reading, rows: int) -> pd.DataFrame | None:
    """The first rows, with the answers next to the id so that they are in sight."""
    if (table := reading.table) is None:
        return None
    rank = {"id": 0, "item": 1, "answer": 1, "points": 1, "key": 1, "position": 1}
    roles = {use.name: use.role for use in reading.schema.columns}
    columns = sorted(table.columns, key=lambda column: rank.get(roles.get(column.name, ""), 2))
    table = replace(table, columns=columns[:SHOWN_COLUMNS])
    shown = range(min(rows, len(table)))
    text = [[str(table.rows[row]), *(cell[:80] for cell in table.row(row))] for row in shown]
    return pd.DataFrame(text, columns=["Row", *(column.name for column in table.columns)])


def cell_states(data: Responses, rows: Ints) -> Ints:
    """(rows, positions) each cell's place in `STATES`."""
    item, status, credit = data.orders[data.form[rows]], data.status[rows], data.credit[rows]
    full = credit == data.items["steps"].to_numpy(np.uint8)[item]
    cases = {
        "not presented": status == NOT_PRESENTED,
        "excluded": ~data.included_items[item],
        "not reached": status == NOT_REACHED,
        "omitted": status == OMITTED,
        "right": full,
        "partial credit": credit > 0,
    }
    return np.select(list(cases.values()), [np.uint8(STATES.index(name)) for name in cases])


def state_counts(data: Responses) -> dict[str, int]:
    """The cells of each kind, among the examinees who are not set aside."""
    rows = np.flatnonzero(data.included)
    blocks = np.array_split(rows, len(rows) // 10_000 + 1)
    counts = sum(
        np.bincount(cell_states(data, own).ravel(), minlength=len(STATES)) for own in blocks
    )
    found = dict(zip(STATES, np.asarray(counts).tolist(), strict=True))
    return found | {"not presented": int((len(data.items) - data.length[rows]).sum())}


def map_rows(data: Responses, most: int) -> Ints:
    """A spread of the examinees, ordered by form and then by how far they got."""
    rows = np.flatnonzero(data.included)
    form = data.form[rows] * (len(data.orders) < len(rows) / 2)  # Own orders make no groups.
    rows = rows[np.lexsort((-data.reached[rows], form))]
    return rows[evenly(len(rows), most)]


def spelt(word: str) -> str:
    return cells.tidy(word)[:40] or "(blank)"
