"""The examinees of each group, or of each subgroup within each group."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from speeddash.arrays import Floats, Ints
from speeddash.conditions.groups import BLANK_LEVEL
from speeddash.memo import remembered
from speeddash.review.members import members
from speeddash.review.review import Review
from speeddash.review.subgroups.strata import SMALLEST_CELL


@dataclass(frozen=True, eq=False)
class Cohort:
    group: str
    subgroup: str
    """Empty for a whole group."""
    rows: Ints


@remembered
def cohorts(review: Review, by: tuple[str, ...], column: str | None = None) -> list[Cohort]:
    """A subgroup of fewer than `SMALLEST_CELL` is left out, since it could identify someone."""
    whole = [Cohort(label, "", rows) for label, rows in members(review, by).items()]
    if column is None:
        return whole
    values = review.data.columns[column].cat
    names = [*map(str, values.categories), BLANK_LEVEL]
    level = values.codes.to_numpy(np.int64) % len(names)
    return [
        Cohort(one.group, names[code], one.rows[level[one.rows] == code])
        for one in whole
        for code in np.flatnonzero(np.bincount(level[one.rows]) >= SMALLEST_CELL)
    ]


def weights(review: Review, sets: list[Ints]) -> csr_array:
    """(sets, examinees): times an array with a row for each examinee, it gives weighted sums."""
    rows, starts = np.concatenate(sets), np.cumsum([0, *map(len, sets)])
    weight = review.data.weight[rows].astype(np.float32)
    return csr_array((weight, rows, starts), (len(sets), len(review.data.ids)))


def ratio(top: Floats, bottom: Floats) -> Floats:
    """NaN where there is nothing to divide by."""
    return top / np.where(bottom > 0, bottom, np.nan)
