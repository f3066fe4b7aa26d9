"""What the long structures share: whose each row is, and which item it is about."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from speeddash.arrays import Bools, Ints
from speeddash.reading import cells
from speeddash.reading.exports import parts
from speeddash.reading.exports.parts import REASONS, certain, part_of, phrase
from speeddash.reading.files.table import Column, Table, encode
from speeddash.reading.names import about

FEWEST_UNNAMED = 20
"""A column with fewer values is taken for the examinees only if its name says so."""
_SITTING = re.compile(
    r"attempt( number| no| id)?|(test )?form( id)?|booklet|version|condition|group|session( id)?"
    r"|school|site|class|cohort|year|(time )?limit"
)
"""Ids can start again under each value of such a column."""


@dataclass(frozen=True, eq=False)
class Rows:
    """A table with a row, or several, for each examinee and item."""

    table: Table
    who: Column
    item: Column
    number: Column | None
    """The column that numbers the items as each examinee met them, if it is not `item`."""

    @cached_property
    def examinee(self) -> Ints:
        """(rows,) numbered in file order."""
        named = [c for c in self.table.columns if _SITTING.fullmatch(phrase(c.name))]
        return crossed(
            *(_spelt(c) for c in (self.who, *named) if c is self.who or not c.empty().any())
        )

    @cached_property
    def pair(self) -> Ints:
        """(rows,) each row's examinee and item, numbered in file order."""
        return crossed(self.examinee, _spelt(self.item))

    @cached_property
    def first(self) -> Ints:
        """(pairs,) the first row of each."""
        return first_rows(self.pair)

    def having(self, part: str) -> list[Column]:
        return [column for column in self.table.columns if part_of(column.name) == part]

    def plain(self, made: Mapping[str, Column], used: Sequence[Column], note: str) -> Table:
        """A row for each pair, with the columns `made` for these roles in place of those `used`."""
        place = self.number and self.number.rewritten(lambda text: re.sub(r"\D", "", text))
        known = {"id": self.who, "item": self.item, "position": place}
        own = {role: column.take(self.first) for role, column in known.items() if column} | dict(
            made
        )
        others = [
            c for c in self.table.columns if c not in (self.who, self.item, self.number, *used)
        ]
        table = replace(self.table, columns=others).take(self.first)
        columns = [certain(column, role, REASONS[role]) for role, column in own.items()]
        return replace(table, columns=[*columns, *table.columns]).noting(
            f"In '{table.name}', {note}"
        )


def rows_of(table: Table) -> Rows | None:
    """None unless there are columns for a person and an item, and both repeat."""
    named = [c for c in table.columns if part_of(c.name) == "item"]
    named = [column for column in named if 1 < len(column.used) <= len(table) / 2]
    who = _person(table) if named else None
    if who is None:
        return None
    number = next((column for column in named if _is_numbering(column)), None)
    rows = Rows(table, who, number or max(named, key=lambda column: len(column.used)), None)
    # Where items are shuffled or drawn, the number is a place, and the text says which item it is.
    for column in named if number else ():
        moves = crossed(rows.item.codes, column.codes).max() + 1 > len(column.used)
        if moves and crossed(rows.examinee, column.codes).max() == rows.pair.max():
            return Rows(table, who, column, number)
    return rows


def _person(table: Table) -> Column | None:
    """The column that is named for a person, or else the first if its name means nothing else."""
    repeating = [column for column in table.columns if len(column.used) <= len(table) / 2]
    first = table.columns[0]
    other = part_of(first.name) or about(first.name, "trait", "form", "limit", "time")
    likely = first in repeating and len(first.used) >= FEWEST_UNNAMED and not other
    return parts.id_column(repeating) or (first if likely else None)


def _spelt(column: Column) -> Ints:
    """(rows,) codes that a stray space or another case does not change."""
    return column.rewritten(lambda text: cells.tidy(text).casefold()).codes


def _is_numbering(column: Column) -> bool:
    """Whether its values are 1, 2, 3 and so on, with or without the same word before them."""
    found = [re.fullmatch(r"(\D*)(\d+)", word) for word in column.tally if word]
    pairs = [(match[1], int(match[2])) for match in found if match]
    return len(pairs) == len(found) and sorted(pairs) == [
        (pairs[0][0], n + 1) for n in range(len(pairs))
    ]


def crossed(*codes: Ints) -> Ints:
    """(rows,) a number for each combination, in the order in which they first occur."""
    combined = np.zeros(len(codes[0]), dtype=np.int64)
    for own in codes:
        combined = pd.factorize(combined * (int(own.max()) + 1) + own)[0]
    return combined


def first_rows(groups: Ints) -> Ints:
    """(groups,) the first row of each group that `crossed` has numbered."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(groups), prepend=-1))


def last_of(column: Column, rows: Bools, groups: Ints) -> Column:
    """For each group, the cell in the last of its `rows`, or a blank."""
    codes = np.full(groups.max() + 1, len(column.values))
    codes[groups[rows]] = column.codes[rows]
    return replace(column, codes=codes, values=[*column.values, ""])


def all_of(column: Column, rows: Bools, groups: Ints) -> Column:
    """For each group, the cells in its `rows`, with commas between them."""
    last = last_of(column, rows, groups)
    several = rows & (np.bincount(groups[rows], minlength=len(last.codes)) > 1)[groups]
    texts = np.array(last.values, dtype=object)[last.codes]
    listed = pd.Series(np.array(column.values, dtype=object)[column.codes[several]])
    joined = listed.groupby(groups[several]).agg(lambda own: ", ".join(sorted(own)))
    texts[joined.index] = joined.to_numpy()
    return encode(column.name, texts)
