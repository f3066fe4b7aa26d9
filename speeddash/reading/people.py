"""The columns that describe examinees: ids, groups, forms and minutes."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from speeddash.arrays import Ints
from speeddash.reading import cells
from speeddash.reading.files.table import Column, Table
from speeddash.reading.layout import Layout
from speeddash.reading.names import about, counted, folded, listed, natural, words
from speeddash.responses import Note

FEW_LEVELS, MAX_LEVELS = 50, 1000
_MINUTES = re.compile(r"(?<=\d)[ -]*min(ute)?s?\b\.?", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class People:
    roles: Mapping[str, str]
    ids: pd.Index
    columns: pd.DataFrame
    notes: tuple[Note, ...]

    def having(self, role: str) -> list[str]:
        return [str(name) for name in self.columns if self.roles[str(name)] == role]


def describe(layout: Layout, chosen: Mapping[str, str]) -> People:
    rows = len(layout.table)
    given = {**layout.roles, **chosen}
    roles = {c.name: given.get(c.name) or propose_role(c, rows) for c in layout.describing}
    named = [column for column in layout.describing if given.get(column.name) == "id"]
    free = [column for column in layout.describing if column.name not in given]
    identity = named[-1] if named else _identity(free, rows)
    if identity is None:
        ids = pd.Index(list(map(repr, range(1, rows + 1))), dtype=object)
        notes = [Note("No column holds ids, so the examinees are numbered in file order.")]
    else:
        roles[identity.name] = "id"
        ids, notes = _ids(identity, layout.table)
        notes += _doubt_worded(ids, layout.table)
    columns = {}
    for column in layout.describing:
        if roles[column.name] in ("group", "form", "minutes"):
            member, labels = levels(column)
            columns[column.name] = pd.Categorical.from_codes(member, pd.Index(labels, dtype=str))
            if len(labels) < np.count_nonzero(np.bincount(column.codes[member >= 0])):
                notes.append(
                    Note(f"In '{column.name}', spellings are merged into {listed(labels)}.")
                )
    return People(roles, ids, pd.DataFrame(columns, index=pd.RangeIndex(rows)), tuple(notes))


def level_key(text: str) -> str:
    """Equal for the spellings of one level, such as "50 Min " and "50min"."""
    text = cells.tidy(text)
    return folded(text if text.isdigit() else _MINUTES.sub("min", cells.token(text))).rstrip(".")


def levels(column: Column) -> tuple[Ints, list[str]]:
    """Each row's level, or -1 for a blank, and each level's commonest spelling, by number."""
    spellings: dict[str, Counter[str]] = {}
    keys = {}
    for code in column.used:
        text = cells.tidy(column.values[code])
        if column.labels or column.missing:
            word = cells.token(text)
            text = "" if word in column.missing else column.labels.get(word, text)
        if not text.isdigit() and cells.number(text) is not None:
            text = cells.token(text)
        if text:
            keys[code] = level_key(text)
            spellings.setdefault(keys[code], Counter())[text] += column.counts[code]
    # Among words, "NA" or "None" can be a real level.
    unknown = {key for key in spellings if key.upper() in cells.BLANK_WORDS}
    if all(key[:1].isdigit() for key in spellings.keys() - unknown):
        spellings = {key: counts for key, counts in spellings.items() if key not in unknown}
    label = {key: max(counts, key=counts.__getitem__) for key, counts in spellings.items()}
    rank = {key: i for i, key in enumerate(sorted(label, key=lambda key: natural(label[key])))}
    lookup = np.full(len(column.values), -1, dtype=np.int32)
    lookup[list(keys)] = [rank.get(key, -1) for key in keys.values()]
    return lookup.take(column.codes), [label[key] for key in rank]


def propose_role(column: Column, rows: int) -> str:
    name, count = column.name, len(column.used)
    if about(name, "key") and words(name) & {"key", "keys"}:
        return "key"
    if count > MAX_LEVELS or set(column.tally) <= cells.BLANK_WORDS:
        return "ignore"
    filled = [word for word in column.tally if word not in cells.BLANK_WORDS]
    numeric = all(cells.number(word) is not None for word in filled)
    timed = all(re.fullmatch(r"[\d.,]+min", level_key(word)) for word in filled)
    if about(name, "limit") or (timed and count <= FEW_LEVELS):
        spent = words(name) & {"taken", "spent", "used", "elapsed"}
        scattered = count > max(10, rows / 4)  # A limit is shared; the minutes spent are not.
        stated = (numeric or timed) and count <= FEW_LEVELS
        return "ignore" if spent or scattered else "minutes" if stated else "group"
    sized = all(words(word) & {"items", "form", "booklet", "version"} for word in filled)
    if (about(name, "form") or sized) and count <= FEW_LEVELS:
        return "form"
    outcome = about(name, "total", "points") and (numeric or len(filled) <= 2)
    outcome &= not words(name) & {"group", "band", "level"}
    outcome |= numeric and bool(re.search(r"/ ?\d", name))  # "Grade/20" is out of 20.
    if outcome or (about(name, "time") and count > 10) or count == rows > 2:
        return "ignore"
    if about(name, "name") and not about(name, "trait"):
        return "ignore"
    scattered = (numeric and not about(name, "trait")) or count > rows / 2
    return "ignore" if count > min(FEW_LEVELS, max(rows / 2, 3)) and scattered else "group"


def _identity(columns: Sequence[Column], rows: int) -> Column | None:
    """A column named as an id, else one whose values do not repeat, else one of names."""

    def rank(column: Column) -> tuple[int, float]:
        share = len(column.used) / rows
        name = column.name
        if about(name, "id") and not about(name, "total", "time", "name") and share > 0.3:
            return (3 if about(name, "trait", "form") else 4), share
        some = [cells.token(column.values[code]) for code in column.used[:20]]
        measured = any("." in word and cells.number(word) is not None for word in some)
        if measured or about(name, "total", "time", "limit"):
            return 0, 0
        if about(name, "name") and share > 0.3:
            return 2, share
        if share < 0.9:
            return 0, 0
        # Ids are of one length, unlike names and the numbers of the rows.
        texts = [column.values[code] for code in column.used[:20]]
        coded = len(set(map(len, texts))) == 1 and all(map(str.isalnum, texts))
        return 1 if name == "index" else 2, share + coded

    best = max(columns, key=rank, default=None)
    return best if best is not None and rank(best)[0] else None


def _ids(column: Column, table: Table) -> tuple[pd.Index, list[Note]]:
    values = column.values
    if not "".join(values).isalnum():
        values = [re.sub(r"^(\d+)\.0$", r"\1", cells.tidy(value)) for value in values]
    ids = pd.Index(list(values), dtype=object).take(column.codes)
    if len(column.used) == len(ids) and values is column.values:
        return ids, []
    again = ids.duplicated() & (ids != "")
    if not again.any():
        return ids, []
    # Notes go into the report, so they give rows and never ids.
    text = (
        f"'{column.name}' has {counted(ids[again].nunique(), 'repeated id')}, first in "
        f"{table.place(int(again.argmax()))}. Each row counts as its own examinee. Remove rows "
        "that are copies or later attempts."
    )
    return ids, [Note(text, warning=True)]


def _doubt_worded(ids: pd.Index, table: Table) -> list[Note]:
    """A key or a summary under a label that is not known would pass for an examinee."""
    ends = [*ids[:20], *ids[max(20, len(ids) - 20) :]]
    worded = [bool(re.fullmatch(r"\D+", text)) for text in ends]
    if not (worded[0] or worded[-1]) or sum(worded) > len(ends) / 5:
        return []
    text = (
        f"The id in {table.place(0 if worded[0] else len(ids) - 1)} is a word, where the others "
        "have digits. If the row is a key or a summary, exclude it (option: exclude_ids)."
    )
    return [Note(text, warning=True)]
