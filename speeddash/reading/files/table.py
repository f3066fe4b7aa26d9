"""A table of text, held as each column's distinct values and an index into them.

Every rule of reading looks at the distinct values, so its cost does not grow with the rows.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, zip_longest
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa

from speeddash.arrays import Bools, Ints
from speeddash.reading import cells
from speeddash.responses import Note

MAX_CODES = 100
"""A column with more distinct values holds no answers."""
PLAIN_BELOW = 1e10
"""pyarrow writes a larger number, such as a long id, with an exponent."""


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    codes: Ints
    values: Sequence[str]
    """Some may be in no row."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """Token to its value label, in the files of statistics packages."""
    missing: frozenset[str] = frozenset()
    """The tokens that such a file declares missing."""
    role: str = ""
    """The role that the structure of an export makes certain; empty if it must be inferred."""
    reason: str = ""
    """Why it has that role."""
    item: str = ""
    """In a wide table, the item whose points, key or seconds it holds."""
    out_of: float | None = None
    """The most points that a cell can hold, where the file says."""
    unit: str = ""
    """Of a time, where the file says: "seconds", "milliseconds" or "minutes"."""

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.codes, minlength=len(self.values))

    @cached_property
    def used(self) -> list[int]:
        return self.counts.nonzero()[0].tolist()

    @cached_property
    def tally(self) -> Counter[str]:
        """How often each token occurs."""
        tally: Counter[str] = Counter()
        for code, count in zip(self.used, self.counts[self.used].tolist(), strict=True):
            tally[cells.token(self.values[code])] += count
        return tally

    @cached_property
    def family(self) -> str:
        if len(self.used) > MAX_CODES:
            return "text"
        return cells.family({word: n for word, n in self.tally.items() if word not in self.missing})

    def text(self, row: int) -> str:
        return self.values[self.codes[row]]

    def translate(self, meaning: Mapping[str, int], dtype: type = np.uint8) -> Ints:
        """(rows,) the number that `meaning` gives each row's token, or 0."""
        lookup: Ints = np.zeros(len(self.values), dtype=dtype)
        lookup[self.used] = [meaning.get(cells.token(self.values[code]), 0) for code in self.used]
        return lookup.take(self.codes)

    def empty(self) -> Bools:
        return np.array([not value.strip() for value in self.values], dtype=bool)[self.codes]

    def rewritten(self, rewrite: Callable[[str], str]) -> Self:
        """With each cell's text passed through `rewrite`."""
        new = encode("", np.array(list(map(rewrite, self.values)), dtype=object))
        return replace(self, codes=new.codes[self.codes], values=new.values)

    def take(self, rows: Ints | slice) -> Self:
        return replace(self, codes=self.codes[rows])


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    """Of the file or sheet."""
    columns: Sequence[Column]
    rows: Ints
    """(rows,) the number by which the user finds each row."""
    named: bool = False
    """Whether the columns' names come from the user."""
    widths: Ints | None = None
    """(rows,) cells in each row of a text file."""
    notes: tuple[Note, ...] = ()
    key_rows: tuple[Mapping[str, str], ...] = ()
    """Rows set aside as keys, by column name."""
    parts: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For stacked tables, each one's column names. The last column says whose a row is."""
    encoding: str | None = None
    """The encoding in which the file's text was read; None if its format leaves no choice."""
    file: str = ""
    """The name of its file, which may be one of those in an archive."""
    gathered: bool = False
    """Whether each row stands for all of one examinee's rows in the file."""

    def __len__(self) -> int:
        return len(self.rows)

    def row(self, index: int) -> list[str]:
        return [column.text(index) for column in self.columns]

    def place(self, index: int) -> str:
        part = f" of '{self.columns[-1].text(index)}'" if self.parts else ""
        return f"{'the rows of the examinee in ' * self.gathered}row {self.rows[index]}{part}"

    def take(self, rows: Ints) -> Self:
        # A slice shares memory with the whole, and cutting off a header is the usual case.
        unbroken = len(rows) > 0 and bool((np.diff(rows) == 1).all())
        which = slice(rows[0], rows[-1] + 1) if unbroken else rows
        return replace(
            self,
            columns=[column.take(which) for column in self.columns],
            rows=self.rows[which],
            widths=None if self.widths is None else self.widths[which],
        )

    def noting(self, text: str, warning: bool = False) -> Self:
        return replace(self, notes=(*self.notes, Note(text, warning)))

    def empty_rows(self) -> Ints:
        rows = np.arange(len(self), dtype=np.int32)
        for column in sorted(self.columns, key=lambda column: len(column.values)):
            rows = rows[column.take(rows).empty()]
            if not len(rows):
                break
        return rows


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float | np.floating):
        return "" if value != value else str(int(value)) if value.is_integer() else str(value)
    return "" if value is None or value is pd.NA or value is pd.NaT else str(value)


_SMALL = [*map(str, range(15)), ""]


def encode(name: str, values: pd.Series | pd.Index | np.ndarray) -> Column:
    if isinstance(values.dtype, np.dtype) and values.dtype.kind in "fiub":
        # Scores and options are their own codes, which is many times faster than hashing them.
        array, blank = np.ascontiguousarray(values), len(_SMALL) - 1
        capped = np.fmin(array, blank)
        if len(array) and capped.min() >= 0 and not (array >= blank).any():
            codes = capped.astype(np.uint8)
            if (codes == capped).all():
                return Column(name, codes, _SMALL)
    codes, distinct = pd.factorize(values)
    if values.dtype.kind in "iuf" and np.abs(np.asarray(distinct)).max(initial=0) < PLAIN_BELOW:
        texts = pa.array(np.asarray(distinct)).cast(pa.string()).to_pylist()
    elif pd.api.types.infer_dtype(distinct) == "string":
        texts = distinct.tolist()
    else:
        texts = list(map(as_text, distinct.tolist()))
    if codes.min(initial=0) < 0:
        codes, texts = codes + 1, ["", *texts]
    return Column(name, narrow(codes, len(texts)), texts)


def narrow(codes: Ints, count: int) -> Ints:
    return codes.astype(np.min_scalar_type(count), copy=False)


def constant(name: str, value: str, rows: int) -> Column:
    return Column(name, np.zeros(rows, dtype=np.uint8), [value])


def join(pieces: Sequence[Column]) -> Column:
    """One below the other."""
    if len(pieces) == 1:
        return pieces[0]
    merged = encode("", np.array([value for p in pieces for value in p.values], dtype=object))
    lookups = np.split(merged.codes, np.cumsum([len(piece.values) for piece in pieces]))
    return replace(
        next((piece for piece in pieces if piece.role), pieces[0]),
        name=pieces[0].name,
        codes=np.concatenate([to[p.codes] for to, p in zip(lookups, pieces, strict=False)]),
        values=merged.values,
        labels={word: label for piece in pieces for word, label in piece.labels.items()},
        missing=frozenset().union(*(piece.missing for piece in pieces)),
    )


def from_rows(name: str, rows: Sequence[Sequence[Any]]) -> Table:
    columns = [
        encode("", np.fromiter(values, dtype=object, count=len(rows)))
        for values in zip_longest(*rows, fillvalue="")
    ]
    return Table(name, columns, np.arange(1, len(rows) + 1))


def from_batches(names: Sequence[str], batches: Iterable[Iterable[pa.Array]]) -> list[Column]:
    """Columns from batches of dictionary arrays. One batch at a time is in memory."""
    pieces: list[list[tuple[Ints, pa.Array]]] = [[] for _ in names]
    for batch in batches:
        for own, array in zip(pieces, batch, strict=True):
            values = array.dictionary
            own.append((narrow(array.indices.to_numpy(), len(values)), values))
    return [_unified(name, pieces.pop(0)) for name in names]


def _unified(name: str, pieces: Sequence[tuple[Ints, pa.Array]]) -> Column:
    if not pieces:
        return constant(name, "", 0)
    merged = pa.concat_arrays([values for _, values in pieces]).dictionary_encode()
    lookup = narrow(merged.indices.to_numpy(), len(merged.dictionary))
    starts = accumulate((len(values) for _, values in pieces), initial=0)
    codes = [lookup[start:].take(own) for (own, _), start in zip(pieces, starts, strict=False)]
    return Column(name, np.concatenate(codes), merged.dictionary.to_pylist())


def pooled(columns: Iterable[Column]) -> Counter[str]:
    tally: Counter[str] = Counter()
    for column in columns:
        for word, count in column.tally.items():
            tally[word] += count
    return tally


def evenly(count: int, most: int) -> Ints:
    """At most `most` row indices, spread over the table."""
    return np.linspace(0, count - 1, min(count, most)).astype(np.intp)
