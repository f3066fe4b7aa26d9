"""A *stratum* is one subgroup in one condition."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from speeddash.arrays import Floats, Ints
from speeddash.conditions.groups import BLANK_LEVEL
from speeddash.errors import InputError
from speeddash.memo import remembered
from speeddash.review.review import Review

SMALLEST_CELL, MOST_STRATA = 10, 200
"""A stratum of fewer examinees could identify them, and enters no figure."""

Cells = tuple[int, ...] | None
"""The cells whose examinees count. None: all."""


@dataclass(frozen=True, eq=False)
class Strata:
    """The strata of one column that are large enough to show."""

    table: pd.DataFrame
    """`group`, `subgroup` and `n` of every stratum; `n` is NaN for one that is too small."""
    members: list[Ints]
    weight: Floats
    pools: dict[str, Ints]
    """The cells of each condition."""

    @cached_property
    def shown(self) -> pd.DataFrame:
        return self.table.dropna()

    @cached_property
    def condition(self) -> Ints:
        return pd.factorize(self.shown["group"])[0]

    @cached_property
    def together(self) -> Floats:
        """(strata, strata) in each column, the weights of the strata of its condition."""
        return (self.condition[:, None] == self.condition) * self.weight[:, None]

    @cached_property
    def others(self) -> Floats:
        """(strata, strata) in each column, the mix of the others in its condition."""
        others = self.together - np.diag(self.weight)
        return others / np.where(others.any(axis=0), others.sum(axis=0), 1)

    @cached_property
    def information(self) -> Floats:
        """(strata,) Mantel and Haenszel's weight of each one's comparison with the others."""
        return self.weight * (1 - self.weight / self.together.sum(axis=0))

    def rows_of(self, subgroup: str) -> Ints:
        """The examinees of a subgroup, in all conditions."""
        own = np.flatnonzero(self.shown["subgroup"] == subgroup)
        return np.concatenate([self.members[index] for index in own])


@remembered
def subgroup_columns(review: Review) -> list[str]:
    """The columns with two values or more that are common enough to show."""
    columns = review.data.columns[review.data.included]
    common = {name: columns[name].value_counts(dropna=False) >= SMALLEST_CELL for name in columns}
    return [str(name) for name in columns if common[name].sum() > 1]


@remembered
def strata(review: Review, column: str, by: tuple[str, ...] | None, among: Cells) -> Strata:
    """Every value of `column` that occurs in every condition."""
    data, groups = review.data, review.groups
    if column not in data.columns:
        raise InputError(f"There is no column '{column}' to take subgroups from.")
    within = tuple(name for name in (review.settings.by if by is None else by) if name != column)
    pools, condition = {}, np.full(len(groups.cell_size) + 1, -1)
    for index, (label, cells) in enumerate(groups.pooled(within).items()):
        pools[label] = cells if among is None else np.intersect1d(cells, among)
        condition[pools[label]] = index

    values, who = data.columns[column].cat, np.flatnonzero(condition[groups.cell] >= 0)
    names = np.array([*values.categories, BLANK_LEVEL], dtype=object)
    level = values.codes.to_numpy(np.int64)[who] % len(names)
    key = condition[groups.cell[who]] * len(names) + level
    keys, size = np.unique(key, return_counts=True)
    each = np.split(who[np.argsort(key, kind="stable")], size.cumsum()[:-1])
    members: list[Ints] = [rows for rows in each if len(rows) >= SMALLEST_CELL]
    if len(members) > MOST_STRATA:
        raise InputError(
            f"'{column}' makes {len(members):,} subgroups within the conditions, and the limit is "
            f"{MOST_STRATA}. Choose a column with fewer values, or pool the conditions."
        )
    table = {
        "group": np.array(list(pools), dtype=object)[keys // len(names)],
        "subgroup": names[keys % len(names)],
        "n": np.where(size >= SMALLEST_CELL, size, np.nan),
    }
    weight = np.array([data.weight[rows].sum() for rows in members])
    return Strata(pd.DataFrame(table), members, weight, pools)
