"""What lets a user check a reading by eye: raw beside scored, the codes, and the response map."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from speeddash.arrays import Ints
from speeddash.reading import cells
from speeddash.reading.codes import MARKS, OPTION, PARTIAL, UNKNOWN
from speeddash.reading.files.table import Table, evenly
from speeddash.reading.grid import NOT_PRESENTED, NOT_REACHED, codes_of
from speeddash.reading.names import natural
from speeddash.reading.reading import Reading
from speeddash.responses import Responses

STATES = ("wrong", "right", "omitted", "not reached", "not presented")
"""The name of each of `Grid.codes`."""
SAMPLE = 5000


@dataclass(frozen=True)
class Code:
    token: str
    count: int
    meaning: str
    """One of `choices.MEANINGS`, or a meaning that follows from the data alone."""


def raw_rows(table: Table, roles: Mapping[str, str], rows: int) -> pd.DataFrame:
    """The first rows, with the answers next to the id so that they are in sight."""
    rank = {"id": 0, "item": 1, "answer": 1, "points": 1, "key": 1, "position": 1}
    columns = sorted(table.columns, key=lambda column: rank.get(roles.get(column.name, ""), 2))
    table = replace(table, columns=columns)
    shown = range(min(rows, len(table)))
    text = [[str(table.rows[row]), *(cell[:80] for cell in table.row(row))] for row in shown]
    return pd.DataFrame(text, columns=["Row", *(column.name for column in table.columns)])


def code_list(reading: Reading) -> list[Code]:
    """Every code in the items' columns: those in doubt first, then the blanks, then the rest."""
    if reading.book is None:
        return []
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for item, meanings in zip(reading.items, reading.book.answers, strict=True):
        for word, count in item.answers.tally.items():
            counts[word][meanings[word]] += count
    found = [Code(word, by.total(), by.most_common(1)[0][0]) for word, by in counts.items()]
    found = [_settled(code, reading) for code in found]
    rank = {UNKNOWN: 0, PARTIAL: 1, "right": 3, "wrong": 3, OPTION: 4, MARKS: 5}
    return sorted(found, key=lambda code: (rank.get(code.meaning, 2), natural(code.token)))


def _settled(code: Code, reading: Reading) -> Code:
    """A code for no answer that only ever stands for one thing is proposed as that."""
    data = reading.responses
    if data is None or code.meaning != "no answer":
        return code
    rows = np.flatnonzero(data.included)
    rows = rows[evenly(len(rows), SAMPLE)]
    states: set[int] = set()
    codes = codes_of(data)
    for index, item in enumerate(reading.items):
        if code.token in item.answers.tally:
            holds = item.answers.take(rows).translate({code.token: 1}).astype(bool)
            states.update(np.unique(codes[rows[holds], index]).tolist())
    only = states in ({NOT_REACHED}, {NOT_PRESENTED})
    return Code(code.token, code.count, STATES[states.pop()]) if only else code


def state_counts(data: Responses) -> dict[str, int]:
    """The cells of each kind, among the examinees who are not set aside."""
    codes = codes_of(data)[data.included]
    return {name: int(np.count_nonzero(codes == state)) for state, name in enumerate(STATES)}


def map_rows(data: Responses, most: int) -> Ints:
    """A spread of the examinees, ordered by form and then by how far they got."""
    rows = np.flatnonzero(data.included)
    rows = rows[np.lexsort((-data.reached[rows], data.form[rows]))]
    return rows[evenly(len(rows), most)]


def spelt(word: str) -> str:
    return cells.tidy(word)[:40] or "(blank)"
